/* save.h: puts a profile on disk under the name that the output option gives.
 *
 * A regular file appears whole or not at all. The only one that is ever replaced is one that was
 * there before the process began; anything that is not a regular file is written to in place. */
#ifndef CTX_LIFECYCLE_OUTPUT_SAVE_H
#define CTX_LIFECYCLE_OUTPUT_SAVE_H

#include <stdbool.h>

struct ctx_arena;
struct ctx_profile;

/* Notes what is at the output path now. */
void ctx_save_init(struct ctx_arena *arena);

struct ctx_saved {
  const char *path;    /* Null if no regular file was made. */
  const char *name;    /* The same, as seen from the starting directory. */
  const char *failure; /* Or null. */
};

/* A failure gives a message that names the path. */
struct ctx_saved ctx_save(struct ctx_arena *arena, const struct ctx_profile *profile,
                          bool numbered);

/* Takes back a file that ctx_save made. */
void ctx_save_withdraw(const char *path);

void ctx_save_forked(void);

/* The name that a file beside the profile is to begin with. */
const char *ctx_save_path(struct ctx_arena *arena);

/* Whether a file belongs to the old profile of that name, which this process will replace. */
bool ctx_save_will_orphan(struct ctx_arena *arena, const char *profile, const char *path);

#endif
