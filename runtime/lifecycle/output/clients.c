#include "lifecycle/output/clients.h"

#include "common/report/advisors.h"
#include "core/base/options.h"
#include "core/clients/listeners.h"
#include "core/clients/rows.h"
#include "core/clients/sets.h"
#include "core/contexts/samples.h"
#include "lifecycle/options/choice.h"

#include <string.h>

static struct ctx_paths *current; /* During ctx_clients_collect. */

uint32_t ctxsan_profile_context(ctxsan_context context) {
  return current && context ? ctx_paths_site(current, context) : 0;
}

uint32_t ctxsan_profile_object(ctxsan_object object) {
  return current ? ctx_paths_object(current, object, 0) : 0;
}

/* For each client that runs, in the profile that is being made. */
static struct collector {
  const struct ctxsan_client *client;
  unsigned analysis, metric_count;
  uint32_t index;
  uint64_t *values;
} collectors[CTX_MOST_ANALYSES], *collectors_end;

#define EACH_COLLECTOR(c) for (struct collector *c = collectors; (c) < collectors_end; (c)++)

bool ctx_clients_describe(struct ctx_builder *builder) {
  bool any_counts = false;
  collectors_end = collectors;
  for (unsigned i = 0; i < ctx_analysis_count; i++) {
    if (!(ctx_clients.running >> i & 1))
      continue;
    const struct ctxsan_client *client = ctx_analyses[i].client;
    unsigned count = ctx_metric_count(client);
    *collectors_end++ =
        (struct collector){client, i, count, ctx_describe_analysis(builder, client->name, client),
                           CTX_NEW(builder->arena, uint64_t, count)};
    any_counts |= client->on_counts != NULL;
  }
  return any_counts;
}

/* Sets the collector's values to a row's, as a profile holds them. False if all are zero. */
static bool convert(struct ctx_builder *builder, const struct collector *c, const uint64_t *values,
                    double scale) {
  uint64_t any = 0;
  for (unsigned i = 0; i < c->metric_count; i++) {
    uint64_t value = CTX_LOAD(values[i]);
    enum ctxsan_combine combine = c->client->metrics[i].combine;
    any |= c->values[i] = combine == CTXSAN_SUM     ? ctx_scaled(value, scale)
                          : combine == CTXSAN_UNION ? ctx_set_collect(builder, value)
                          : combine == CTXSAN_RATIO ? 0
                                                    : value;
  }
  return any;
}

void ctx_clients_add_counts(struct ctx_builder *builder, struct ctx_profile_row row,
                            struct ctxsan_counts counts) {
  EACH_COLLECTOR(c) {
    if (!c->client->on_counts)
      continue;
    c->client->on_counts(&counts, memset(c->values, 0, c->metric_count * sizeof *c->values));
    if (convert(builder, c, c->values, 1))
      ctx_builder_row(builder, c->index, row, c->values);
  }
}

static uint32_t without_hidden_frames(const struct ctxsan_client *client, uint32_t context,
                                      ctxsan_context handle) {
  const struct ctx_profile_context *contexts = current->builder->profile.contexts;
  size_t hidden = client->hidden_frames && handle ? client->hidden_frames(handle) : 0;
  for (; hidden && contexts[context].parent; hidden--)
    context = contexts[context].parent;
  return context;
}

static bool is_sampled(const struct collector *c) {
  return !(ctx_clients.unsampled >> c->analysis & 1);
}

static void add_row(void *data, uint32_t thread, struct ctxsan_key key, const uint64_t *values) {
  const struct collector *c = data;
  if (!convert(current->builder, c, values, is_sampled(c) ? ctx_site_scale(key.context) : 1))
    return;
  struct ctx_profile_row row = ctx_paths_row(current, thread, key);
  row.context = without_hidden_frames(c->client, row.context, key.context);
  row.earlier = without_hidden_frames(c->client, row.earlier, key.earlier);
  ctx_builder_row(current->builder, c->index, row, c->values);
}

/* Whether it found more waste than chance would explain, or a little that was large. */
static bool has_found_something(const struct ctx_profile *p, const struct collector *c) {
  enum { MANY = 32, LARGE = 1 << 20 };
  const struct ctx_profile_analysis *a = &p->analyses[c->index];
  uint64_t total = 0;
  for (unsigned i = 0; i < c->metric_count; i++)
    if (!strcmp(c->client->metrics[i].name, "wasted"))
      for (size_t row = 0; row < a->row_count; row++) {
        const uint64_t *values = &a->values[row * a->metric_count];
        total += values[i];
        for (unsigned other = 0; values[i] && other < c->metric_count; other++)
          if (!c->client->metrics[other].is_base && values[other] >= LARGE)
            return true;
      }
  return total / (is_sampled(c) ? ctx_options.sample : 1) >= MANY;
}

void ctx_clients_collect(struct ctx_paths *paths) {
  struct ctx_profile *p = &paths->builder->profile;
  current = paths;
  EACH_COLLECTOR(c) {
    if (c->client->on_profile)
      c->client->on_profile(ctx_listener_if_idle(c->analysis));
    ctx_rows_visit(c->analysis, add_row, c);
    if (ctx_analyses[c->analysis].kind == CTXSAN_KIND_CAUSE)
      p->analyses[c->index].flags |=
          CTX_ANALYSIS_INCIDENTAL |
          (ctx_was_named(c->analysis) || has_found_something(p, c) ? 0 : CTX_ANALYSIS_QUIET);
  }
  current = NULL;
}

void ctx_clients_record_advice(struct ctx_builder *builder) {
  EACH_COLLECTOR(c) {
    if (c->client->advisor)
      ctx_record_advice(builder, c->index, c->client->advisor);
  }
}
