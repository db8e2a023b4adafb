#include "common/profile/builder.h"

#include "common/profile/metric.h"
#include "common/support/sort.h"
#include "ctxsan/fingerprints.h"

#include <string.h>

void ctx_builder_init(struct ctx_builder *builder, struct ctx_arena *arena) {
  *builder =
      (struct ctx_builder){.profile = {.processes = 1, .threads = 1, .sample = 1}, .arena = arena};
  struct ctx_profile *p = &builder->profile;
  *CTX_PUSH(arena, p->strings, p->string_count) = "";
  (void)CTX_PUSH(arena, p->functions, p->function_count);
  (void)CTX_PUSH(arena, p->contexts, p->context_count);
  (void)CTX_PUSH(arena, p->objects, p->object_count);
  (void)CTX_PUSH(arena, p->sets, p->set_count);
}

static uint64_t tally_kind(const struct ctx_profile_tally *tally) {
  return ctx_pair(tally->operand, tally->lane << 8 | tally->size);
}

static int tally_order(const void *a, const void *b, void *unused) {
  (void)unused;
  const struct ctx_profile_tally *x = a, *y = b;
  int order = CTX_ORDER(ctx_tally_place(x), ctx_tally_place(y));
  if (!order)
    order = CTX_ORDER(tally_kind(x), tally_kind(y));
  return order ? order : CTX_ORDER(x->bits, y->bits);
}

void ctx_builder_sort_tallies(struct ctx_builder *builder) {
  ctx_index_free(builder->arena, &builder->tallies);
  ctx_sort(builder->profile.tallies, builder->profile.tally_count, sizeof *builder->profile.tallies,
           tally_order, NULL);
}

struct ctx_profile *ctx_builder_finish(struct ctx_builder *builder) {
  ctx_builder_sort_tallies(builder);
  ctx_index_free(builder->arena, &builder->strings);
  ctx_index_free(builder->arena, &builder->functions);
  ctx_index_free(builder->arena, &builder->contexts);
  ctx_index_free(builder->arena, &builder->objects);
  for (uint32_t i = 0; i < builder->profile.analysis_count; i++)
    ctx_index_free(builder->arena, &builder->rows[i]);
  return &builder->profile;
}

struct substring {
  const char *text;
  size_t length;
};

static bool string_matches(const void *table, uint32_t id, const void *key) {
  const char *string = ((const char *const *)table)[id];
  const struct substring *wanted = key;
  return !strncmp(string, wanted->text, wanted->length) && !string[wanted->length];
}

uint32_t ctx_builder_substring(struct ctx_builder *builder, const char *text, size_t length) {
  const char *nul = length ? memchr(text, '\0', length) : NULL;
  struct substring key = {text, nul ? (size_t)(nul - text) : length};
  if (!key.length)
    return 0;
  struct ctx_profile *p = &builder->profile;
  uint32_t id =
      ctx_index_intern(builder->arena, &builder->strings, ctx_hash_bytes(text, key.length),
                       string_matches, p->strings, &key, p->string_count);
  if (id == p->string_count) {
    const char *copy = ctx_arena_string(builder->arena, text, key.length);
    *CTX_PUSH(builder->arena, p->strings, p->string_count) = copy;
  }
  return id;
}

uint32_t ctx_builder_string(struct ctx_builder *builder, const char *text) {
  return text ? ctx_builder_substring(builder, text, strlen(text)) : 0;
}

static bool function_matches(const void *table, uint32_t id, const void *key) {
  const struct ctx_profile_function *a = (const struct ctx_profile_function *)table + id, *b = key;
  return a->name == b->name && a->file == b->file && a->line == b->line;
}

uint32_t ctx_builder_function(struct ctx_builder *builder, struct ctx_profile_function function) {
  struct ctx_profile *p = &builder->profile;
  uint64_t hash = ctx_hash(ctx_hash(0, ctx_pair(function.name, function.file)), function.line);
  uint32_t id = ctx_index_intern(builder->arena, &builder->functions, hash, function_matches,
                                 p->functions, &function, p->function_count);
  if (id == p->function_count)
    *CTX_PUSH(builder->arena, p->functions, p->function_count) = function;
  p->functions[id].flags |= function.flags;
  return id;
}

static bool context_matches(const void *table, uint32_t id, const void *key) {
  const struct ctx_profile_context *a = (const struct ctx_profile_context *)table + id, *b = key;
  return a->parent == b->parent && a->function == b->function && a->file == b->file &&
         a->line == b->line && a->column == b->column &&
         !((a->flags ^ b->flags) & CTXSAN_CONTEXT_LOOP);
}

