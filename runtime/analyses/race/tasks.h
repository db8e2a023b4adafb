/* tasks.h: gives an OpenMP task a timeline of its own, so that two tasks are not ordered by the
 * luck of running on one thread.
 *
 * Tasks may rightly share what belongs to their thread. So once a task may know which thread runs
 * it, it goes on in that thread's timeline. */
#ifndef CTX_ANALYSES_RACE_TASKS_H
#define CTX_ANALYSES_RACE_TASKS_H

#include "analyses/shared/order.h"

/* Each costs a slot in every clock. Tasks take them in turn, and one follows the last in its own.
 */
enum { CTX_TASK_TIMELINES = 8 };

/* A thread's state. */
struct ctx_tasks {
  struct ctx_timeline now;      /* A copy of the one that runs. */
  struct ctx_task *innermost;   /* Null outside all tasks. */
  uintptr_t locals, locals_end; /* The thread-local variables. */
  bool is_apart;                /* `now` is a task's. */
  bool has_found_locals, has_stray_locals;
  unsigned turn;
  struct ctx_timeline own; /* The thread's, while it runs a task. */
  struct ctx_task {
    struct ctx_timeline timeline;
    struct ctx_task *outer;
    uintptr_t name; /* 0 if it is not in use. */
    bool is_merged;
  } tasks[CTX_TASK_TIMELINES];
};

/* Call this with every event, before the order is told of it. */
void ctx_tasks_on_sync(struct ctx_order *order, struct ctxsan_self *self,
                       const struct ctxsan_sync *sync);

/* Ends the tasks that run, whose ends may be missed. */
void ctx_tasks_leave(struct ctx_tasks *thread);
void ctx_tasks_on_thread_end(struct ctx_order *order, struct ctxsan_self *self);

/* The task that runs goes on in its thread's timeline. */
void ctx_tasks_merge(struct ctx_tasks *thread);

/* Whether an access here needs that first. */
static inline bool ctx_tasks_is_local(const struct ctx_tasks *thread, uintptr_t address) {
  return __builtin_expect(thread->is_apart, 0) && address >= thread->locals &&
         address < thread->locals_end;
}

#endif
