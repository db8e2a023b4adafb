/* thread.h: what each thread records.
 *
 * A record, with its tree, is used again by a later thread once its own has gone. Its counts are
 * first retired under the old thread's number, so memory follows the threads alive at one time. */
#ifndef CTX_CORE_CONTEXTS_THREAD_H
#define CTX_CORE_CONTEXTS_THREAD_H

#include "core/base/pool.h"
#include "core/contexts/counts.h"
#include "core/contexts/loops.h"
#include "lifecycle/lifecycle.h"

#include <sys/single_threaded.h>

enum { CTX_LAST_OBJECTS = 256 };

struct ctx_thread {
  struct ctx_table counts;
  uint64_t unplaced[CTX_OUTCOMES]; /* What the table had no room for. */
  /* By hashes: frames, of their caller's slot and their function; where the functions on the stack
   * start; and the loops of fibers. */
  struct ctx_table children;
  struct ctx_table merged; /* The frames made past max_contexts, by function. */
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
  uint32_t last_objects[CTX_LAST_OBJECTS]; /* By handle; guesses, for the shadow's analysis. */
};

/* Read these with the lock held. */
extern struct ctx_thread *ctx_threads;
extern uint32_t ctx_thread_count;

extern _Thread_local struct ctx_thread *ctx_own_thread;
struct ctx_thread *ctx_thread_attach(void);

CTX_INLINE struct ctx_thread *ctx_thread(void) {
  return CTX_LIKELY(ctx_own_thread) ? ctx_own_thread : ctx_thread_attach();
}

/* Call these with the lock held. In the first every count becomes zero, those of clients too. */
void ctx_threads_reset(void);
void ctx_threads_forked(void);

bool ctx_thread_has_gone(const struct ctx_thread *thread);

CTX_INLINE bool ctx_is_only_thread(void) { return __libc_single_threaded; }

/* Whether this is in the live part of the stack that the thread was born with. */
bool ctx_is_on_own_stack(uintptr_t address);

#endif
