#include "ctxsan/merge/agreement.h"

#include "ctxsan/cli.h"
#include "report/names.h"
#include "support/sort.h"

#include <string.h>

/* Gives a profile's value of a trait, or "" if it is not known or does not matter. */
typedef const char *trait_reader(struct ctx_arena *arena, const struct ctx_profile *profile,
                                 const char *name);

static const char *property(struct ctx_arena *arena, const struct ctx_profile *p,
                            const char *name) {
  (void)arena;
  return ctx_profile_property(p, name);
}

static const char *if_approximate(struct ctx_arena *arena, const struct ctx_profile *p,
                                  const char *name) {
  for (uint32_t i = 0; i < p->analysis_count; i++)
    for (uint32_t j = 0; j < p->analyses[i].metric_count; j++)
      if (!strcmp(p->strings[p->analyses[i].metrics[j].name], "approx"))
        return property(arena, p, name);
  return "";
}

static const char *program(struct ctx_arena *arena, const struct ctx_profile *p, const char *name) {
  (void)arena, (void)name;
  return p->argument_count ? ctx_base_name(p->strings[p->arguments[0]]) : "";
}

static const char *sample(struct ctx_arena *arena, const struct ctx_profile *p, const char *name) {
  (void)name;
  return ctx_arena_format(arena, "%u", p->sample);
}

static int alphabetical(const void *a, const void *b, void *unused) {
  (void)unused;
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static const char *analyses(struct ctx_arena *arena, const struct ctx_profile *p,
                            const char *name) {
  (void)name;
  const char **names = CTX_NEW(arena, const char *, p->analysis_count), *list = "";
  for (uint32_t i = 0; i < p->analysis_count; i++)
    names[i] = p->strings[p->analyses[i].name];
  ctx_sort((void *)names, p->analysis_count, sizeof *names, alphabetical, NULL);
  for (uint32_t i = 0; i < p->analysis_count; i++)
    list = ctx_arena_format(arena, "%s%s%s", list, i ? "," : "", names[i]);
  return list;
}

enum { PROGRAM, BUILD };

static const struct trait {
  const char *name;
  trait_reader *read;
  bool defines_counts; /* It changes what a metric means, so no sum can be had. */
} traits[] = {
    [PROGRAM] = {"program", program, false},
    [BUILD] = {"build", property, false},
    {"analyses", analyses, false},
    {"sample", sample, false},
    {"recursion", property, false},
    {"fp_tolerance", if_approximate, true},
    {"cache", property, true},
    {"cache_line", property, true},
    {"prefetch", property, true},
};
_Static_assert(sizeof traits / sizeof *traits == CTX_TRAIT_COUNT, "one for each trait");

static const char *doubt(const struct ctx_agreement *a, const char *message, bool *has_warned) {
  if (a->doubts == CTX_DOUBTS_REFUSE)
    return ctx_arena_format(a->arena, "%s; --force merges them anyway", message);
  if (a->doubts == CTX_DOUBTS_WARN)
    ctx_note("warning: %s", message);
  *has_warned = true;
  return NULL;
}

static const char *compare(struct ctx_agreement *a, unsigned index, const char *value,
                           size_t input) {
  struct ctx_trait_seen *seen = &a->traits[index];
  if (*value && !seen->value)
    *seen = (struct ctx_trait_seen){ctx_arena_string(a->arena, value, strlen(value)), input, false};
  if (!*value || seen->has_warned || !strcmp(value, seen->value))
    return NULL;
  const char *name = traits[index].name;
  const char *message =
      ctx_arena_format(a->arena, "%s: It has %s=%s, and %s has %s=%s", a->paths[input], name, value,
                       a->paths[seen->input], name, seen->value);
  return traits[index].defines_counts ? message : doubt(a, message, &seen->has_warned);
}

const char *ctx_agreement_check_period(struct ctx_agreement *a, struct ctx_period period) {
  uint64_t *position = ctx_map_at(a->arena, &a->period_positions, period.beginning);
  if (!*position) {
    *CTX_PUSH(a->arena, a->periods, a->period_count) = period;
    *position = a->period_count;
  }
  /* One profile may be given twice: that is plain to see, and so is what it does. */
  const struct ctx_period *known = &a->periods[*position - 1];
  if (known->end == period.end || a->has_warned_of_overlap)
    return NULL;
  return doubt(
      a,
      ctx_arena_format(a->arena,
                       "%s: It and %s are cumulative profiles of one process, so their sum "
                       "counts the same work twice",
                       a->paths[period.input], a->paths[known->input]),
      &a->has_warned_of_overlap);
}

static uint64_t hash_of(const struct ctx_profile *profile, const char *name) {
  const char *value = ctx_profile_property(profile, name);
  return ctx_hash_bytes(value, strlen(value));
}

const char *ctx_agreement_check(struct ctx_agreement *a, struct ctx_arena *scratch,
                                const struct ctx_profile *profile, size_t input) {
  /* One build may run under many names, and another program is of course another build. */
  const char *build = ctx_profile_property(profile, traits[BUILD].name);
  bool is_same_build = a->traits[BUILD].value && !strcmp(build, a->traits[BUILD].value);
  for (unsigned i = is_same_build ? BUILD : PROGRAM; i < CTX_TRAIT_COUNT; i++) {
    if (i == BUILD && a->traits[PROGRAM].has_warned)
      continue;
    const char *error = compare(a, i, traits[i].read(scratch, profile, traits[i].name), input);
    if (error)
      return error;
  }
  if (!*ctx_profile_property(profile, "process") || !*ctx_profile_property(profile, "counted_from"))
    return NULL;
  uint64_t beginning = ctx_hash(hash_of(profile, "process"), hash_of(profile, "counted_from"));
  return ctx_agreement_check_period(
      a, (struct ctx_period){beginning, hash_of(profile, "counted_to"), input});
}

void ctx_agreement_record(const struct ctx_agreement *a, struct ctx_builder *sum) {
  for (unsigned i = 0; i < CTX_TRAIT_COUNT; i++)
    if (traits[i].defines_counts && a->traits[i].value &&
        !*ctx_profile_property(&sum->profile, traits[i].name))
      ctx_builder_property(sum, traits[i].name, a->traits[i].value);
}
