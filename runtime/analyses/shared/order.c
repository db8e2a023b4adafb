#include "analyses/shared/order.h"

#include <pthread.h>

enum { SLOTS_BEFORE_REUSE = 4096 };

/* How far a thread has come, for others to read while it has a late release to make. */
struct ctx_progress {
  struct ctxsan_lock lock;
  struct ctx_clock clock;
  struct ctx_slot *slot; /* Null once the thread has ended. */
};

/* What a thread knows. It outlasts the thread, for a joiner, until the pthread_t is used again. */
struct ctx_runner {
  struct ctx_clock clock;
  struct ctx_clock fenced;  /* At its last release fence: what its relaxed stores publish. */
  struct ctx_clock pending; /* What its relaxed loads saw, for its next acquire fence. */
  struct ctx_slot *slot;    /* Null once it has ended. */
  uint32_t number, round;
  const struct ctx_sync_object *barrier; /* That it waits at, in that round. */
  struct ctx_progress *progress;
  uint32_t late_releases;
};

void ctx_order_on_start(struct ctx_order *order) {
  order->slots = ctxsan_map(CTX_SLOTS * sizeof *order->slots);
  order->slot_count = 1;
  if (!order->slots || !ctx_sync_objects_create(&order->objects))
    ctxsan_refuse("there is no memory to follow the order of threads; raise the limit (ulimit -v)");
  order->slots[0].now = CTX_EPOCH_STEP;
}

/* ---- Threads ------------------------------------------------------------------------------- */

void ctx_order_on_thread_begin(struct ctx_order *order, struct ctx_timeline *thread) {
  thread->slot = &order->slots[0];
}

static void show_progress(const struct ctx_runner *runner, struct ctx_slot *slot) {
  ctxsan_lock(&runner->progress->lock);
  ctx_clock_join(&runner->progress->clock, &runner->clock);
  runner->progress->slot = slot;
  ctxsan_unlock(&runner->progress->lock);
}

/* The slot's thread moves on to a new epoch. If that step is lost, only a race is. */
static void learn_latest(struct ctx_clock *clock, struct ctx_slot *slot) {
  ctx_clock_learn(clock, __atomic_fetch_add(&slot->now, CTX_EPOCH_STEP, __ATOMIC_RELAXED));
}

/* Call these two with the lock held. */
static void retire(struct ctx_runner *runner) {
  if (!runner->slot)
    return;
  ctx_clock_learn(&runner->clock, runner->slot->now);
  if (runner->progress)
    show_progress(runner, NULL);
  runner->progress = NULL;
  runner->late_releases = 0;
  runner->slot->is_taken = false;
  runner->slot = NULL;
}

static uint32_t choose_slot(struct ctx_order *order, const struct ctx_clock *clock) {
  for (uint32_t i = 1; i < order->slot_count; i++) {
    const struct ctx_slot *slot = &order->slots[i];
    if (!slot->is_taken && (!slot->last_used || ctx_clock_knows(clock, slot->last_used)))
      return i;
  }
  if (order->slot_count < SLOTS_BEFORE_REUSE)
    return order->slot_count++;
  uint32_t chosen = 0;
  for (uint32_t tries = 1; tries < order->slot_count && !chosen; tries++) {
    order->last_shared = order->last_shared % (order->slot_count - 1) + 1;
    chosen = order->slots[order->last_shared].is_taken ? 0 : order->last_shared;
  }
  if (!chosen && order->slot_count < CTX_SLOTS)
    return order->slot_count++;
  ctxsan_lose("unordered-threads",
              "Thousands of threads were unordered at once, so some of their conflicts may be "
              "missed. Join the threads that have ended.",
              1);
  return chosen;
}

static void start_over(struct ctx_runner *runner, uint32_t number) {
  ctx_clock_clear(&runner->clock);
  ctx_clock_clear(&runner->fenced);
  ctx_clock_clear(&runner->pending);
  runner->number = number;
  runner->barrier = NULL;
}

static struct ctx_runner *make_runner(struct ctx_order *order, struct ctxsan_self *self) {
  struct ctx_sync_object *entry = ctx_sync_object_of_thread(&order->objects, pthread_self(), true);
  if (!entry)
    return NULL;
  ctxsan_lock(&order->lock);
  struct ctx_runner *runner = entry->runner ? entry->runner : ctxsan_take(sizeof *runner);
  entry->runner = runner;
  if (runner) {
    retire(runner);
    start_over(runner, self->thread);
  }
  ctxsan_unlock(&order->lock);
  if (!runner)
    ctx_lose_order();
  return runner;
}

