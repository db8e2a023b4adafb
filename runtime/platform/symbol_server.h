/* symbol_server.h: a copy of the process that demangles, and talks to llvm-symbolizer.
 *
 * Both jobs allocate, take locks and start children. In a copy none of that touches the program,
 * and a lock that another thread held only costs a time-out. The copy sends no SIGCHLD, and the
 * program's wait calls do not see it. It starts at the first question. */
#ifndef CTX_PLATFORM_SYMBOL_SERVER_H
#define CTX_PLATFORM_SYMBOL_SERVER_H

#include "platform/symbolize.h"

/* Unless it is open and may start, and after it fails, the server answers nothing. */
void ctx_symbol_server_open(bool may_start);
void ctx_symbol_server_close(void);

/* Replaces what it can improve of the name, the file, the line and the column. */
void ctx_symbol_server_locate(struct ctx_arena *arena, uintptr_t return_address,
                              struct ctx_symbol *symbol);

/* Null if there is no answer. */
const char *ctx_symbol_server_demangle(struct ctx_arena *arena, const char *symbol);

#endif
