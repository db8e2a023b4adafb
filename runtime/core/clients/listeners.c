#include "core/clients/listeners.h"

#include "common/support/pages.h"
#include "common/support/syscall.h"
#include "core/base/lock.h"
#include "core/base/losses.h"
#include "core/base/watch.h"
#include "core/clients/rows.h"
#include "core/clients/shadow.h"
#include "core/contexts/thread.h"
#include "core/owners/owners.h"
#include "core/shadow/shadow.h"
#include "platform/floats.h"
#include "platform/peek.h"
#include "platform/unwind.h"

#include <errno.h>
#include <string.h>
#include <time.h>

_Thread_local struct ctxsan_delivery __ctxsan_delivery;
_Thread_local struct ctx_listener *ctx_first_listener[CTX_EVENT_COUNT];

/* A free guard that matches no generation. */
static const uintptr_t stale = CTX_FIRST_GENERATION - CTX_GENERATION_STEP;

static bool is_held(uintptr_t guard) { return guard && guard % CTX_GENERATION_STEP == 0; }

/* The program must not notice what a callback does to errno or to the floating-point flags. */
#define UNNOTICED(call)                                                                            \
  do {                                                                                             \
    int saved_errno = errno;                                                                       \
    uint32_t floats = ctx_floats_hold();                                                           \
    call;                                                                                          \
    ctx_floats_restore(floats);                                                                    \
    errno = saved_errno;                                                                           \
  } while (0)

static void tell(struct ctx_listener *listener, void (*callback)(struct ctxsan_self *)) {
  if (callback)
    UNNOTICED(callback(&listener->self));
}

/* Wrappers stand between the core and an outside client. Built-in clients take that care
 * themselves. */
#define DEFINE_WRAPPER(callback, parameter, ...)                                                   \
  static void wrap_##callback(struct ctxsan_self *self, parameter argument) {                      \
    UNNOTICED(ctx_listener_of(self)->client->callback(self, argument));                            \
  }
CTX_EACH_EVENT(DEFINE_WRAPPER)

#define NAME_WRAPPER(callback, ...) .callback = wrap_##callback,
static const struct ctxsan_client wrappers = {CTX_EACH_EVENT(NAME_WRAPPER)};

/* The thread that reuses a record and the one that ends the process may both come here. */
static void end(struct ctx_listener *listener) {
  if (__atomic_exchange_n(&listener->is_live, false, __ATOMIC_ACQ_REL)) {
    listener->self.clock = NULL; /* It may have gone with its thread. */
    tell(listener, listener->client->on_thread_end);
  }
}

static struct ctx_listener *make_listener(struct ctx_thread *thread, unsigned analysis) {
  const struct ctxsan_client *client = ctx_analyses[analysis].client;
  size_t metric_count = ctx_metric_count(client);
  size_t state_at = ctx_round_up(sizeof(struct ctx_listener) + ctx_values_size(client), 64);
  struct ctx_listener *listener = ctx_pages_map(state_at + client->state_size);
  if (!listener)
    return NULL;
  listener->client = client;
  listener->calls = ctx_analyses[analysis].is_guest ? &wrappers : client;
  listener->thread = thread;
  listener->analysis = analysis;
  listener->metric_count = metric_count;
  listener->number = thread->number;
  listener->unplaced = (uint64_t *)(listener + 1);
  listener->self.state = (char *)listener + state_at;
  listener->self.shadow = ctx_client_shadow_table(analysis);
  return listener;
}

static void begin(struct ctx_listener *listener) {
  listener->self.thread = listener->thread->serial;
  listener->gaps = ctx_clients.gaps[listener->analysis];
  listener->self.clock = ctx_watch.scope ? &__ctxsan_tls.clock : NULL;
  listener->is_live = true;
  tell(listener, listener->client->on_thread_begin);
}

/* The listeners of a record's last thread become this one's. */
static void take_over(struct ctx_listeners *listeners) {
  listeners->guard = &__ctxsan_delivery.guard;
  listeners->deferred_count = 0;
  for (unsigned i = 0; i < ctx_analysis_count; i++) {
    struct ctx_listener *listener = listeners->of[i];
    if (listener) {
      end(listener);
      ctx_rows_hand_over(listener);
      ctx_shadow_clear(listener->self.state, listener->client->state_size);
    }
  }
}

