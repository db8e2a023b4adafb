/* process.h: where this program is installed, and running others. Free the strings returned. */
#ifndef CTX_LIB_PROCESS_PROCESS_H
#define CTX_LIB_PROCESS_PROCESS_H

#include <stdbool.h>

/* The folder above the one that holds this program; not to be freed. If /proc cannot say, it ends
 * the process. */
const char *ctx_prefix(void);

/* The file that running `name` would run, or null. */
char *ctx_find_program(const char *name);

bool ctx_same_file(const char *path, const char *other);

/* Runs a command with no input, and returns what it printed on both streams. `status` is as a
 * shell would give it. */
char *ctx_run_captured(char *const *command, int *status);

/* Runs a command on this process's own streams, and returns that status. */
int ctx_run(char *const *command);

#endif
