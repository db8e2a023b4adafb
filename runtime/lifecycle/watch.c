#include "core/base/watch.h"

#include "core/accesses/dispatch.h"
#include "core/base/lock.h"
#include "core/base/options.h"
#include "core/clients/clients.h"
#include "core/clients/numbers.h"
#include "core/contexts/samples.h"
#include "core/modules/module.h"
#include "core/owners/owners.h"
#include "core/shadow/shadow.h"
#include "core/shadow/wipe.h"
#include "lifecycle/bursts.h"
#include "lifecycle/options/choice.h"
#include "platform/clock.h"
#include "platform/floats.h"

struct ctx_watch ctx_watch;

static bool uses_shadow, uses_models, is_enabled, is_paused, has_ended, has_threads;
static bool is_clock_running;

/* Whether one of these analyses runs, and needs these hooks. */
static bool needs(uint64_t among, uint32_t hooks) {
  for (unsigned i = 0; i < ctx_analysis_count; i++)
    if ((ctx_watch.analyses & among) >> i & 1 && (ctx_analyses[i].hooks & hooks) == hooks)
      return true;
  return false;
}

void ctx_watch_apply(struct ctxsan_module *module) {
  /* One at a time, since other threads are calling them. */
#define APPLY(kind, ...)                                                                           \
  CTX_STORE(module->hooks.load_##kind, ctx_watch.hooks->load_##kind);                              \
  CTX_STORE(module->hooks.store_##kind, ctx_watch.hooks->store_##kind);
  CTXSAN_EACH_SCALAR(APPLY)
  CTXSAN_EACH_VECTOR(APPLY)
  CTX_STORE(module->chunks, ctx_watch.chunks);
  module->tolerance = ctx_watch.tolerance;
  CTX_STORE(module->mode, CTXSAN_MODE_ALWAYS | ctx_watch.timing |
                              (ctx_watch.accesses ? CTXSAN_MODE_WATCHING : 0) |
                              (ctx_watch.now && is_clock_running ? CTXSAN_MODE_BURST : 0) |
                              (CTX_WANTS(on_loop) ? CTXSAN_MODE_LOOPS : 0));
  CTX_STORE(module->watching, ctx_watch.now);
}

/* Call these with the lock held. */
static void choose(uint64_t analyses) {
  ctx_watch.analyses = analyses;
  if (ctx_runs_time() && !ctx_clock.tick)
    ctx_clock_init();
  ctx_clients_run(analyses);
  if (ctx_clients_have(CTXSAN_NEEDS_NUMBERS))
    ctx_numbers_init();
  uses_shadow = needs(ctx_analyses_of_kind(CTXSAN_KIND_DEFAULT), CTXSAN_HOOKS_ACCESSES);
  ctx_watch.values = needs(ctx_analyses_of_kind(CTXSAN_KIND_DEFAULT), CTXSAN_HOOKS_VALUES);
  bool owners = ctx_runs(CTX_ANALYSIS_objects) || ctx_clients_have(CTXSAN_NEEDS_OBJECTS);
  if (owners && !ctx_watch.owners)
    ctx_owners_init();
  CTX_STORE(ctx_watch.owners, ctx_watch.owners || owners);
  ctx_watch.objects = ctx_runs(CTX_ANALYSIS_objects);
  ctx_watch.scope = ctx_runs(CTX_ANALYSIS_scope);
  ctx_watch.lifetimes = ctx_watch.owners || ctx_clients_need_lifetimes();
  ctx_watch.has_listeners =
      ctx_watch.lifetimes ||
      needs(ctx_clients.running & ~ctx_analyses_of_kind(CTXSAN_KIND_CAUSE), CTXSAN_HOOKS_ACCESSES);
  uses_models = uses_shadow || ctx_watch.has_listeners ||
                ctx_clients.wanted & (1u << CTX_EVENT_on_io | 1u << CTX_EVENT_on_pure_call);
  CTX_STORE(ctx_watch.hooks, ctx_dispatch_choose(uses_shadow));
}

static bool awaits_threads(void) {
  return !has_threads && ctx_is_only_thread() && __builtin_popcountll(ctx_watch.analyses) == 1 &&
         ctx_clients_have(CTXSAN_NEEDS_THREADS);
}

static void update(void) {
  bool is_on = is_enabled && !is_paused && !has_ended && !awaits_threads();
  bool is_sampled = ctx_options.sample > 1;
  bool now = is_on && (!is_sampled || ctx_stage != CTX_IN_GAP);
  CTX_STORE(is_clock_running, is_on && is_sampled);
  if (now && !ctx_watch.now) { /* No pair may span a gap. */
    ctx_shadow_forget_all();
    ctx_owners_forget_variables();
  }
  if (is_sampled && ctx_watch.history && !now)
    ctx_tally_loose_ends();
  ctx_watch.now = now;
  struct ctx_timer_scales scales = ctx_bursts_timer_scales();
  CTX_STORE(ctx_timer_scales.direct, scales.direct);
  CTX_STORE(ctx_timer_scales.indirect, scales.indirect);
  bool times_all = scales.direct || scales.indirect;
  CTX_STORE(ctx_watch.timing, is_on && ctx_runs_time()
                                  ? CTXSAN_MODE_TIMING_GAPS | (times_all ? CTXSAN_MODE_TIMING : 0)
                                  : 0);
  CTX_STORE(ctx_watch.chunks,
            uses_shadow && !ctx_watch.has_listeners ? ctx_chunks : ctx_no_chunks());
  CTX_STORE(ctx_watch.history, now && uses_shadow);
  CTX_STORE(ctx_watch.accesses, now && uses_models);
  ctx_clients_watch(now ? ctx_clients.running : is_on ? ctx_clients.unsampled : 0);
  for (struct ctx_module *module = ctx_modules; module; module = module->next)
    if (module->state)
      ctx_watch_apply(module->state);
}

void ctx_watch_init(void) {
  uint32_t floats = ctx_floats_hold();
  double tolerance = ctx_options.fp_tolerance;
  ctx_watch.tolerance = tolerance >= 1 ? UINT64_MAX : (uint64_t)(tolerance * 0x1p64);
  ctx_floats_restore(floats);
  ctx_watch.chunks = ctx_chunks;
  ctx_watch.hooks = &__ctxsan_general_hooks;
  /* The runtime sees every block in any case, and a block's life is often longer than a burst. */
  ctx_clients.unsampled = UINT64_C(1) << CTX_ANALYSIS_allocation;
  is_enabled = ctx_options.start;
  ctx_watch.has_gaps = !is_enabled;
  ctx_bursts_init();
}

void ctx_watch_choose(uint64_t analyses) {
  static uint64_t chosen;
  if (chosen == analyses)
    return;
  chosen = analyses;
  /* Time takes no events, so a client that runs beside it still has them to itself. */
  choose(analyses & ~(UINT64_C(1) << CTX_ANALYSIS_time));
  update();
}

void ctx_watch_enable(bool enabled) {
  ctx_lock();
  is_enabled = enabled;
  ctx_watch.has_gaps |= !enabled;
  update();
  ctx_unlock();
}

void ctx_watch_pause(bool paused) {
  ctx_lock();
  is_paused = paused;
  update();
  ctx_unlock();
}

void ctx_watch_new_thread(void) {
  if (has_threads)
    return;
  has_threads = true;
  if (!ctx_watch.now && ctx_clients_have(CTXSAN_NEEDS_THREADS))
    update();
}

void ctx_watch_end(void) {
  ctx_lock();
  has_ended = true;
  update();
  ctx_unlock();
}

/* The work that a thread was last given to do before its next tick. */
static _Thread_local int64_t granted;

/* A long copy overdraws the budget, and may take the clock through many stages. */
CTX_NOINLINE static void advance_clock(void) {
  int64_t work = granted - __ctxsan_tls.budget;
  __ctxsan_tls.budget = granted = ctx_bursts_grant(); /* For a signal handler. */
  for (int64_t part; work > 0; work -= part) {
    part = ctx_min(work, ctx_bursts_grant());
    if (ctx_bursts_spend(part)) {
      ctx_lock();
      ctx_bursts_turn(update);
      ctx_unlock();
    }
  }
}

CTXSAN_HOOK void __ctxsan_tick(void) {
  if (CTX_LOAD(is_clock_running))
    advance_clock();
  __ctxsan_tls.budget = granted = ctx_bursts_grant();
}

CTX_NOINLINE static uint64_t sample_copy(uint64_t size, uint64_t weight, uint32_t handle,
                                         bool is_watched) {
  enum { BYTES_PER_WORK = 8 };
  ctx_samples_copy(handle, size, is_watched);
  if (size < CTXSAN_LONG_COPY)
    return is_watched ? weight : 0;
  __ctxsan_tls.budget -= ctx_min(size / BYTES_PER_WORK, UINT32_MAX);
  /* Each is known, so it adds what the counter's scale will bring to its true weight. */
  return CTX_LOAD(ctx_stage) == CTX_LONG_BURST ? weight : weight / ctx_short_ratio();
}

CTXSAN_HOOK uint64_t __ctxsan_weigh_copy(uint64_t size, uint64_t weight, uint32_t handle,
                                         uint64_t is_watched) {
  if (CTX_LOAD(is_clock_running))
    return sample_copy(size, weight, handle, is_watched);
  return is_watched ? weight : 0;
}
