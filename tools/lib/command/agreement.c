#include "lib/command/agreement.h"

#include "common/report/names.h"
#include "common/support/escape.h"
#include "common/support/sort.h"
#include "ctxsan/fingerprints.h"
#include "lib/command/cli.h"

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
  uint32_t count = 0;
  for (uint32_t i = 0; i < p->analysis_count; i++)
    if (!(p->analyses[i].flags & CTX_ANALYSIS_INCIDENTAL))
      names[count++] = p->strings[p->analyses[i].name];
  ctx_sort((void *)names, count, sizeof *names, alphabetical, NULL);
  for (uint32_t i = 0; i < count; i++)
    list = ctx_arena_format(arena, "%s%s%s", list, i ? "," : "", names[i]);
  return list;
}

enum { PROGRAM, BUILD };

/* What a difference does to the sum. */
enum harm {
  HARMLESS, /* Rows go by source, so it holds; but the wrong files may have been named. */
  DOUBTFUL,
  FATAL, /* It changes what a metric means, so no sum can be had. */
};

static const struct trait {
  const char *name;
  trait_reader *read;
  enum harm harm;
} traits[] = {
    [PROGRAM] = {"program", program, HARMLESS},
    [BUILD] = {"build", property, HARMLESS},
    {"analyses", analyses, DOUBTFUL},
    {"sample", sample, DOUBTFUL},
    {"recursion", property, DOUBTFUL},
    {"fp_tolerance", if_approximate, FATAL},
    {"cache", property, FATAL},
    {"cache_line", property, FATAL},
    {"prefetch", property, FATAL},
};
_Static_assert(sizeof traits / sizeof *traits == CTX_TRAIT_COUNT, "one for each trait");

static const char *judge(const struct ctx_agreement *a, enum harm harm, const char *message,
                         bool *has_warned) {
  if (harm == FATAL)
    return message;
  if (harm == DOUBTFUL && a->doubts == CTX_DOUBTS_REFUSE)
    return ctx_arena_format(a->arena, "%s; --force merges them anyway", message);
  if (a->doubts != CTX_DOUBTS_IGNORE)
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
  return judge(a, traits[index].harm, message, &seen->has_warned);
}

/* Lines of two versions of a file would be summed as if they were the same. */
static const char *compare_sources(struct ctx_agreement *a, const struct ctx_profile *p,
                                   size_t input) {
  for (const struct ctx_profile_source *s = p->sources; s < p->sources + p->source_count; s++) {
    if (s->line || s->fingerprint <= CTXSAN_FINGERPRINT_MIXED || a->has_warned_of_source)
      continue;
    const char *file = p->strings[s->file];
    uint64_t *seen = ctx_map_at(a->arena, &a->sources, ctx_hash_bytes(file, strlen(file)));
    if (!*seen)
      *seen = (uint64_t)input << 32 | s->fingerprint;
    if ((uint32_t)*seen != s->fingerprint)
      return judge(
          a, DOUBTFUL,
          ctx_arena_format(a->arena, "%s: It and %s were built from different versions of %s",
                           a->paths[input], a->paths[*seen >> 32], ctx_printable(a->arena, file)),
          &a->has_warned_of_source);
  }
  return NULL;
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
  return judge(
      a, DOUBTFUL,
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

uint64_t ctx_period_beginning(const struct ctx_profile *profile) {
  return ctx_hash(hash_of(profile, "process"), hash_of(profile, "counted_from"));
}

static const char *compare_period(struct ctx_agreement *a, const struct ctx_profile *profile,
                                  size_t input) {
  if (!*ctx_profile_property(profile, "process") || !*ctx_profile_property(profile, "counted_from"))
    return NULL;
  return ctx_agreement_check_period(
      a, (struct ctx_period){ctx_period_beginning(profile), hash_of(profile, "counted_to"), input});
}

const char *ctx_agreement_check(struct ctx_agreement *a, struct ctx_arena *scratch,
                                const struct ctx_profile *profile, size_t input) {
  const char *error = compare_sources(a, profile, input);
  for (unsigned i = BUILD + 1; i < CTX_TRAIT_COUNT && !error; i++)
    error = compare(a, i, traits[i].read(scratch, profile, traits[i].name), input);
  if (!error)
    error = compare_period(a, profile, input);
  /* Warnings come last, so that a refusal is the only line. One build may run under many names,
   * and another program or other source is of course another build. */
  const char *build = ctx_profile_property(profile, traits[BUILD].name);
  if (error || a->expects_many_programs ||
      (a->traits[BUILD].value && !strcmp(build, a->traits[BUILD].value)))
    return error;
  compare(a, PROGRAM, program(scratch, profile, NULL), input);
  if (!a->traits[PROGRAM].has_warned && !a->has_warned_of_source)
    compare(a, BUILD, build, input);
  return NULL;
}

void ctx_agreement_record(const struct ctx_agreement *a, struct ctx_builder *sum) {
  for (unsigned i = 0; i < CTX_TRAIT_COUNT; i++)
    if (traits[i].harm == FATAL && a->traits[i].value &&
        !*ctx_profile_property(&sum->profile, traits[i].name))
      ctx_builder_property(sum, traits[i].name, a->traits[i].value);
}
