#include "interceptors/libstdcxx/ordering.h"

#include "common/support/starts.h"
#include "core/clients/sync_events.h"
#include "interceptors/libstdcxx/exceptions.h"

/* The libraries' ABIs fix these layouts. Each object begins with its table of methods. */
struct libcxx_counts {
  const void *methods;
  long owners, watchers;
};

struct libcxx_future_state {
  const void *methods;
  long owners;
  uintptr_t exception;
};

struct libstdcxx_make_ready {
  const void *next, *callback;
  const struct {
    const void *methods, *result;
    unsigned status;
  } *state;
  const struct {
    const void *methods;
    int owners, watchers;
  } *counts;
};

static void *first(const struct ctx_call *call) { return (void *)call->args[0]; }

static bool uses_lock(const struct ctx_call *call) {
  CTX_SYNC(USE, MUTEX, first(call), .context = call->handle);
  return false;
}

/* The flag is set after the routine has returned, and other threads test it in their own code. */
static bool calls_once(const struct ctx_call *call) {
  ctx_sync_expect_callback((struct ctxsan_sync){.object = call->args[0],
                                                .context = call->handle,
                                                .operation = CTXSAN_SYNC_RELEASE,
                                                .kind = CTXSAN_SYNC_ONCE,
                                                .flags = CTXSAN_SYNC_LATE});
  return true;
}

static void called_once(const struct ctx_call *call) {
  if (!ctx_sync_expects_callback(call->handle))
    CTX_SYNC(RELEASE, ONCE, first(call), .context = call->handle);
}

static bool arrives(const struct ctx_call *call) {
  CTX_SYNC(RELEASE, ATOMIC, first(call), .context = call->handle);
  return true;
}

/* The last to arrive completes the phase, in instrumented code. */
static void arrived(const struct ctx_call *call) {
  if (call->result & 1)
    CTX_SYNC(ACQUIRE, ATOMIC, first(call), .context = call->handle);
}

static bool locks_weak_pointer(const struct ctx_call *call) {
  const struct libcxx_counts *counts = first(call);
  CTX_SYNC(RELEASE, ATOMIC, &counts->owners, .context = call->handle);
  return true;
}

static void locked_weak_pointer(const struct ctx_call *call) {
  const struct libcxx_counts *counts = first(call);
  CTX_SYNC(ACQUIRE, ATOMIC, &counts->owners, .context = call->handle);
}

static bool drops_weak_pointer(const struct ctx_call *call) {
  const struct libcxx_counts *counts = first(call);
  ctx_sync_drop_reference((uintptr_t)&counts->watchers, call->handle);
  return false;
}

static bool drops_future(const struct ctx_call *call) {
  const struct libcxx_future_state *state = *(void **)first(call);
  if (state && state->exception)
    ctx_sync_drop_reference(ctx_exception_count(state->exception), call->handle);
  if (state)
    ctx_sync_drop_reference((uintptr_t)&state->owners, call->handle);
  return false;
}

/* libc++ makes the future ready under a mutex. */
static bool keeps_future_until_exit(const struct ctx_call *call) {
  const struct libcxx_future_state *state = call->pointers & 2 ? (void *)call->args[1] : NULL;
  if (state)
    ctx_sync_drop_reference_at_exit((uintptr_t)&state->owners);
  return false;
}

static bool makes_ready_at_exit(const struct ctx_call *call) {
  const struct libstdcxx_make_ready *promise = first(call);
  CTX_SYNC(RELEASE, ATOMIC, &promise->state->status, .context = call->handle,
           .flags = CTXSAN_SYNC_LATE);
  ctx_sync_drop_reference_at_exit((uintptr_t)&promise->counts->owners);
  return false;
}

struct steps {
  bool (*before)(const struct ctx_call *call);
  void (*after)(const struct ctx_call *call);
};

static bool before(const struct ctx_model *model, struct ctx_call *call) {
  ctx_call_unknown(call);
  return CTX_WANTS(on_sync) && call->pointers & 1 &&
         ((const struct steps *)model->data)->before(call);
}

static void after(const struct ctx_model *model, struct ctx_call *call) {
  ((const struct steps *)model->data)->after(call);
}

#define MODEL(prefix, ...)                                                                         \
  {                                                                                                \
    .symbol = (prefix), .before = before, .after = after, .data = &(const struct steps) {          \
      __VA_ARGS__                                                                                  \
    }                                                                                              \
  }

/* By the start of the symbol. */
static const struct ctx_model models[] = {
    MODEL("_ZNSt3__15mutex", uses_lock, NULL),
    MODEL("_ZNSt3__111timed_mutex", uses_lock, NULL),
    MODEL("_ZNSt3__115recursive_mutex", uses_lock, NULL),
    MODEL("_ZNSt3__121recursive_timed_mutex", uses_lock, NULL),
    MODEL("_ZNSt3__119__shared_mutex_base", uses_lock, NULL),
    MODEL("_ZNSt3__118shared_timed_mutex", uses_lock, NULL),
    MODEL("_ZNSt3__118condition_variable", uses_lock, NULL),
    MODEL("_ZNSt3__111__call_onceE", calls_once, called_once),
    MODEL("_ZNSt3__131__arrive_barrier_algorithm_baseE", arrives, arrived),
    MODEL("_ZNSt3__119__shared_weak_count4lockE", locks_weak_pointer, locked_weak_pointer),
    MODEL("_ZNSt3__119__shared_weak_count14__release_weakE", drops_weak_pointer, NULL),
    MODEL("_ZNSt3__16futureIvE3getE", drops_future, NULL),
    MODEL("_ZNSt3__16futureIvED", drops_future, NULL),
    MODEL("_ZNSt3__17promiseIvED", drops_future, NULL),
    MODEL("_ZNSt3__113shared_futureIvE", drops_future, NULL),
    MODEL("_ZNSt3__115__thread_struct27__make_ready_at_thread_exitE", keeps_future_until_exit,
          NULL),
    MODEL("_ZNSt13__future_base13_State_baseV211_Make_ready6_M_setE", makes_ready_at_exit, NULL),
};

const struct ctx_model *ctx_ordering_model(const char *symbol) {
  for (size_t i = 0; i < sizeof models / sizeof *models; i++)
    if (ctx_starts_with(symbol, models[i].symbol))
      return &models[i];
  return NULL;
}
