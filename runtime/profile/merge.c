#include "profile/merge.h"

#include "support/escape.h"

/* Where each entry of the incoming profile is in the sum. */
struct merge {
  struct ctx_builder *builder;
  const struct ctx_profile *from;
  uint32_t *strings, *functions, *contexts, *objects, *sets;
};

static uint32_t add_counts(uint32_t a, uint32_t b) { return a + b < a ? UINT32_MAX : a + b; }

static bool has_property(const struct merge *m, struct ctx_profile_property property) {
  for (uint32_t i = 0; i < m->from->property_count; i++)
    if (m->strings[m->from->properties[i].name] == property.name)
      return m->strings[m->from->properties[i].value] == property.value;
  return false;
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
  if (m->from->sample >
      sum->sample) /* Counts are scaled already; the sum is as rough as its worst. */
    sum->sample = m->from->sample;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < sum->property_count; i++)
    if (has_property(m, sum->properties[i]))
      sum->properties[kept++] = sum->properties[i];
  sum->property_count = kept;
}

static void add_contexts(const struct merge *m) {
  const struct ctx_profile *from = m->from;
  for (uint32_t i = 1; i < from->context_count; i++) {
    struct ctx_profile_context c = from->contexts[i];
    c.parent = m->contexts[c.parent];
    c.function = m->functions[c.function];
    c.file = m->strings[c.file];
    c.loop = c.loop < i ? m->contexts[c.loop] : 0;
    c.note = m->strings[c.note];
    m->contexts[i] = ctx_builder_context(m->builder, c);
  }
  for (uint32_t i = 1; i < from->context_count; i++) { /* A site may come before its loop. */
    struct ctx_profile_context *c = &m->builder->profile.contexts[m->contexts[i]];
    if (!c->loop && !(c->flags & CTX_CONTEXT_LOOP))
      c->loop = m->contexts[from->contexts[i].loop];
  }
}

static void add_tables(const struct merge *m) {
  const struct ctx_profile *from = m->from;
  for (uint32_t i = 1; i < from->string_count; i++)
    m->strings[i] = ctx_builder_string(m->builder, from->strings[i]);
  for (uint32_t i = 1; i < from->function_count; i++) {
    struct ctx_profile_function f = from->functions[i];
    f.name = m->strings[f.name];
    f.file = m->strings[f.file];
    f.module = m->strings[f.module];
    m->functions[i] = ctx_builder_function(m->builder, f);
  }
  add_contexts(m);
  for (uint32_t i = 1; i < from->object_count; i++) {
    struct ctx_profile_object o = from->objects[i];
    o.name = m->strings[o.name];
    o.field = m->strings[o.field];
    o.allocated = m->contexts[o.allocated];
    m->objects[i] = ctx_builder_object(m->builder, o);
  }
  for (uint32_t i = 1; i < from->set_count; i++)
    if (from->sets[i].range_count)
      m->sets[i] = ctx_builder_set(m->builder, from->ranges + from->sets[i].first_range,
                                   from->sets[i].range_count);
  for (uint32_t i = 0; i < from->loss_count; i++)
    ctx_builder_loss(m->builder, from->strings[from->losses[i].name],
                     from->strings[from->losses[i].advice], from->losses[i].count);
  for (uint32_t i = 0; i < from->blind_spot_count; i++)
    ctx_builder_blind_spot(m->builder, from->strings[from->blind_spots[i].name],
                           from->blind_spots[i].calls);
  for (uint32_t i = 0; i < from->source_count; i++) {
    struct ctx_profile_source source = from->sources[i];
    source.file = m->strings[source.file];
    ctx_builder_source(m->builder, source);
  }
}

static uint32_t find_or_add_analysis(const struct merge *m, const struct ctx_profile_analysis *a) {
  for (uint32_t i = 0; i < m->builder->profile.analysis_count; i++)
    if (m->builder->profile.analyses[i].name == m->strings[a->name])
      return i;
  uint32_t added = ctx_builder_analysis(m->builder, m->from->strings[a->name],
                                        m->from->strings[a->help], a->flags);
  for (uint32_t i = 0; i < a->metric_count; i++) {
    struct ctx_profile_metric metric = a->metrics[i];
    metric.name = m->strings[metric.name];
    metric.unit = m->strings[metric.unit];
    metric.help = m->strings[metric.help];
    ctx_builder_metric(m->builder, added, metric);
  }
  return added;
}

static bool same_metrics(const struct merge *m, const struct ctx_profile_analysis *incoming,
                         const struct ctx_profile_analysis *known) {
  if (incoming->metric_count != known->metric_count)
    return false;
  for (uint32_t i = 0; i < known->metric_count; i++)
    if (m->strings[incoming->metrics[i].name] != known->metrics[i].name ||
        incoming->metrics[i].combine != known->metrics[i].combine)
      return false;
  return true;
}

static const char *add_analysis(const struct merge *m, const struct ctx_profile_analysis *a) {
  struct ctx_arena *arena = m->builder->arena;
  uint32_t analysis = find_or_add_analysis(m, a);
  if (!same_metrics(m, a, &m->builder->profile.analyses[analysis]))
    return ctx_arena_format(arena, "Its %s analysis has other metrics than the profiles before it",
                            ctx_printable(arena, m->from->strings[a->name]));
  uint64_t *values = CTX_NEW(arena, uint64_t, a->metric_count);
  for (uint32_t i = 0; i < a->row_count; i++) {
    struct ctx_profile_row row = a->rows[i];
    row.context = m->contexts[row.context];
    row.earlier = m->contexts[row.earlier];
    row.object = m->objects[row.object];
    row.scope = m->contexts[row.scope];
    for (uint32_t j = 0; j < a->metric_count; j++) {
      uint64_t value = a->values[(size_t)i * a->metric_count + j];
      values[j] = a->metrics[j].combine == CTXSAN_UNION ? m->sets[value] : value;
    }
    ctx_builder_row(m->builder, analysis, row, values);
  }
  return NULL;
}

const char *ctx_builder_merge(struct ctx_builder *builder, const struct ctx_profile *profile,
                              bool first) {
  size_t size = (size_t)profile->string_count + profile->function_count + profile->context_count +
                profile->object_count + profile->set_count;
  struct merge m = {.builder = builder, .from = profile};
  m.strings = CTX_NEW(builder->arena, uint32_t, size);
  m.functions = m.strings + profile->string_count;
  m.contexts = m.functions + profile->function_count;
  m.objects = m.contexts + profile->context_count;
  m.sets = m.objects + profile->object_count;

  add_tables(&m);
  if (first)
    copy_run(&m);
  else
    add_run(&m);
  const char *error = NULL;
  for (uint32_t i = 0; i < profile->analysis_count && !error; i++)
    error = add_analysis(&m, &profile->analyses[i]);
  ctx_arena_release(builder->arena, m.strings, size, sizeof *m.strings);
  return error;
}