/* `host` is the thread itself, or the one that runs this task. */
static void take_slot(struct ctx_order *order, struct ctx_timeline *thread,
                      const struct ctx_timeline *host) {
  ctxsan_lock(&order->lock);
  thread->clock = &thread->runner->clock;
  thread->slot_index = choose_slot(order, host->clock);
  if (thread->slot_index) {
    thread->runner->slot = thread->slot = &order->slots[thread->slot_index];
    thread->slot->is_taken = true;
    order->hosts[thread->slot_index] = host->slot_index;
    thread->slot->now |= (uint64_t)thread->slot_index << CTX_SLOT_SHIFT;
    ctx_next_epoch(thread);
    thread->first_epoch = ctx_epoch(thread);
  }
  ctxsan_unlock(&order->lock);
}

void ctx_order_on_thread_end(struct ctx_order *order, struct ctxsan_self *self,
                             const struct ctx_timeline *thread) {
  ctxsan_lock(&order->lock);
  if (thread->runner && thread->runner->number == self->thread)
    retire(thread->runner);
  ctxsan_unlock(&order->lock);
}

void ctx_order_catch_up(struct ctx_order *order, struct ctxsan_self *self,
                        struct ctx_timeline *thread) {
  bool is_new = !thread->runner;
  if (is_new && !(thread->runner = make_runner(order, self)))
    return;
  thread->runner->barrier = NULL;
  ctxsan_lock(&order->lock);
  for (uint32_t i = order->slot_count - 1; i; i--)
    learn_latest(&thread->runner->clock, &order->slots[i]);
  ctxsan_unlock(&order->lock);
  if (is_new)
    take_slot(order, thread, thread);
}

/* Fails if the thread was never seen, or a newer one already has its pthread_t. */
static bool join(struct ctx_order *order, struct ctx_runner *own, const struct ctxsan_sync *sync) {
  const struct ctx_sync_object *entry =
      ctx_sync_object_of_thread(&order->objects, sync->object, false);
  ctxsan_lock(&order->lock);
  bool is_found = entry && entry->runner && entry->runner->number == sync->number;
  if (is_found) {
    retire(entry->runner);
    ctx_clock_join(&own->clock, &entry->runner->clock);
  }
  ctxsan_unlock(&order->lock);
  return is_found;
}

/* ---- Events -------------------------------------------------------------------------------- */

static void publish(struct ctx_timeline *thread, struct ctx_clock *to) {
  ctx_clock_learn(&thread->runner->clock, ctx_epoch(thread));
  ctx_clock_join(to, &thread->runner->clock);
  ctx_next_epoch(thread);
}

static void acquire_one(struct ctx_order *order, struct ctxsan_self *self,
                        struct ctx_runner *runner, const struct ctxsan_sync *sync) {
  struct ctx_sync_object *object = ctx_sync_object_open(&order->objects, self, sync, false);
  if (!object)
    return;
  struct ctx_clock *clock = sync->flags & CTXSAN_SYNC_RELAXED ? &runner->pending : &runner->clock;
  ctx_clock_join(clock, &object->released);
  if (object->late) {
    ctxsan_lock(&object->late->lock);
    ctx_clock_join(clock, &object->late->clock);
    if (object->late->slot)
      learn_latest(clock, object->late->slot);
    ctxsan_unlock(&object->late->lock);
  }
  if (object->other.size && !(sync->flags & CTXSAN_SYNC_SHARED))
    ctx_clock_join(&runner->clock, &object->other);
  ctxsan_unlock(&object->lock);
}

/* One atomic load may cover several that were stored apart, as with shared_ptr's two counts. */
static void acquire(struct ctx_order *order, struct ctxsan_self *self, struct ctx_runner *runner,
                    const struct ctxsan_sync *sync) {
  acquire_one(order, self, runner, sync);
  if (sync->kind != CTXSAN_SYNC_ATOMIC || sync->number < 2 ||
      (sync->number <= CTX_CELL_BYTES && !ctx_sync_object_has_neighbour(self, sync->object)))
    return;
  struct ctxsan_sync part = *sync;
  for (part.object++; part.object < sync->object + sync->number; part.object++)
    acquire_one(order, self, runner, &part);
}

/* Nothing says when it takes effect, so an acquirer comes after all that the thread has done. */
static void release_late(struct ctx_runner *runner, struct ctx_sync_object *object) {
  if (!runner->progress && !(runner->progress = ctxsan_take(sizeof *runner->progress))) {
    ctx_lose_order();
    return;
  }
  show_progress(runner, runner->slot);
  object->late = runner->progress;
  runner->late_releases++;
}

