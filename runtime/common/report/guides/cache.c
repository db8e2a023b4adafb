#include "common/model/cache.h"
#include "common/report/guides.h"

#include <string.h>

/* A stalled cycle against a repeated load's byte; and the part of a cold miss that can be saved. */
#define CYCLE_WEIGHT 2.0
#define COLD_FACTOR 0.25

/* An outer level has the say if this share of L1's misses reach it. */
#define DEEP_SHARE 0.25

static const char *const class_names[] = {
#define CLASS_NAME(constant, name, help) name,
    CTX_EACH_MISS(CLASS_NAME)};

static uint64_t at_level(const struct ctx_evidence *e, unsigned level, const char *name) {
  char metric[32];
  ctx_format(metric, sizeof metric, "l%u_%s", level, name);
  return ctx_evidence_value(e, metric);
}

/* A miss costs the same however often its site hits, so the site's share is taken out again. */
static double weigh(const struct ctx_evidence *e) {
  double misses = (double)ctx_evidence_value(e, "l1_misses");
  if (!misses || !(e->share > 0))
    return 0;
  double avoidable = 1 - (1 - COLD_FACTOR) * (double)ctx_evidence_value(e, "l1_cold") / misses;
  return CYCLE_WEIGHT * avoidable * (double)ctx_evidence_value(e, "cycles") / misses / e->share;
}

static enum ctx_miss_class main_class(const struct ctx_evidence *e, unsigned level) {
  enum ctx_miss_class best = 0;
  for (enum ctx_miss_class each = 1; each < CTX_MISS_CLASSES; each++)
    if (at_level(e, level, class_names[each]) >= at_level(e, level, class_names[best]))
      best = each;
  return best;
}

/* The object that the row's earlier access misses on most, or 0. That takes a pass over all rows,
 * so a row with less than a thousandth of the misses does without. */
static uint32_t earlier_object(const struct ctx_evidence *e) {
  const struct ctx_selection *s = e->selection;
  if (!e->row->object || e->values[s->rank] < s->totals[s->rank] / 1000)
    return 0;
  uint32_t object = 0;
  uint64_t most = 0;
  for (uint32_t i = 0; i < s->analysis->row_count; i++)
    if (s->analysis->rows[i].context == e->row->earlier) {
      uint64_t misses = s->analysis->values[(size_t)i * s->analysis->metric_count + s->rank];
      if (misses >= most)
        most = misses, object = s->analysis->rows[i].object;
    }
  return object;
}

static const char *named(const struct ctx_evidence *e, const char *otherwise) {
  return ctx_object_phrase(e->tree, e->row->object, otherwise);
}

static const char *advise_on_false_sharing(const struct ctx_evidence *e) {
  uint32_t other = earlier_object(e);
  if (other && other != e->row->object)
    return ctx_arena_format(e->arena,
                            "False sharing: %s shares a cache line with %s, which another thread "
                            "writes. Separate them: align each to a line of its own.",
                            named(e, "this data"), ctx_object_phrase(e->tree, other, "other data"));
  return ctx_arena_format(e->arena,
                          "False sharing: threads use different parts of one cache line of %s. "
                          "Separate them: pad each thread's part to a whole line, or work in a "
                          "local variable and store it once.",
                          named(e, "this data"));
}

static const char *advise_on_conflict(const struct ctx_evidence *e, unsigned level) {
  uint32_t other = earlier_object(e);
  const struct ctx_profile_object *o = &e->profile->objects[other];
  if (other && (o->name != e->object->name || o->allocated != e->object->allocated))
    return ctx_arena_format(e->arena,
                            "L%u has room, but %s and %s conflict in the same sets. Pad one of "
                            "them, or its rows, by a cache line.",
                            level, named(e, "this data"),
                            ctx_object_phrase(e->tree, other, "other data"));
  return ctx_arena_format(e->arena,
                          "L%u has room, but the lines of %s conflict in a few sets, as they do "
                          "when rows or arrays lie a power of two apart. Pad each by a cache line.",
                          level, named(e, "this data"));
}

/* Null if most of each line is used. */
static const char *advise_on_layout(const struct ctx_evidence *e) {
  uint64_t fetched = at_level(e, 1, "fetched_bytes"), unused = at_level(e, 1, "unused_bytes");
  if (unused <= fetched / 2)
    return NULL;
  unsigned percent = (unsigned)(100 * (double)unused / (double)fetched);
  if (e->object->field)
    return ctx_arena_format(e->arena,
                            "%u%% of each line that is fetched for %s goes unused. Split the "
                            "struct, or reorder it so that the fields used here lie together.",
                            percent, named(e, ""));
  return ctx_arena_format(
      e->arena,
      "%u%% of each line that is fetched for %s goes unused. If the inner loop "
      "crosses rows, interchange the loops. If these are records, split off the "
      "fields that are used. If the order is scattered, sort the work by address.",
      percent, named(e, "this access"));
}

/* Each cure needs its class of miss to be the row's commonest; and a new order needs a loop. */
static const char *advise(const struct ctx_evidence *e) {
  uint64_t misses = at_level(e, 1, "misses");
  if (!misses)
    return NULL;
  unsigned level = 1;
  enum ctx_miss_class why = main_class(e, level);
  while (why == CTX_MISS_CAPACITY &&
         (double)at_level(e, level + 1, "misses") >= DEEP_SHARE * (double)misses &&
         main_class(e, level + 1) != CTX_MISS_COLD)
    why = main_class(e, ++level);

  switch (why) {
  case CTX_MISS_FALSE_SHARING:
    return advise_on_false_sharing(e);
  case CTX_MISS_TRUE_SHARING:
    return ctx_arena_format(e->arena,
                            "True sharing: another thread writes %s. Give each thread its own copy "
                            "and combine them at the end, or hand data over less often.",
                            named(e, "these bytes"));
  case CTX_MISS_CONFLICT:
    return advise_on_conflict(e, level);
  case CTX_MISS_PREFETCH_EVICTED:
    return ctx_arena_format(e->arena,
                            "Prefetched lines push %s out of L%u. Prefetch less, or less far "
                            "ahead; for the stride prefetcher, make the runs of one stride longer.",
                            named(e, "this data"), level);
  default:
    break;
  }
  if (!e->loop && !*e->later.callee)
    return NULL;
  const char *layout = advise_on_layout(e);
  if (layout)
    return layout;
  if (why == CTX_MISS_COLD)
    return ctx_arena_format(e->arena,
                            "These are first uses of %s, which no order avoids. Make the data "
                            "smaller, or use one buffer again.",
                            named(e, "this memory"));
  return ctx_arena_format(e->arena,
                          "More than L%u holds is touched before %s is used again. Block the loop "
                          "so that each piece fits, or fuse the passes over it.",
                          level, named(e, "this data"));
}

const struct ctx_guide ctx_cache_guide = {
    .analysis = "cache",
    .words = {{"l1_misses", "L1 misses", "took the line away", "misses", "line taken in",
               "missed in", "taken and missed"}},
    .weigh = weigh,
    .advise = advise,
};
