#include "core/clients/seats.h"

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

_Thread_local struct ctx_audience ctx_audience;

/* An open gate that matches no generation. */
static const uintptr_t stale = CTX_FIRST_GENERATION - CTX_GENERATION_STEP;

static bool is_held(uintptr_t gate) { return gate && gate % CTX_GENERATION_STEP == 0; }

/* The program must not notice what a callback does to errno or to the floating-point flags. */
#define UNNOTICED(call)                                                                            \
  do {                                                                                             \
    int saved_errno = errno;                                                                       \
    uint32_t floats = ctx_floats_hold();                                                           \
    call;                                                                                          \
    ctx_floats_restore(floats);                                                                    \
    errno = saved_errno;                                                                           \
  } while (0)

static void tell(struct ctx_seat *seat, void (*callback)(struct ctxsan_self *)) {
  if (callback)
    UNNOTICED(callback(&seat->self));
}

/* The guard stands between the core and a guest. Built-in clients take that care themselves. */
#define DEFINE_GUARD(callback, parameter, ...)                                                     \
  static void guard_##callback(struct ctxsan_self *self, parameter argument) {                     \
    UNNOTICED(ctx_seat_of(self)->client->callback(self, argument));                                \
  }
CTX_EACH_EVENT(DEFINE_GUARD)

#define NAME_GUARD(callback, ...) .callback = guard_##callback,
static const struct ctxsan_client guard = {CTX_EACH_EVENT(NAME_GUARD)};

/* The thread that reuses a record and the one that ends the process may both come here. */
static void end(struct ctx_seat *seat) {
  if (__atomic_exchange_n(&seat->is_live, false, __ATOMIC_ACQ_REL)) {
    seat->self.clock = NULL; /* It may have gone with its thread. */
    tell(seat, seat->client->on_thread_end);
  }
}

static struct ctx_seat *make_seat(struct ctx_thread *thread, unsigned analysis) {
  const struct ctxsan_client *client = ctx_analyses[analysis].client;
  size_t metric_count = ctx_metric_count(client);
  size_t state_at = ctx_round_up(sizeof(struct ctx_seat) + ctx_values_size(client), 64);
  struct ctx_seat *seat = ctx_pages_map(state_at + client->state_size);
  if (!seat)
    return NULL;
  seat->client = client;
  seat->calls = analysis < CTX_BUILT_IN_COUNT ? client : &guard;
  seat->thread = thread;
  seat->analysis = analysis;
  seat->metric_count = metric_count;
  seat->number = thread->number;
  seat->unplaced = (uint64_t *)(seat + 1);
  seat->self.state = (char *)seat + state_at;
  seat->self.shadow = ctx_client_shadow_table(analysis);
  return seat;
}

static void begin(struct ctx_seat *seat) {
  seat->self.thread = seat->thread->serial;
  seat->gaps = ctx_clients.gaps;
  seat->self.clock = ctx_watch.scope ? &__ctxsan_tls.clock : NULL;
  seat->is_live = true;
  tell(seat, seat->client->on_thread_begin);
}

/* The seats of a record's last thread become this one's. */
static void take_over(struct ctx_seats *seats) {
  seats->gate = &ctx_audience.gate;
  seats->deferred_count = 0;
  for (unsigned i = 0; i < ctx_analysis_count; i++) {
    struct ctx_seat *seat = seats->of[i];
    if (seat) {
      end(seat);
      ctx_rows_hand_over(seat);
      ctx_shadow_clear(seat->self.state, seat->client->state_size);
    }
  }
}

