/* sanitizer.h: what we use of compiler-rt's sanitizer_common. The build makes our copy local, so
 * UBSan in the same program keeps its own, with its own options. */
#ifndef CTX_PLATFORM_SANITIZER_H
#define CTX_PLATFORM_SANITIZER_H

#include <stddef.h>
#include <stdint.h>

/* Writes `format` for each frame at a return address, innermost first, each with a NUL after it,
 * and then an empty string. It starts llvm-symbolizer as a child and keeps pipes to it, so it must
 * not be called in the program's own process. */
void ctx_sanitizer_symbolize(uintptr_t return_address, const char *format, char *buffer,
                             size_t size);

#endif
