/* order.h: happens-before, from the events that a client chooses to follow. The client's shadow
 * must be the cells of history.h, which also say whether an object is as old as its clock. */
#ifndef CTX_ANALYSES_ORDER_H
#define CTX_ANALYSES_ORDER_H

#include "analyses/shared/history.h"
#include "analyses/shared/sync_objects.h"

/* A thread takes a slot whose last thread it is wholly after, so nothing is lost by that. */
struct ctx_slot {
  _Alignas(64) uint64_t now;
  uint64_t last_used; /* The last epoch that is in some record. */
  bool is_taken;
};

/* One for each client. */
struct ctx_order {
  struct ctx_slot *slots; /* Slot 0 is for the threads that get none, and is in no record. */
  struct ctx_sync_objects objects;
  struct ctxsan_lock lock; /* Of the slots, and of the clocks of threads that have ended. */
  uint32_t slot_count, last_shared;
  uint16_t hosts[CTX_SLOTS]; /* A slot's own index; or if it is for tasks, that of their thread. */
};

/* In a client's state. */
struct ctx_timeline {
  struct ctx_slot *slot;
  struct ctx_runner *runner; /* Null before the first event. */
  const struct ctx_clock *clock;
  uint64_t first_epoch;
  uint32_t slot_index;
};

/* The bodies of the callbacks with these names. */
void ctx_order_on_start(struct ctx_order *order);
void ctx_order_on_thread_begin(struct ctx_order *order, struct ctx_timeline *thread);
void ctx_order_on_thread_end(struct ctx_order *order, struct ctxsan_self *self,
                             const struct ctx_timeline *thread);
void ctx_order_on_sync(struct ctx_order *order, struct ctxsan_self *self,
                       struct ctx_timeline *thread, const struct ctxsan_sync *sync);

/* Puts the thread after all that has happened, when it may have been ordered unseen. */
void ctx_order_catch_up(struct ctx_order *order, struct ctxsan_self *self,
                        struct ctx_timeline *thread);

/* Starts a timeline, new or used before, for a task that `thread` runs. The task knows only what
 * was released to the event's object. False if it cannot have a slot. */
bool ctx_order_begin_task(struct ctx_order *order, struct ctxsan_self *self,
                          struct ctx_timeline *task, const struct ctx_timeline *thread,
                          const struct ctxsan_sync *sync);

/* Puts the thread after all that the task has done. */
void ctx_order_merge(struct ctx_timeline *thread, struct ctx_timeline *task);

static inline uint64_t ctx_epoch(const struct ctx_timeline *thread) {
  return __atomic_load_n(&thread->slot->now, __ATOMIC_RELAXED);
}

static inline void ctx_next_epoch(struct ctx_timeline *thread) {
  if (thread->slot_index)
    __atomic_store_n(&thread->slot->now, ctx_epoch(thread) + CTX_EPOCH_STEP, __ATOMIC_RELAXED);
}

/* The epoch for a new record, or 0 if the thread can make none. */
static inline uint64_t ctx_epoch_to_record(struct ctx_order *order, struct ctxsan_self *self,
                                           struct ctx_timeline *thread) {
  if (__builtin_expect(!thread->runner, 0))
    ctx_order_catch_up(order, self, thread);
  return thread->slot_index ? thread->slot->last_used = ctx_epoch(thread) : 0;
}

static inline bool ctx_is_after(const struct ctx_timeline *thread, uint64_t stamp) {
  return ctx_slot_of(stamp) == thread->slot_index || ctx_clock_knows(thread->clock, stamp);
}

#endif
