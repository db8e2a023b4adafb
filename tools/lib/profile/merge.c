#include "lib/profile/merge.h"

#include "common/profile/format.h"
#include "common/support/escape.h"

#include <string.h>

struct merge {
  struct ctx_builder *builder;
  const struct ctx_profile *from;
  struct ctx_merged to;
};

static uint32_t add_counts(uint32_t a, uint32_t b) { return a + b < a ? UINT32_MAX : a + b; }

/* Only those in use are copied, or each process's own facts would pile up in the sum. */
static uint32_t string_of(const struct merge *m, uint32_t string) {
  if (!m->to.strings[string])
    m->to.strings[string] = ctx_builder_string(m->builder, m->from->strings[string]);
  return m->to.strings[string];
}

static bool has_property(const struct merge *m, struct ctx_profile_property property) {
  const char **strings = m->builder->profile.strings;
  return !strcmp(ctx_profile_property(m->from, strings[property.name]), strings[property.value]);
}

static void copy_run(const struct merge *m) {
  const struct ctx_profile *from = m->from;
  m->builder->profile.processes = from->processes;
  m->builder->profile.threads = from->threads;
  m->builder->profile.sample = from->sample;
  for (uint32_t i = 0; i < from->argument_count; i++)
    ctx_builder_argument(m->builder, from->strings[from->arguments[i]]);
  for (uint32_t i = 0; i < from->property_count; i++)
    ctx_builder_property(m->builder, from->strings[from->properties[i].name],
                         from->strings[from->properties[i].value]);
}

static void add_run(const struct merge *m) {
  struct ctx_profile *sum = &m->builder->profile;
  sum->processes = add_counts(sum->processes, m->from->processes);
  sum->threads = add_counts(sum->threads, m->from->threads);
  /* Counts are scaled already; the sum is as rough as its worst. */
  if (m->from->sample > sum->sample)
    sum->sample = m->from->sample;
  /* A sum has these if any of its parts has. */
  static const char *const caveats[] = {CTX_PARTIAL_RUN, CTX_SAMPLED_PAIRS};
  bool has[sizeof caveats / sizeof *caveats];
  for (size_t i = 0; i < sizeof caveats / sizeof *caveats; i++)
    has[i] = *ctx_profile_property(sum, caveats[i]) || *ctx_profile_property(m->from, caveats[i]);
  uint32_t kept = 0;
  for (uint32_t i = 0; i < sum->property_count; i++)
    if (has_property(m, sum->properties[i]))
      sum->properties[kept++] = sum->properties[i];
  sum->property_count = kept;
  for (size_t i = 0; i < sizeof caveats / sizeof *caveats; i++)
    if (has[i] && !*ctx_profile_property(sum, caveats[i]))
      ctx_builder_property(m->builder, caveats[i], "1");
}

static void add_contexts(const struct merge *m) {
  const struct ctx_profile *from = m->from;
  for (uint32_t i = 1; i < from->context_count; i++) {
    struct ctx_profile_context c = from->contexts[i];
    c.parent = m->to.contexts[c.parent];
    c.function = m->to.functions[c.function];
    c.file = string_of(m, c.file);
    c.loop = c.loop < i ? m->to.contexts[c.loop] : 0;
    c.note = string_of(m, c.note);
    m->to.contexts[i] = ctx_builder_context(m->builder, c);
  }
  for (uint32_t i = 1; i < from->context_count; i++) { /* A site may come before its loop. */
    struct ctx_profile_context *c = &m->builder->profile.contexts[m->to.contexts[i]];
    if (!c->loop && !(c->flags & CTXSAN_CONTEXT_LOOP))
      c->loop = m->to.contexts[from->contexts[i].loop];
  }
}

