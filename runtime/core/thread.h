/* thread.h: what each thread records.
 *
 * A record, with its tree, is used again by a later thread once its own has gone. Its counts are
 * first set aside under the old thread's number, so memory follows the threads alive at one time.
 */
#ifndef CTX_CORE_THREAD_H
#define CTX_CORE_THREAD_H

#include "core/accesses/counts.h"
#include "core/contexts/loops.h"
#include "core/lifecycle.h"
#include "core/pool.h"

#include <sys/single_threaded.h>

struct ctx_thread {
  struct ctx_table counts;
  uint64_t unplaced[CTX_OUTCOMES]; /* What the table had no room for. */
  struct ctx_table children;       /* Frames, by their caller's slot and their function. */
  struct ctx_table merged;         /* The frames made past max_contexts, by function. */
  struct ctx_table tallies, math_calls;
  struct ctx_frame *frames; /* The newest first. */
  struct ctx_frame *root;
  struct ctx_loop loops; /* The bottom of its own stack's. */
  struct ctx_pool pool;
  struct ctx_snapshot *snapshot;
  struct ctx_callbacks *callbacks;
  uintptr_t stack_begin, stack_end;
  void *const *outermost; /* The return slot of the last call from outside all instrumented code. */
  void *outermost_return;
  struct ctx_thread_start start;
  const uint64_t *call_word; /* Its own, in thread-local storage. */
  struct ctx_seats *seats;
  uint32_t number, serial; /* They differ only once threads are merged. */
  int32_t id; /* The kernel's; 0 until the thread runs, and -1 when the record is free. */
  struct ctx_thread *next;
};

/* The counts of a thread that has gone: one frame's counters, or with no frame, table entries. */
struct ctx_retired {
  struct ctx_retired *next;
  struct ctx_frame *frame;
  uint32_t number, word_count;
  uint64_t *words;
};

/* Read these with the lock held. */
extern struct ctx_thread *ctx_threads;
extern struct ctx_retired *ctx_retired;
extern uint32_t ctx_thread_count;

extern _Thread_local struct ctx_thread *ctx_own_thread;
struct ctx_thread *ctx_thread_attach(void);

CTX_INLINE struct ctx_thread *ctx_thread(void) {
  return CTX_LIKELY(ctx_own_thread) ? ctx_own_thread : ctx_thread_attach();
}

/* Call with the lock held. Every count becomes zero, those of clients too. */
void ctx_threads_reset(void);

bool ctx_thread_has_gone(const struct ctx_thread *thread);

/* Call before the counts would grow. In a signal handler they must not move, since the interrupted
 * code may be about to add to one; so they are set aside where they lie, and a new table begins. */
void ctx_thread_pin_counts(struct ctx_thread *thread);

CTX_INLINE bool ctx_is_only_thread(void) { return __libc_single_threaded; }

/* Whether this is in the live part of the stack that the thread was born with. */
bool ctx_is_on_own_stack(uintptr_t address);

#endif
