/* thread.h: what each thread records.
 *
 * A record, with its tree, is used again by a later thread once its own has gone. Its counts are
 * first retired under the old thread's number, so memory follows the threads alive at one time. */
#ifndef CTX_CORE_CONTEXTS_THREAD_H
#define CTX_CORE_CONTEXTS_THREAD_H

#include "core/base/lock.h"
#include "core/base/pool.h"
#include "core/base/process.h"
#include "core/contexts/counts.h"
#include "core/contexts/loops.h"

enum { CTX_LAST_OBJECTS = 256 };

struct ctx_thread_start {
  void *routine, *argument;
  uint64_t held_signals;           /* Those that it is to unblock once it is known. */
  struct ctx_hollowing *hollowing; /* Null unless its creator waits for that. */
};

/* By the clock of a sampled run; see samples.h. */
struct ctx_work {
  uint64_t all, in_short, in_long;
};

struct ctx_thread {
  struct ctx_table counts;
  struct ctx_credits *credits;     /* Null until it has counted much. */
  uint64_t unplaced[CTX_OUTCOMES]; /* What the table had no room for. */
  /* By hashes: frames, of their caller's slot and their function; where the functions on the stack
   * start; and the loops of fibers. */
  struct ctx_table children;
  struct ctx_table merged;   /* The frames made past max_contexts, by function. */
  uint64_t allowance, draws; /* See budget.h. */
  uint64_t paid_counts;      /* The most keys that `counts` has held. */
  struct ctx_table tallies;
  struct ctx_table timings; /* See timer.c. */
  struct ctx_frame *frames; /* The newest first. */
  struct ctx_frame *root;
  struct ctx_loop loops; /* The bottom of its own stack's. */
  struct ctx_work work;  /* Of all the threads that have had this record. */
  struct ctx_pool pool;
  struct ctx_snapshot *snapshot;
  struct ctx_callbacks *callbacks;
  uintptr_t stack_begin, stack_end;
  void *const *outermost; /* The return slot of the last call from outside all instrumented code. */
  void *outermost_return;
  struct ctx_thread_start start;
  const uint64_t *call_word; /* Its own, in thread-local storage. */
  struct ctx_listeners *listeners;
  uint32_t number, serial; /* They differ only once threads are merged. */
  int32_t id; /* The kernel's; 0 until the thread runs, and -1 when the record is free. */
  struct ctx_thread *next;
  uint32_t last_objects[CTX_LAST_OBJECTS]; /* By handle; guesses, for the shadow's analysis. */
};

/* Read these with the lock held. */
extern struct ctx_thread *ctx_threads;
extern uint32_t ctx_thread_count;

/* At start-up, when the loader may be called. It attaches the calling thread. */
void ctx_threads_init(void);

extern _Thread_local struct ctx_thread *ctx_own_thread;
struct ctx_thread *ctx_thread_attach(void);

CTX_INLINE struct ctx_thread *ctx_thread(void) {
  return CTX_LIKELY(ctx_own_thread) ? ctx_own_thread : ctx_thread_attach();
}

/* In the creator: a record whose chain goes on into the current call. Null if memory is out. */
struct ctx_thread *ctx_thread_prepare(struct ctx_thread_start start);
/* In the creator, if no thread came of it. */
void ctx_thread_abandon(struct ctx_thread *thread);
/* On the new thread, first of all. Its end needs no call: the core notices when it has gone. */
struct ctx_thread_start ctx_thread_begin(struct ctx_thread *thread);

/* What the layers above do for each thread but the main one: with the lock held as it gets a
 * record; and on the thread itself, whose stack from here up may have been another thread's. */
struct ctx_thread_hooks {
  void (*on_record)(void);
  void (*on_begin)(uintptr_t stack, uint64_t size);
};
extern struct ctx_thread_hooks ctx_thread_hooks;

/* Call these with the lock held. In the first every count becomes zero. */
void ctx_threads_reset(void);
void ctx_threads_forked(void);

bool ctx_thread_has_gone(const struct ctx_thread *thread);

/* Whether this is in the live part of the stack that the thread was born with. */
bool ctx_is_on_own_stack(uintptr_t address);

#endif