static void add_tables(const struct merge *m) {
  const struct ctx_profile *from = m->from;
  for (uint32_t i = 1; i < from->function_count; i++) {
    struct ctx_profile_function f = from->functions[i];
    f.name = string_of(m, f.name);
    f.file = string_of(m, f.file);
    f.module = string_of(m, f.module);
    m->to.functions[i] = ctx_builder_function(m->builder, f);
  }
  add_contexts(m);
  for (uint32_t i = 1; i < from->object_count; i++) {
    struct ctx_profile_object o = from->objects[i];
    o.name = string_of(m, o.name);
    o.field = string_of(m, o.field);
    o.type = string_of(m, o.type);
    o.allocated = m->to.contexts[o.allocated];
    m->to.objects[i] = ctx_builder_object(m->builder, o);
  }
  for (uint32_t i = 0; i < from->loss_count; i++)
    ctx_builder_loss(m->builder, from->strings[from->losses[i].name],
                     from->strings[from->losses[i].advice], from->losses[i].count);
  for (uint32_t i = 0; i < from->blind_spot_count; i++)
    ctx_builder_blind_spot(m->builder, from->strings[from->blind_spots[i].name],
                           from->blind_spots[i].calls);
  for (uint32_t i = 0; i < from->tally_count; i++) {
    struct ctx_profile_tally tally = from->tallies[i];
    tally.analysis = string_of(m, tally.analysis);
    tally.context = m->to.contexts[tally.context];
    ctx_builder_tally(m->builder, tally);
  }
  for (uint32_t i = 0; i < from->advice_count; i++) {
    struct ctx_profile_advice advice = from->advice[i];
    advice.analysis = string_of(m, advice.analysis);
    advice.context = m->to.contexts[advice.context];
    advice.earlier = m->to.contexts[advice.earlier];
    advice.object = m->to.objects[advice.object];
    advice.scope = m->to.contexts[advice.scope];
    advice.text = string_of(m, advice.text);
    advice.cautious_text = string_of(m, advice.cautious_text);
    ctx_builder_advice(m->builder, advice);
  }
  for (uint32_t i = 0; i < from->source_count; i++) {
    struct ctx_profile_source source = from->sources[i];
    source.file = string_of(m, source.file);
    ctx_builder_source(m->builder, source);
  }
}

static bool add_sets(const struct merge *m) {
  const struct ctx_profile *from = m->from;
  struct ctx_profile *sum = &m->builder->profile;
  uint32_t first = sum->range_count;
  for (uint32_t i = 1; i < from->set_count; i++)
    if (from->sets[i].range_count)
      m->to.sets[i] = ctx_builder_set(m->builder, from->ranges + from->sets[i].first_range,
                                      from->sets[i].range_count);
  uint64_t lowest = UINT64_MAX, base = m->builder->addresses_taken;
  for (uint32_t i = first; i < sum->range_count; i++)
    lowest = sum->ranges[i].begin < lowest ? sum->ranges[i].begin : lowest;
  for (uint32_t i = first; i < sum->range_count; i++) {
    struct ctx_profile_range *range = &sum->ranges[i];
    if (__builtin_add_overflow(range->end - lowest, base, &range->end))
      return false;
    range->begin = range->begin - lowest + base;
    if (range->end > m->builder->addresses_taken)
      m->builder->addresses_taken = range->end;
  }
  return true;
}

static uint32_t find_or_add_analysis(const struct merge *m, const struct ctx_profile_analysis *a) {
  for (uint32_t i = 0; i < m->builder->profile.analysis_count; i++)
    if (m->builder->profile.analyses[i].name == string_of(m, a->name))
      return i;
  uint32_t added = ctx_builder_analysis(m->builder, m->from->strings[a->name],
                                        m->from->strings[a->help], a->flags);
  for (unsigned i = 0; i < CTX_ADVISOR_WORDS; i++)
    m->builder->profile.analyses[added].words[i] = string_of(m, a->words[i]);
  for (uint32_t i = 0; i < a->metric_count; i++) {
    struct ctx_profile_metric metric = a->metrics[i];
    metric.name = string_of(m, metric.name);
    metric.unit = string_of(m, metric.unit);
    metric.help = string_of(m, metric.help);
    ctx_builder_metric(m->builder, added, metric);
  }
  return added;
}

