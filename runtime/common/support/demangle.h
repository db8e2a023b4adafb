/* demangle.h: the source's names for the symbols of Fortran, Rust, D and Zig. The pass and the
 * runtime share it, so that a function has one name whether it is instrumented or not. C++ is left
 * to LLVM and the C++ library. LLVM has no demangler for Flang, for D's functions or for Rust's
 * legacy scheme, and its one for v0 allocates, so it cannot name the frames of std after a crash.
 */
#ifndef CTX_COMMON_SUPPORT_DEMANGLE_H
#define CTX_COMMON_SUPPORT_DEMANGLE_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { CTX_DEMANGLED_SIZE = 1024 };

/* Writes up to CTX_DEMANGLED_SIZE bytes. False if the symbol needs none of this, is malformed
 * or has a longer name. Hashes, parameters and the arguments of generics are left out. */
bool ctx_demangle_unless_cxx(const char *symbol, char *name);

#ifdef __cplusplus
}
#endif

#endif