static struct ctxsan_self *first_self(enum ctx_event event) {
  return ctx_first_listener[event] ? &ctx_first_listener[event]->self : NULL;
}

static void line_up(struct ctx_listeners *listeners) {
  memset(ctx_first_listener, 0, sizeof ctx_first_listener);
  for (unsigned i = ctx_analysis_count; i-- > 0;) {
    if (!(CTX_LOAD(ctx_clients.watching) >> i & 1))
      continue;
    if (!listeners->of[i])
      CTX_STORE(listeners->of[i], make_listener(ctx_own_thread, i));
    struct ctx_listener *listener = listeners->of[i];
    if (!listener) {
      CTX_LOSE(clients);
      continue;
    }
    if (!listener->is_live)
      begin(listener);
    if (listener->gaps != ctx_clients.gaps[i])
      tell(listener, listener->client->on_resume);
    listener->gaps = ctx_clients.gaps[i];
#define LINK(callback, ...)                                                                        \
  if (listener->client->callback) {                                                                \
    listener->next[CTX_EVENT_##callback] = ctx_first_listener[CTX_EVENT_##callback];               \
    ctx_first_listener[CTX_EVENT_##callback] = listener;                                           \
  }
    CTX_EACH_EVENT(LINK)
  }
  __ctxsan_delivery.load = first_self(CTX_EVENT_on_load);
  __ctxsan_delivery.store = first_self(CTX_EVENT_on_store);
}

static void deliver_deferred(struct ctx_listeners *listeners) {
  for (uint32_t done = 0;; done++) {
    uint32_t expected = done;
    if (CTX_SWAP_IF(listeners->deferred_count, &expected, 0))
      return;
    const struct ctx_deferred *late = &listeners->deferred[done];
    enum ctx_event event = late->event;
    for (struct ctx_listener *listener = ctx_first_listener[event]; listener;
         listener = listener->next[event]) {
      if (event == CTX_EVENT_on_sync) {
        listener->calls->on_sync(&listener->self, &late->sync);
        continue;
      }
      listener->self.object =
          ctx_watch.objects ? ctx_object_of(late->access.address, late->access.size) : 0;
      (event == CTX_EVENT_on_store ? listener->calls->on_store
                                   : listener->calls->on_load)(&listener->self, &late->access);
      listener->self.object = 0;
    }
  }
}

static bool defer(enum ctx_event event, const void *argument) {
  const struct ctxsan_access *access = argument;
  struct ctx_listeners *listeners = ctx_own_thread ? ctx_own_thread->listeners : NULL;
  bool is_small_access = (event == CTX_EVENT_on_load || event == CTX_EVENT_on_store) &&
                         access->size <= sizeof listeners->deferred->value;
  if (!listeners || !(is_small_access || event == CTX_EVENT_on_sync) ||
      listeners->deferred_count >= sizeof listeners->deferred / sizeof *listeners->deferred - 1)
    return false;
  struct ctx_deferred *late = &listeners->deferred[CTX_ADD(listeners->deferred_count, 1)];
  late->event = event;
  if (event == CTX_EVENT_on_sync) {
    late->sync = *(const struct ctxsan_sync *)argument;
    return true;
  }
  late->access = *access;
  size_t value_size = access->flags & CTXSAN_ACCESS_FILL ? 1 : access->size;
  late->access.value = memcpy(late->value, access->value, value_size);
  late->access.old = access->old ? memcpy(late->old, access->old, access->size) : NULL;
  return true;
}

/* A callback may never have returned, if a signal handler jumped out of it. */
static bool is_still_running(uintptr_t guard) {
  enum { DEEPEST_CALLBACK = 1 << 16 };
  uintptr_t here = (uintptr_t)__builtin_frame_address(0), mark;
  /* Only a guest's callback can make events of its own. */
  if (guard - here < DEEPEST_CALLBACK && ctx_clients.running & ctx_guest_analyses())
    mark = *(const uintptr_t *)guard;
  else if (!ctx_is_in_signal_handler() || !ctx_peek(&mark, (const void *)guard, sizeof mark))
    return false;
  return mark >> 48 == CTX_FIRST_GENERATION >> 48;
}

/* A client's own calls to malloc and the like are not the program's, and are no loss. */
static void turn_away(uintptr_t guard, enum ctx_event event, uintptr_t argument) {
  if (event == CTX_EVENT_on_allocate || event == CTX_EVENT_on_free || event == CTX_EVENT_on_block ||
      !ctx_is_in_signal_handler())
    return;
  if (defer(event, (const void *)argument))
    *(volatile uintptr_t *)guard = stale;
  else
    CTX_LOSE(handlers);
}

/* The hook that asks is in no callback, so a mark in its frame was left by an earlier one. */
CTX_INLINE bool is_in_callers_frame(uintptr_t guard) {
  uintptr_t returns[2], top;
  ctx_unwind(returns, 2, &top);
  return guard > (uintptr_t)returns && guard < top;
}

CTX_NOINLINE uintptr_t ctx_clients_catch_up(enum ctx_event event, uintptr_t argument) {
  uintptr_t guard = __ctxsan_delivery.guard;
  if (is_held(guard) && is_still_running(guard) && !is_in_callers_frame(guard)) {
    turn_away(guard, event, argument);
    return 0;
  }
  volatile uintptr_t mark = CTX_LOAD(__ctxsan_generation.now);
  if (!CTX_LOAD(ctx_clients.events) || !ctx_running)
    return 0;
  struct ctx_thread *thread = ctx_thread();
  __ctxsan_delivery.guard = (uintptr_t)&mark;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  if (!thread->listeners)
    CTX_STORE(thread->listeners, ctx_pages_map(sizeof *thread->listeners));
  if (!thread->listeners) {
    CTX_LOSE(clients);
    __ctxsan_delivery.guard = guard;
    return 0;
  }
  if (!guard)
    take_over(thread->listeners);
  line_up(thread->listeners);
  deliver_deferred(thread->listeners);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  return __ctxsan_delivery.guard = mark;
}

/* Gives another thread a moment to finish the callback that it is in. */
static bool becomes_idle(const struct ctx_thread *thread) {
  enum { TRIES = 1000 };
  if (thread == ctx_own_thread)
    return !is_held(__ctxsan_delivery.guard);
  for (unsigned i = 0; i < TRIES && !ctx_thread_has_gone(thread); i++) {
    uintptr_t guard;
    if (!ctx_peek(&guard, (const void *)thread->listeners->guard, sizeof guard) || !is_held(guard))
      return true;
    ctx_syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = 100000});
  }
  return ctx_thread_has_gone(thread);
}