static bool has_other_metrics(const struct ctx_profile *sum, const struct ctx_profile *from,
                              const struct ctx_profile_analysis *a) {
  const struct ctx_profile_analysis *known =
      ctx_profile_analysis_named(sum, from->strings[a->name]);
  if (!known)
    return false;
  if (a->metric_count != known->metric_count)
    return true;
  for (uint32_t i = 0; i < known->metric_count; i++)
    if (strcmp(from->strings[a->metrics[i].name], sum->strings[known->metrics[i].name]) ||
        a->metrics[i].combine != known->metrics[i].combine)
      return true;
  return false;
}

/* A profile may list one name twice, so it is also compared with itself. */
static const char *check_metrics(const struct ctx_builder *builder,
                                 const struct ctx_profile *from) {
  for (const struct ctx_profile_analysis *a = from->analyses;
       a < from->analyses + from->analysis_count; a++)
    if (has_other_metrics(&builder->profile, from, a) || has_other_metrics(from, from, a))
      return ctx_arena_format(builder->arena,
                              "Its %s analysis has other metrics than the profiles before it",
                              ctx_printable(builder->arena, from->strings[a->name]));
  return NULL;
}

static void add_analysis(const struct merge *m, uint32_t index) {
  const struct ctx_profile_analysis *a = &m->from->analyses[index];
  uint32_t analysis = m->to.analyses[index] = find_or_add_analysis(m, a);
  struct ctx_profile_analysis *sum = &m->builder->profile.analyses[analysis];
  if (!(a->flags & CTX_ANALYSIS_QUIET))
    sum->flags &= ~(uint32_t)CTX_ANALYSIS_QUIET;
  uint64_t values[CTX_FILE_MAX_KINDS];
  for (uint32_t i = 0; i < a->row_count; i++) {
    struct ctx_profile_row row = a->rows[i];
    row.context = m->to.contexts[row.context];
    row.earlier = m->to.contexts[row.earlier];
    row.object = m->to.objects[row.object];
    row.scope = m->to.contexts[row.scope];
    for (uint32_t j = 0; j < a->metric_count; j++) {
      uint64_t value = a->values[(size_t)i * a->metric_count + j];
      values[j] = a->metrics[j].combine == CTXSAN_UNION ? m->to.sets[value] : value;
    }
    ctx_builder_row(m->builder, analysis, row, values);
  }
}

/* One array serves every merge, so that memory does not grow with their number. */
static void clear_map(struct ctx_arena *arena, struct ctx_merged *to, const struct ctx_profile *p) {
  size_t size = (size_t)p->string_count + p->function_count + p->context_count + p->object_count +
                p->set_count + p->analysis_count;
  if (size > to->capacity) {
    ctx_arena_release(arena, to->strings, to->capacity, sizeof *to->strings);
    to->capacity = 2 * size;
    to->strings = CTX_NEW(arena, uint32_t, to->capacity);
  }
  memset(to->strings, 0, size * sizeof *to->strings);
  to->functions = to->strings + p->string_count;
  to->contexts = to->functions + p->function_count;
  to->objects = to->contexts + p->context_count;
  to->sets = to->objects + p->object_count;
  to->analyses = to->sets + p->set_count;
}

const char *ctx_builder_merge(struct ctx_builder *builder, const struct ctx_profile *profile,
                              bool first) {
  const char *error = check_metrics(builder, profile);
  if (error)
    return error;
  clear_map(builder->arena, &builder->merged, profile);
  struct merge m = {builder, profile, builder->merged};
  add_tables(&m);
  if (!add_sets(&m))
    return "Its addresses and those of the profiles before it do not fit in 64 bits";
  if (first)
    copy_run(&m);
  else
    add_run(&m);
  for (uint32_t i = 0; i < profile->analysis_count; i++)
    add_analysis(&m, i);
  return NULL;
}
