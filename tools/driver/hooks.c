#include "driver/hooks.h"

#include "common/support/nearest.h"
#include "ctxsan/abi.h"

#include <string.h>

static const char *const analysis_names[] = {
#define CTXSAN_ANALYSIS(identifier, name, needs, uses, kind, ...) name,
#include "ctxsan/analyses.def"
};
enum { ANALYSIS_COUNT = sizeof analysis_names / sizeof *analysis_names };

static const struct {
  unsigned hooks;
  enum ctxsan_analysis_kind kind;
} analyses[] = {
#define CTXSAN_ANALYSIS(identifier, name, needs, uses, kind, ...)                                  \
  {CTXSAN_HOOKS_##needs | CTXSAN_HOOKS_##uses, CTXSAN_KIND_##kind},
#include "ctxsan/analyses.def"
};

/* An error for the first word that is none of the known ones, or null. */
static char *check_names(const struct ctx_words *names, const char *const *known, size_t count,
                         const char *what, const char *flag) {
  for (size_t i = 0; i < names->count; i++) {
    const char *name = names->items[i], *nearest = ctx_nearest(name, strlen(name), known, count);
    if (strcmp(name, nearest) != 0)
      return ctx_string_format("unknown %s '%s' in %s; did you mean '%s'?", what, name, flag,
                               nearest);
  }
  return NULL;
}

char *ctx_hooks_for_analyses(const struct ctx_words *names, unsigned *hooks) {
  unsigned defaults = 0;
  bool only_add_ons = true;
  for (size_t i = 0; i < ANALYSIS_COUNT; i++) {
    if (analyses[i].kind & CTXSAN_KIND_DEFAULT)
      defaults |= analyses[i].hooks;
    if (ctx_words_contain(names, analysis_names[i])) {
      *hooks |= analyses[i].hooks;
      only_add_ons &= analyses[i].kind == CTXSAN_KIND_ADD_ON;
    }
  }
  *hooks |= only_add_ons ? defaults : 0;
  return check_names(names, analysis_names, ANALYSIS_COUNT, "analysis", "-fsanitize-ctx-analyses");
}

char *ctx_hooks_for_events(const struct ctx_words *names, unsigned *hooks) {
#define NAME(name, set) name,
#define SET(name, set) set,
  static const char *const known[] = {CTXSAN_EACH_EVENT_SET(NAME)};
  static const unsigned sets[] = {CTXSAN_EACH_EVENT_SET(SET)};
  enum { COUNT = sizeof sets / sizeof *sets };
  for (size_t i = 0; i < COUNT; i++)
    *hooks |= ctx_words_contain(names, known[i]) ? sets[i] : 0;
  return check_names(names, known, COUNT, "events", "-fsanitize-ctx-events");
}
