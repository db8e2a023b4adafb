/* progress.h: one line on standard error that says what long work is doing. It appears only on a
 * terminal, and only once the command has run for a moment. */
#ifndef CTX_LIB_COMMAND_PROGRESS_H
#define CTX_LIB_COMMAND_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

/* Shows "reading profiles: 12 of 300", or only the words if `total` is 0. It is cheap enough to
 * call for each file or each thousand rows. */
void ctx_progress(const char *doing, uint64_t done, uint64_t total);

/* Whether standard error is a terminal that this job may write on. */
bool ctx_has_terminal(void);

/* Erases the line. Call it before printing anything else; ctx_fail and ctx_note do. */
void ctx_progress_end(void);

/* On a clock that only goes forward. */
uint64_t ctx_milliseconds(void);

#endif
