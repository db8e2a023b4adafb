/* table.h: the rows, and how one is run. */
#ifndef CTX_LIBC_TABLE_H
#define CTX_LIBC_TABLE_H

#include "interceptors/libc/effect.h"

/* A line for each row: its symbols, with spaces between. One that ends in '_' is a prefix. */
extern const char ctx_libc_symbols[];
/* Each row's effects, ended by CTX_OP_END, in the same order. */
extern const struct ctx_effect ctx_libc_effects[];

/* The first effect of this symbol's row, or null. */
const struct ctx_effect *ctx_libc_row(const char *symbol);

/* The call must have every argument that the row names. */
bool ctx_libc_run_before(const struct ctx_effect *row, struct ctx_call *call);
void ctx_libc_run_after(const struct ctx_effect *row, struct ctx_call *call);

#endif