uint32_t ctx_builder_context(struct ctx_builder *builder, struct ctx_profile_context context) {
  struct ctx_profile *p = &builder->profile;
  uint64_t hash = ctx_hash(ctx_hash(0, ctx_pair(context.parent, context.function)),
                           ctx_pair(context.line, context.column));
  uint32_t id = ctx_index_intern(builder->arena, &builder->contexts, hash, context_matches,
                                 p->contexts, &context, p->context_count);
  if (id == p->context_count) {
    *CTX_PUSH(builder->arena, p->contexts, p->context_count) = context;
    return id;
  }
  struct ctx_profile_context *known = &p->contexts[id];
  known->instructions = ctx_add(known->instructions, context.instructions);
  known->access_time = ctx_add(known->access_time, context.access_time);
  /* Copies of a site may lie in different loops, as after peeling: the inner one wins. Loops from
   * one macro share a place, and must not end up inside themselves. */
  bool inner = !known->loop || p->contexts[context.loop].loop == known->loop;
  if (inner && (!(known->flags & CTXSAN_CONTEXT_LOOP) || context.loop < id) &&
      known->loop != context.loop) {
    known->loop = context.loop;
    known->flags &= ~CTXSAN_CONTEXT_INVARIANT;
  }
  /* An address is invariant only with respect to its own copy's loop. */
  known->flags |= context.flags & ~(known->loop == context.loop ? 0 : CTXSAN_CONTEXT_INVARIANT);
  if (!known->note)
    known->note = context.note;
  return id;
}

static bool object_matches(const void *table, uint32_t id, const void *key) {
  return !memcmp((const struct ctx_profile_object *)table + id, key,
                 sizeof(struct ctx_profile_object));
}

uint32_t ctx_builder_object(struct ctx_builder *builder, struct ctx_profile_object object) {
  struct ctx_profile *p = &builder->profile;
  if (object.kind == CTXSAN_OBJECT_NONE)
    return 0;
  uint32_t id =
      ctx_index_intern(builder->arena, &builder->objects, ctx_hash_bytes(&object, sizeof object),
                       object_matches, p->objects, &object, p->object_count);
  if (id == p->object_count)
    *CTX_PUSH(builder->arena, p->objects, p->object_count) = object;
  return id;
}

uint32_t ctx_builder_set(struct ctx_builder *builder, const struct ctx_profile_range *ranges,
                         uint32_t count) {
  struct ctx_profile *p = &builder->profile;
  if (!count)
    return 0;
  *CTX_PUSH(builder->arena, p->sets, p->set_count) =
      (struct ctx_profile_set){p->range_count, count};
  for (uint32_t i = 0; i < count; i++)
    *CTX_PUSH(builder->arena, p->ranges, p->range_count) = ranges[i];
  return p->set_count - 1;
}

uint32_t ctx_builder_analysis(struct ctx_builder *builder, const char *name, const char *help,
                              uint32_t flags) {
  struct ctx_profile *p = &builder->profile;
  struct ctx_profile_analysis analysis = {.name = ctx_builder_string(builder, name),
                                          .help = ctx_builder_string(builder, help),
                                          .flags = flags};
  builder->rows =
      ctx_arena_grow(builder->arena, builder->rows, p->analysis_count, sizeof *builder->rows);
  *CTX_PUSH(builder->arena, p->analyses, p->analysis_count) = analysis;
  return p->analysis_count - 1;
}

uint32_t ctx_builder_metric(struct ctx_builder *builder, uint32_t analysis,
                            struct ctx_profile_metric metric) {
  struct ctx_profile_analysis *a = &builder->profile.analyses[analysis];
  *CTX_PUSH(builder->arena, a->metrics, a->metric_count) = metric;
  return a->metric_count - 1;
}

static bool row_matches(const void *table, uint32_t id, const void *key) {
  return !memcmp((const struct ctx_profile_row *)table + id - 1, key,
                 sizeof(struct ctx_profile_row));
}

static uint64_t *append_row(struct ctx_builder *builder, struct ctx_profile_analysis *a,
                            struct ctx_profile_row row) {
  a->values =
      ctx_arena_grow(builder->arena, a->values, a->row_count, a->metric_count * sizeof *a->values);
  *CTX_PUSH(builder->arena, a->rows, a->row_count) = row;
  return a->values + (size_t)(a->row_count - 1) * a->metric_count;
}

static uint64_t *values_of(struct ctx_builder *builder, uint32_t analysis,
                           struct ctx_profile_row row) {
  struct ctx_profile_analysis *a = &builder->profile.analyses[analysis];
  uint64_t hash = ctx_hash(0, ctx_pair(row.context, row.earlier));
  hash = ctx_hash(ctx_hash(hash, ctx_pair(row.thread, row.object)), row.scope);
  uint32_t id = ctx_index_intern(builder->arena, &builder->rows[analysis], hash, row_matches,
                                 a->rows, &row, a->row_count + 1);
  return id > a->row_count ? append_row(builder, a, row)
                           : a->values + (size_t)(id - 1) * a->metric_count;
}

