/* spool.h: the temporary folder into which a job's processes write. Each profile is added to a sum
 * and removed, so the folder holds little more than what has just ended.
 *
 * Profiles that count from one moment of one process are cumulative, so only the last is added. A
 * dump, or the profile before an exec that may yet fail, waits until a later one comes or its
 * process is gone. */
#ifndef CTX_CTXSAN_RUN_SPOOL_H
#define CTX_CTXSAN_RUN_SPOOL_H

#include "lib/command/sum.h"

struct ctx_spool {
  struct ctx_arena *arena, scratch;
  const char *folder;
  struct ctx_sum *sum;
  const char **names; /* Of the sum's inputs. */
  size_t name_count;
  struct ctx_waiting *waiting;
  size_t waiting_count, waiting_capacity;
  struct ctx_map finished; /* The beginnings whose last profile has come. */
  struct ctx_map said;     /* Hashes of the messages. */
  const char **messages;   /* What the processes had to say, each thing once. */
  size_t message_count, left_out, side_files;
};

/* Makes the folder, or fails. There is one spool at a time, and it is removed at exit. */
struct ctx_spool *ctx_spool_open(struct ctx_arena *arena);

/* The options that make a process write there, and nowhere else. */
const char *ctx_spool_options(const struct ctx_spool *spool);

/* Takes in what has come. */
void ctx_spool_collect(struct ctx_spool *spool);

/* Takes in the rest, removes the folder and prints the messages. */
void ctx_spool_close(struct ctx_spool *spool);

#endif