static void line_up(struct ctx_seats *seats) {
  memset(ctx_audience.first, 0, sizeof ctx_audience.first);
  for (unsigned i = ctx_analysis_count; i-- > 0;) {
    if (!(ctx_clients.running >> i & 1))
      continue;
    if (!seats->of[i])
      CTX_STORE(seats->of[i], make_seat(ctx_own_thread, i));
    struct ctx_seat *seat = seats->of[i];
    if (!seat) {
      CTX_LOSE(clients);
      continue;
    }
    if (!seat->is_live)
      begin(seat);
    if (seat->gaps != ctx_clients.gaps)
      tell(seat, seat->client->on_resume);
    seat->gaps = ctx_clients.gaps;
#define LINK(callback, ...)                                                                        \
  if (seat->client->callback) {                                                                    \
    seat->next[CTX_EVENT_##callback] = ctx_audience.first[CTX_EVENT_##callback];                   \
    ctx_audience.first[CTX_EVENT_##callback] = seat;                                               \
  }
    CTX_EACH_EVENT(LINK)
  }
}

static void deliver_deferred(struct ctx_seats *seats) {
  for (uint32_t done = 0;; done++) {
    uint32_t expected = done;
    if (CTX_SWAP_IF(seats->deferred_count, &expected, 0))
      return;
    const struct ctx_deferred *late = &seats->deferred[done];
    enum ctx_event event = late->event;
    for (struct ctx_seat *seat = ctx_audience.first[event]; seat; seat = seat->next[event]) {
      if (event == CTX_EVENT_on_sync) {
        seat->calls->on_sync(&seat->self, &late->sync);
        continue;
      }
      seat->self.object =
          ctx_watch.objects ? ctx_object_of(late->access.address, late->access.size) : 0;
      (event == CTX_EVENT_on_store ? seat->calls->on_store : seat->calls->on_load)(&seat->self,
                                                                                   &late->access);
      seat->self.object = 0;
    }
  }
}

static bool defer(enum ctx_event event, const void *argument) {
  const struct ctxsan_access *access = argument;
  struct ctx_seats *seats = ctx_own_thread ? ctx_own_thread->seats : NULL;
  bool is_small_access = (event == CTX_EVENT_on_load || event == CTX_EVENT_on_store) &&
                         access->size <= sizeof seats->deferred->value;
  if (!seats || !(is_small_access || event == CTX_EVENT_on_sync) ||
      seats->deferred_count >= sizeof seats->deferred / sizeof *seats->deferred - 1)
    return false;
  struct ctx_deferred *late = &seats->deferred[CTX_ADD(seats->deferred_count, 1)];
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
static bool is_still_running(uintptr_t gate) {
  enum { DEEPEST_CALLBACK = 1 << 16 };
  uintptr_t here = (uintptr_t)__builtin_frame_address(0), mark;
  /* Only a guest's callback can make events of its own. */
  if (gate - here < DEEPEST_CALLBACK && ctx_clients.running & ctx_guest_analyses())
    mark = *(const uintptr_t *)gate;
  else if (!ctx_is_in_signal_handler() || !ctx_peek(&mark, (const void *)gate, sizeof mark))
    return false;
  return mark >> 48 == CTX_FIRST_GENERATION >> 48;
}

/* A client's own calls to malloc and the like are not the program's, and are no loss. */
static void turn_away(uintptr_t gate, enum ctx_event event, uintptr_t argument) {
  if (event == CTX_EVENT_on_allocate || event == CTX_EVENT_on_free || !ctx_is_in_signal_handler())
    return;
  if (defer(event, (const void *)argument))
    *(volatile uintptr_t *)gate = stale;
  else
    CTX_LOSE(handlers);
}

/* The hook that asks is in no callback, so a mark in its frame was left by an earlier one. */
CTX_INLINE bool is_in_callers_frame(uintptr_t gate) {
  uintptr_t returns[2], top;
  ctx_unwind(returns, 2, &top);
  return gate > (uintptr_t)returns && gate < top;
}

CTX_NOINLINE uintptr_t ctx_gate_unlock(enum ctx_event event, uintptr_t argument) {
  uintptr_t gate = ctx_audience.gate;
  if (is_held(gate) && is_still_running(gate) && !is_in_callers_frame(gate)) {
    turn_away(gate, event, argument);
    return 0;
  }
  volatile uintptr_t mark = CTX_LOAD(ctx_clients.generation);
  if (!CTX_LOAD(ctx_clients.events) || !ctx_running)
    return 0;
  struct ctx_thread *thread = ctx_thread();
  ctx_audience.gate = (uintptr_t)&mark;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  if (!thread->seats)
    CTX_STORE(thread->seats, ctx_pages_map(sizeof *thread->seats));
  if (!thread->seats) {
    CTX_LOSE(clients);
    ctx_audience.gate = gate;
    return 0;
  }
  if (!gate)
    take_over(thread->seats);
  line_up(thread->seats);
  deliver_deferred(thread->seats);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  return ctx_audience.gate = mark;
}

/* Gives another thread a moment to finish the callback that it is in. */
static bool becomes_idle(const struct ctx_thread *thread) {
  enum { TRIES = 1000 };
  if (thread == ctx_own_thread)
    return !is_held(ctx_audience.gate);
  for (unsigned i = 0; i < TRIES && !ctx_thread_has_gone(thread); i++) {
    uintptr_t gate;
    if (!ctx_peek(&gate, (const void *)thread->seats->gate, sizeof gate) || !is_held(gate))
      return true;
    ctx_syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = 100000});
  }
  return ctx_thread_has_gone(thread);
}

struct ctxsan_self *ctx_seat_if_idle(unsigned analysis) {
  struct ctx_seats *seats = ctx_own_thread && ctx_audience.gate ? ctx_own_thread->seats : NULL;
  struct ctx_seat *seat = seats && !is_held(ctx_audience.gate) ? seats->of[analysis] : NULL;
  return seat && seat->is_live ? &seat->self : NULL;
}

void ctx_seats_end_all(void) {
  bool is_idle = !is_held(ctx_audience.gate);
  if (is_idle && ctx_own_thread && ctx_own_thread->seats && ctx_audience.gate)
    deliver_deferred(ctx_own_thread->seats);
  for (struct ctx_thread *thread = CTX_LOAD(ctx_threads); thread; thread = thread->next) {
    struct ctx_seats *seats = CTX_LOAD(thread->seats);
    if (!seats)
      continue;
    if (!becomes_idle(thread)) {
      CTX_LOSE(handlers);
      continue;
    }
    CTX_ADD(ctx_losses.handlers, seats->deferred_count);
    for (unsigned i = 0; i < ctx_analysis_count; i++)
      if (seats->of[i])
        end(seats->of[i]);
  }
}

void ctx_each_seat(void (*visit)(struct ctx_seat *seat)) {
  for (struct ctx_thread *thread = ctx_threads; thread; thread = thread->next)
    for (unsigned i = 0; i < ctx_analysis_count; i++) {
      struct ctx_seat *seat = ctx_seat_on(thread, i);
      if (seat)
        visit(seat);
    }
}

static void carry_into_child(struct ctx_seat *seat) {
  seat->number = 0;
  seat->is_live &= seat->thread == ctx_own_thread && ctx_audience.gate;
  if (seat->is_live)
    tell(seat, seat->client->on_fork);
}

void ctx_clients_forked(void) {
  ctx_rows_reset();
  ctx_each_seat(carry_into_child);
}
