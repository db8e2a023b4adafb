/* symbolize.h: names for code that no site table describes. One thread at a time may use it. */
#ifndef CTX_PLATFORM_SYMBOLIZE_H
#define CTX_PLATFORM_SYMBOLIZE_H

#include <stdbool.h>
#include <stdint.h>

struct ctx_arena;

/* No string is null; what is unknown is "" or 0. The name falls back to "module+0xoffset". */
struct ctx_symbol {
  const char *name, *file, *module;
  uint32_t line, column;
};

/* Only a return address gets a source line, and only that can start llvm-symbolizer: so do not ask
 * about frames that every program has, such as _start. */
void ctx_symbolize(struct ctx_arena *arena, uintptr_t address, bool is_return_address,
                   struct ctx_symbol *out);

/* The readable form of a symbol; but of a C++ one, only if the process has a demangler. */
const char *ctx_demangle(struct ctx_arena *arena, const char *symbol);

/* These bracket the calls above. Without `may_spawn`, only symbol tables are read. */
void ctx_symbolize_begin(bool may_spawn);
void ctx_symbolize_end(void);

#endif