struct ctxsan_self *ctx_listener_if_idle(unsigned analysis) {
  struct ctx_listeners *listeners =
      ctx_own_thread && __ctxsan_delivery.guard ? ctx_own_thread->listeners : NULL;
  struct ctx_listener *listener =
      listeners && !is_held(__ctxsan_delivery.guard) ? listeners->of[analysis] : NULL;
  return listener && listener->is_live ? &listener->self : NULL;
}

void ctx_listeners_end_all(void) {
  bool is_idle = !is_held(__ctxsan_delivery.guard);
  if (is_idle && ctx_own_thread && ctx_own_thread->listeners && __ctxsan_delivery.guard)
    deliver_deferred(ctx_own_thread->listeners);
  for (struct ctx_thread *thread = CTX_LOAD(ctx_threads); thread; thread = thread->next) {
    struct ctx_listeners *listeners = CTX_LOAD(thread->listeners);
    if (!listeners)
      continue;
    if (!becomes_idle(thread)) {
      CTX_LOSE(handlers);
      continue;
    }
    CTX_ADD(ctx_losses.handlers, listeners->deferred_count);
    for (unsigned i = 0; i < ctx_analysis_count; i++)
      if (listeners->of[i])
        end(listeners->of[i]);
  }
}

void ctx_each_listener(void (*visit)(struct ctx_listener *listener)) {
  for (struct ctx_thread *thread = ctx_threads; thread; thread = thread->next)
    for (unsigned i = 0; i < ctx_analysis_count; i++) {
      struct ctx_listener *listener = ctx_listener_on(thread, i);
      if (listener)
        visit(listener);
    }
}

static void carry_into_child(struct ctx_listener *listener) {
  listener->number = 0;
  listener->is_live &= listener->thread == ctx_own_thread && __ctxsan_delivery.guard;
  if (listener->is_live)
    tell(listener, listener->client->on_fork);
}

void ctx_clients_forked(void) {
  ctx_rows_reset();
  ctx_each_listener(carry_into_child);
}
