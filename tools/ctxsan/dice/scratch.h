/* scratch.h: files for the programs that the Dicer runs. They are removed when it exits. */
#ifndef CTX_DICE_SCRATCH_H
#define CTX_DICE_SCRATCH_H

#include "common/support/input.h"

const char *ctx_scratch_path(struct ctx_arena *arena, const char *name);

/* Writes such a file, and returns its path. It fails if it cannot. */
const char *ctx_scratch_file(struct ctx_arena *arena, const char *name, const void *bytes,
                             size_t size);

/* Runs a command, and returns what it printed. `status` is as a shell would give it. */
char *ctx_scratch_run(struct ctx_arena *arena, const char *const *command, int *status);

/* Maps a regular file. Returns null, or the cause of failure. */
const char *ctx_map_input(const char *path, struct ctx_input *input);
void ctx_unmap_input(struct ctx_input input);

#endif