/* As in C11, a relaxed store leaves a release sequence as it is. */
static void release(struct ctx_order *order, struct ctxsan_self *self, struct ctx_timeline *thread,
                    const struct ctxsan_sync *sync) {
  bool is_relaxed = sync->flags & CTXSAN_SYNC_RELAXED;
  if (is_relaxed && !thread->runner->fenced.size)
    return;
  struct ctx_sync_object *object = ctx_sync_object_open(&order->objects, self, sync, true);
  if (!object)
    return;
  if (sync->flags & CTXSAN_SYNC_REPLACES && !is_relaxed)
    ctx_clock_clear(&object->released);
  if (is_relaxed)
    ctx_clock_join(&object->released, &thread->runner->fenced);
  else
    publish(thread, sync->flags & CTXSAN_SYNC_SHARED ? &object->other : &object->released);
  if (sync->flags & CTXSAN_SYNC_LATE) {
    release_late(thread->runner, object);
  } else if (object->late && object->late == thread->runner->progress) {
    object->late = NULL;
    thread->runner->late_releases--;
  }
  if (sync->operation == CTXSAN_SYNC_ARRIVE) {
    object->arrivals++;
    object->is_irregular |= sync->number && object->arrivals > sync->number;
    thread->runner->barrier = object;
    thread->runner->round = object->round;
  }
  ctxsan_unlock(&object->lock);
}

/* The first to leave closes the round, so that a slow thread does not learn what a quick one has
 * done since. Where the rounds cannot be told apart, each gets all that has arrived. */
static void leave(struct ctx_order *order, struct ctxsan_self *self, struct ctx_runner *runner,
                  const struct ctxsan_sync *sync) {
  struct ctx_sync_object *barrier = ctx_sync_object_open(&order->objects, self, sync, false);
  if (!barrier)
    return;
  barrier->is_irregular |= runner->barrier != barrier;
  runner->barrier = NULL;
  if (barrier->is_irregular || runner->round == barrier->round) {
    ctx_clock_join(&barrier->other, &barrier->released);
    barrier->round++;
    barrier->arrivals = 0;
  }
  ctx_clock_join(&runner->clock, &barrier->other);
  ctxsan_unlock(&barrier->lock);
}

void ctx_order_on_sync(struct ctx_order *order, struct ctxsan_self *self,
                       struct ctx_timeline *thread, const struct ctxsan_sync *sync) {
  if (!thread->runner && sync->kind == CTXSAN_SYNC_THREAD &&
      sync->operation == CTXSAN_SYNC_ACQUIRE && (thread->runner = make_runner(order, self))) {
    acquire_one(order, self, thread->runner, sync);
    take_slot(order, thread, thread);
    return;
  }
  if (!thread->runner || sync->flags & CTXSAN_SYNC_ABANDONED)
    ctx_order_catch_up(order, self, thread);
  struct ctx_runner *runner = thread->runner;
  if (!runner)
    return;
  switch (sync->operation) {
  case CTXSAN_SYNC_ACQUIRE:
    if (sync->kind == CTXSAN_SYNC_FENCE)
      ctx_clock_join(&runner->clock, &runner->pending);
    else
      acquire(order, self, runner, sync);
    break;
  case CTXSAN_SYNC_RELEASE:
  case CTXSAN_SYNC_ARRIVE:
    if (sync->kind == CTXSAN_SYNC_FENCE)
      publish(thread, &runner->fenced);
    else
      release(order, self, thread, sync);
    break;
  case CTXSAN_SYNC_LEAVE:
    leave(order, self, runner, sync);
    break;
  case CTXSAN_SYNC_JOIN:
    if (!join(order, runner, sync))
      ctx_order_catch_up(order, self, thread);
    break;
  case CTXSAN_SYNC_RESET:
    ctx_sync_object_reset(self, sync->object);
    break;
  default:
    break;
  }
  if (runner->late_releases)
    show_progress(runner, runner->slot);
}

/* ---- Tasks --------------------------------------------------------------------------------- */

bool ctx_order_begin_task(struct ctx_order *order, struct ctxsan_self *self,
                          struct ctx_timeline *task, const struct ctx_timeline *thread,
                          const struct ctxsan_sync *sync) {
  if (!task->runner && thread->slot_index && (task->runner = ctxsan_take(sizeof *task->runner)))
    take_slot(order, task, thread);
  if (!task->runner || !task->slot_index)
    return false;
  start_over(task->runner, self->thread);
  ctx_next_epoch(task);
  acquire_one(order, self, task->runner, sync);
  return true;
}

void ctx_order_merge(struct ctx_timeline *thread, struct ctx_timeline *task) {
  publish(task, &thread->runner->clock);
  ctx_clock_join(&thread->runner->fenced, &task->runner->fenced);
  ctx_clock_join(&thread->runner->pending, &task->runner->pending);
}
