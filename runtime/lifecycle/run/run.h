/* run.h: what was true of the process when it started. The program may change its directory, its
 * environment and its arguments before the profile is written. */
#ifndef CTX_LIFECYCLE_RUN_RUN_H
#define CTX_LIFECYCLE_RUN_RUN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

struct ctx_arena;
struct ctx_profile;

struct ctx_run {
  bool is_forked;
  const char *directory; /* Ends with a slash, or is empty if it has no name. */
  const char *program, *host;
  const char *rank;    /* Null outside an MPI job. */
  const char *command; /* Arguments, each with its NUL. */
  size_t command_size;
  struct timespec counted_from;
};

extern struct ctx_run ctx_run;

/* The strings live in the arena. */
void ctx_run_init(struct ctx_arena *arena);
void ctx_run_forked(void);

/* The counts have gone back to zero. */
void ctx_run_restart(void);

/* In clock ticks since the system booted. An exec does not change it. */
uint64_t ctx_run_start_time(void);

/* A text that no other process has, and that an exec does not change. */
const char *ctx_run_identity(struct ctx_arena *arena);

/* Adds the command line and the properties. The label may be null. */
void ctx_run_describe(struct ctx_arena *arena, struct ctx_profile *profile, const char *ending,
                      const char *label);

#endif
