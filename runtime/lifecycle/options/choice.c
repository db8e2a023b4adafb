#include "lifecycle/options/choice.h"

#include "common/support/out.h"
#include "core/base/losses.h"
#include "core/base/options.h"
#include "core/base/watch.h"
#include "platform/message.h"

#include <string.h>

static uint64_t asked_for;  /* By the options. */
static uint64_t named;      /* By those, or by a build's flag. */
static uint64_t wanted;     /* With the guests, and the defaults if they apply. */
static uint64_t impossible; /* Some unit lacks their hooks. */

void ctx_choice_init(void) {
  asked_for = ctx_parse_analyses("CTXSAN_OPTIONS: analyses=", ctx_options.analyses);
  named = asked_for;
  wanted = asked_for | ctx_guest_analyses();
}

bool ctx_was_named(enum ctx_analysis analysis) { return named >> analysis & 1; }

static bool names_an_analysis(uint64_t mask) {
  return mask & ~ctx_analyses_of_kind(CTXSAN_KIND_ADD_ON);
}

bool ctx_runs_defaults(void) { return !names_an_analysis(named); }

static uint64_t defaults_of(const struct ctxsan_registration *unit) {
  uint64_t chosen = ctx_parse_analyses("-fsanitize-ctx-analyses=", unit->analyses);
  named |= chosen;
  return chosen | (names_an_analysis(chosen) ? 0 : ctx_analyses_of_kind(CTXSAN_KIND_DEFAULT));
}

/* A guest has no name that the driver knows. */
static const char *remedy(unsigned analysis, uint32_t hooks) {
  static char flag[128];
  uint32_t missing = ctx_analyses[analysis].hooks & ~hooks;
  struct ctx_out out = ctx_out_to(-1, memset(flag, 0, sizeof flag), sizeof flag - 1);
  if (analysis < CTX_BUILT_IN_COUNT)
    ctx_out_format(&out, "-fsanitize-ctx-analyses=%s", ctx_analyses[analysis].name);
#define NAME_IF_MISSING(name, set)                                                                 \
  if (analysis >= CTX_BUILT_IN_COUNT && (ctx_analyses[analysis].hooks & (set)) == (set) &&         \
      missing & (set))                                                                             \
    ctx_out_format(&out, "%s" name, out.used ? "," : "-fsanitize-ctx-events=");
  CTXSAN_EACH_EVENT_SET(NAME_IF_MISSING)
  return out.used ? flag : "-fsanitize-ctx-events=accesses";
}

struct lack {
  const char *source;
  uint32_t hooks;
};

/* An analysis would be wrong with the hooks of any one unit missing. */
static void refuse(unsigned analysis, const struct lack *lack, bool is_starting) {
  const char *name = ctx_analyses[analysis].name, *flag = remedy(analysis, lack->hooks);
#define LACKS "%s was built without the hooks for '%s'; rebuild it with %s"
  if ((asked_for | ctx_guest_analyses()) >> analysis & 1 && is_starting)
    ctx_die(LACKS, lack->source, name, flag);
  ctx_warn(LACKS ". That analysis is off", lack->source, name, flag);
  CTX_LOSE(analyses);
}

/* Findings are ranked by time. */
static uint64_t with_time(uint64_t analyses) {
  enum { NO_ADVISOR, ADVISOR };
  uint64_t advised = 0;
#define CTXSAN_ANALYSIS(identifier, name, needs, uses, kind, advisor)                              \
  advised |= (uint64_t)(advisor) << CTX_ANALYSIS_##identifier;
#include "ctxsan/analyses.def"
  return analyses | (analyses & advised ? UINT64_C(1) << CTX_ANALYSIS_time : 0);
}

static uint64_t running(void) { return with_time(wanted & ~impossible) & ~impossible; }

bool ctx_runs_time(void) { return running() >> CTX_ANALYSIS_time & 1; }

void ctx_choose_analyses(const struct ctxsan_registration *unit, bool is_starting) {
  static struct lack lacks[CTX_MOST_ANALYSES];
  static bool has_defaults;
  uint64_t refused = wanted & impossible;
  if (!names_an_analysis(asked_for) && (is_starting || !has_defaults))
    wanted |= defaults_of(unit);
  has_defaults = true;
  for (unsigned i = 0; i < ctx_analysis_count; i++) {
    if (ctx_analyses[i].hooks & ~unit->hooks && !(impossible >> i & 1)) {
      impossible |= UINT64_C(1) << i;
      lacks[i] = (struct lack){unit->source, unit->hooks};
    }
    if ((wanted & impossible & ~refused) >> i & 1)
      refuse(i, &lacks[i], is_starting);
  }
  ctx_watch_choose(running());
}
