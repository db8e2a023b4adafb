#include "core/watch.h"

#include "core/bursts.h"
#include "core/lock.h"
#include "core/losses.h"
#include "core/module.h"
#include "core/options.h"
#include "core/range.h"
#include "platform/floats.h"
#include "platform/message.h"
#include "platform/vectors.h"

struct ctx_watch ctx_watch;

static const struct {
  const char *name;
  uint32_t hooks;
  bool is_default;
} analyses[] = {
#define CTXSAN_ANALYSIS(identifier, name, needs, uses, kind)                                       \
  {name, CTXSAN_HOOKS_##needs, CTXSAN_KIND_##kind == CTXSAN_KIND_DEFAULT},
#include "ctxsan/analyses.def"
};
enum { ANALYSIS_COUNT = sizeof analyses / sizeof *analyses };

static uint64_t wanted, impossible;
static bool is_enabled, has_ended;

static bool needs(uint32_t hooks) {
  for (unsigned i = 0; i < ANALYSIS_COUNT; i++)
    if (ctx_runs(i) && (analyses[i].hooks & hooks) == hooks)
      return true;
  return false;
}

void ctx_watch_apply(struct ctxsan_module *module) {
  CTX_STORE(module->chunks, ctx_watch.chunks);
  module->tolerance = ctx_watch.tolerance;
  CTX_STORE(module->mode, CTXSAN_MODE_ALWAYS | (ctx_watch.accesses ? CTXSAN_MODE_WATCHING : 0));
  CTX_STORE(module->watching, ctx_watch.now);
}

/* Call with the lock held. */
static void update(void) {
  bool now = is_enabled && !has_ended && ctx_in_burst();
  if (now && !ctx_watch.now)
    ctx_shadow_forget_all(); /* No pair may span a gap. */
  ctx_watch.now = now;
  ctx_watch.values = needs(CTXSAN_HOOKS_VALUES);
  CTX_STORE(ctx_watch.chunks, needs(CTXSAN_HOOKS_ACCESSES) ? ctx_chunks : ctx_no_chunks());
  CTX_STORE(ctx_watch.accesses, now && needs(CTXSAN_HOOKS_ACCESSES));
  for (struct ctx_module *module = ctx_modules; module; module = module->next)
    if (module->state)
      ctx_watch_apply(module->state);
}

void ctx_watch_init(void) {
  uint32_t floats = ctx_floats_hold();
  double tolerance = ctx_options.fp_tolerance;
  ctx_watch.tolerance = tolerance >= 1 ? UINT64_MAX : (uint64_t)(tolerance * 0x1p64);
  ctx_floats_restore(floats);
  ctx_ranges = CTX_WIDEST(ctx_ranges, ctx_options.vector_bytes);
  ctx_watch.chunks = ctx_chunks;
  wanted = ctx_options.analysis_mask;
  is_enabled = ctx_options.start;
  ctx_bursts_init();
}

static uint64_t defaults_of(const struct ctxsan_registration *unit) {
  uint64_t chosen = ctx_parse_analyses(unit->analyses), usual = 0;
  for (unsigned i = 0; i < ANALYSIS_COUNT; i++)
    usual |= (uint64_t)analyses[i].is_default << i;
  return chosen ? chosen : usual;
}

/* An analysis would be wrong with the hooks of any one unit missing. */
static void refuse(unsigned analysis, const char *source, bool is_starting) {
  const char *name = analyses[analysis].name;
  bool was_asked_for = ctx_options.analysis_mask >> analysis & 1;
#define LACKS "%s was built without the hooks for '%s'; rebuild it with -fsanitize-ctx-analyses=%s"
  if (was_asked_for && is_starting)
    ctx_die(LACKS, source, name, name);
  ctx_warn(LACKS ". That analysis is off", source, name, name);
  CTX_LOSE(analyses);
}

void ctx_watch_admit(const struct ctxsan_registration *unit, bool is_starting) {
  static const char *lacking[ANALYSIS_COUNT];
  uint64_t refused = wanted & impossible;
  if (!ctx_options.analysis_mask && (is_starting || !wanted))
    wanted |= defaults_of(unit);
  for (unsigned i = 0; i < ANALYSIS_COUNT; i++) {
    if ((unit->hooks & analyses[i].hooks) != analyses[i].hooks && !(impossible >> i & 1)) {
      impossible |= UINT64_C(1) << i;
      lacking[i] = unit->source;
    }
    if ((wanted & impossible & ~refused) >> i & 1)
      refuse(i, lacking[i], is_starting);
  }
  if (ctx_watch.analyses != (wanted & ~impossible)) {
    ctx_watch.analyses = wanted & ~impossible;
    update();
  }
}

void ctx_watch_enable(bool enabled) {
  ctx_lock();
  is_enabled = enabled;
  update();
  ctx_unlock();
}

void ctx_watch_end(void) {
  ctx_lock();
  has_ended = true;
  update();
  ctx_unlock();
}

/* The work that a thread was last given to do before its next tick. */
static _Thread_local int64_t granted;

CTX_NOINLINE static void advance_clock(void) {
  if (ctx_bursts_spend(granted)) {
    ctx_lock();
    if (ctx_bursts_turn())
      update();
    ctx_unlock();
  }
}

CTXSAN_HOOK void __ctxsan_tick(void) {
  if (ctx_options.sample > 1)
    advance_clock();
  __ctxsan_tls.budget = granted = ctx_bursts_grant();
}