void ctx_builder_row(struct ctx_builder *builder, uint32_t analysis, struct ctx_profile_row row,
                     const uint64_t *values) {
  struct ctx_profile_analysis *a = &builder->profile.analyses[analysis];
  uint64_t *known = values_of(builder, analysis, row);
  /* A second set for a key goes in a row of its own. Uniting them here would take quadratic space,
   * and views must unite sets anyway. */
  for (uint32_t i = 0; i < a->metric_count; i++)
    if (a->metrics[i].combine == CTXSAN_UNION && known[i] && values[i])
      known = append_row(builder, a, row);
  for (uint32_t i = 0; i < a->metric_count; i++)
    known[i] = ctx_combine(&a->metrics[i], known[i], values[i]);
}

void ctx_builder_count(struct ctx_builder *builder, uint32_t analysis, struct ctx_profile_row row,
                       uint32_t metric, uint64_t value) {
  uint64_t *known = values_of(builder, analysis, row) + metric;
  *known = ctx_combine(&builder->profile.analyses[analysis].metrics[metric], *known, value);
}

void ctx_builder_loss(struct ctx_builder *builder, const char *name, const char *advice,
                      uint64_t count) {
  struct ctx_profile *p = &builder->profile;
  if (!count)
    return;
  struct ctx_profile_loss loss = {ctx_builder_string(builder, name),
                                  ctx_builder_string(builder, advice), 0};
  uint32_t i = 0;
  while (i < p->loss_count && p->losses[i].name != loss.name)
    i++;
  if (i == p->loss_count)
    *CTX_PUSH(builder->arena, p->losses, p->loss_count) = loss;
  p->losses[i].count = ctx_add(p->losses[i].count, count);
}

void ctx_builder_blind_spot(struct ctx_builder *builder, const char *name, uint64_t calls) {
  struct ctx_profile *p = &builder->profile;
  if (!calls)
    return;
  uint32_t string = ctx_builder_string(builder, name);
  uint64_t *position = ctx_map_at(builder->arena, &builder->blind_spots, string);
  if (!*position) {
    CTX_PUSH(builder->arena, p->blind_spots, p->blind_spot_count)->name = string;
    *position = p->blind_spot_count;
  }
  p->blind_spots[*position - 1].calls = ctx_add(p->blind_spots[*position - 1].calls, calls);
}

void ctx_builder_source(struct ctx_builder *builder, struct ctx_profile_source source) {
  struct ctx_profile *p = &builder->profile;
  if (!source.fingerprint)
    return;
  uint64_t *position =
      ctx_map_at(builder->arena, &builder->sources, ctx_pair(source.file, source.line));
  if (!*position) {
    *CTX_PUSH(builder->arena, p->sources, p->source_count) = source;
    *position = p->source_count;
  }
  if (p->sources[*position - 1].fingerprint != source.fingerprint)
    p->sources[*position - 1].fingerprint = CTXSAN_FINGERPRINT_MIXED;
}

static bool tally_matches(const void *table, uint32_t id, const void *key) {
  return !tally_order((const struct ctx_profile_tally *)table + id - 1, key, NULL);
}

void ctx_builder_advice(struct ctx_builder *builder, struct ctx_profile_advice advice) {
  struct ctx_profile *p = &builder->profile;
  uint64_t *id = ctx_map_at(builder->arena, &builder->advice, ctx_advice_hash(&advice));
  if (!*id) {
    *CTX_PUSH(builder->arena, p->advice, p->advice_count) = advice;
    *id = p->advice_count;
    return;
  }
  struct ctx_profile_advice *sum = &p->advice[*id - 1], known = *sum;
  *sum = advice.waste > known.waste ? advice : known;
  sum->waste = ctx_add(known.waste, advice.waste);
  sum->gain = ctx_add(known.gain, advice.gain);
}

void ctx_builder_tally(struct ctx_builder *builder, struct ctx_profile_tally tally) {
  struct ctx_profile *p = &builder->profile;
  if (!tally.weight)
    return;
  uint64_t hash =
      ctx_hash(ctx_hash(ctx_hash(0, ctx_tally_place(&tally)), tally.operand), tally.bits);
  uint32_t id = ctx_index_intern(builder->arena, &builder->tallies, hash, tally_matches, p->tallies,
                                 &tally, p->tally_count + 1);
  if (id > p->tally_count)
    *CTX_PUSH(builder->arena, p->tallies, p->tally_count) = tally;
  else
    p->tallies[id - 1].weight = ctx_add(p->tallies[id - 1].weight, tally.weight);
}

void ctx_builder_property(struct ctx_builder *builder, const char *name, const char *value) {
  struct ctx_profile *p = &builder->profile;
  struct ctx_profile_property property = {ctx_builder_string(builder, name),
                                          ctx_builder_string(builder, value)};
  *CTX_PUSH(builder->arena, p->properties, p->property_count) = property;
}

void ctx_builder_argument(struct ctx_builder *builder, const char *argument) {
  struct ctx_profile *p = &builder->profile;
  uint32_t string = ctx_builder_string(builder, argument);
  *CTX_PUSH(builder->arena, p->arguments, p->argument_count) = string;
}
