#include "ctxsan/advice.h"
#include "common/model/cache.h"
#include "common/support/out.h"

/* The part of a miss that the core cannot hide; and of a cold one, what can be saved. */
#define EXPOSED_FACTOR 0.5
#define COLD_FACTOR 0.25

/* An outer level has the say if this share of L1's misses reach it. */
#define DEEP_SHARE 0.25

static const char *const class_names[] = {
#define CLASS_NAME(constant, name, help) name,
    CTX_EACH_MISS(CLASS_NAME)};

static uint64_t at_level(const struct ctxsan_evidence *e, unsigned level, const char *name) {
  char metric[32];
  ctx_format(metric, sizeof metric, "l%u_%s", level, name);
  return ctxsan_count(e, metric);
}

/* A miss costs the same however often its site hits. */
static double gain(const struct ctxsan_evidence *e) {
  double misses = (double)ctxsan_count(e, "l1_misses");
  if (!misses)
    return 0;
  double avoidable = 1 - (1 - COLD_FACTOR) * (double)ctxsan_count(e, "l1_cold") / misses;
  return avoidable * ctxsan_stall(e, "cycles", EXPOSED_FACTOR);
}

static enum ctx_miss_class main_class(const struct ctxsan_evidence *e, unsigned level) {
  enum ctx_miss_class best = 0;
  for (enum ctx_miss_class each = 1; each < CTX_MISS_CLASSES; each++)
    if (at_level(e, level, class_names[each]) >= at_level(e, level, class_names[best]))
      best = each;
  return best;
}

static const char *advise_on_false_sharing(const struct ctxsan_evidence *e) {
  uint32_t other = ctxsan_earlier_object(e);
  if (other && other != e->row.object)
    return ctxsan_say(e,
                      "False sharing: %s shares a cache line with %s, which another thread "
                      "writes. Separate them: align each to a line of its own.",
                      ctxsan_its_object(e, "this data"),
                      ctxsan_object_name(e, other, "other data"));
  return ctxsan_say(e,
                    "False sharing: threads use different parts of one cache line of %s. "
                    "Separate them: pad each thread's part to a whole line, or work in a "
                    "local variable and store it once.",
                    ctxsan_its_object(e, "this data"));
}

static const char *advise_on_conflict(const struct ctxsan_evidence *e, unsigned level) {
  uint32_t other = ctxsan_earlier_object(e);
  struct ctxsan_object_info own = ctxsan_object_facts(e, e->row.object),
                            its = ctxsan_object_facts(e, other);
  if (other && (its.name != own.name || its.allocated != own.allocated))
    return ctxsan_say(e,
                      "L%u has room, but %s and %s conflict in the same sets. Pad one of "
                      "them, or its rows, by a cache line.",
                      level, ctxsan_its_object(e, "this data"),
                      ctxsan_object_name(e, other, "other data"));
  return ctxsan_say(e,
                    "L%u has room, but the lines of %s conflict in a few sets, as they do "
                    "when rows or arrays lie a power of two apart. Pad each by a cache line.",
                    level, ctxsan_its_object(e, "this data"));
}

/* Null if most of each line is used. */
static const char *advise_on_layout(const struct ctxsan_evidence *e) {
  uint64_t fetched = at_level(e, 1, "fetched_bytes"), unused = at_level(e, 1, "unused_bytes");
  if (unused <= fetched / 2)
    return NULL;
  unsigned percent = (unsigned)(100 * (double)unused / (double)fetched);
  if (ctxsan_object_facts(e, e->row.object).field)
    return ctxsan_say(e,
                      "%u%% of each line that is fetched for %s goes unused. Split the "
                      "struct, or reorder it so that the fields used here lie together.",
                      percent, ctxsan_its_object(e, ""));
  return ctxsan_say(e,
                    "%u%% of each line that is fetched for %s goes unused. If the inner loop "
                    "crosses rows, interchange the loops. If these are records, split off the "
                    "fields that are used. If the order is scattered, sort the work by address.",
                    percent, ctxsan_its_object(e, "this access"));
}

/* Each cure needs its class of miss to be the row's commonest; and a new order needs a loop. */
static const char *advise(const struct ctxsan_evidence *e) {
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
    return ctxsan_say(e,
                      "True sharing: another thread writes %s. Give each thread its own copy "
                      "and combine them at the end, or hand data over less often.",
                      ctxsan_its_object(e, "these bytes"));
  case CTX_MISS_CONFLICT:
    return advise_on_conflict(e, level);
  case CTX_MISS_PREFETCH_EVICTED:
    return ctxsan_say(e,
                      "Prefetched lines push %s out of L%u. Prefetch less, or less far "
                      "ahead; for the stride prefetcher, make the runs of one stride longer.",
                      ctxsan_its_object(e, "this data"), level);
  default:
    break;
  }
  if (!e->loop && !*e->later.callee)
    return NULL;
  const char *layout = advise_on_layout(e);
  if (layout)
    return layout;
  if (why == CTX_MISS_COLD)
    return ctxsan_say(e,
                      "These are first uses of %s, which no order avoids. Make the data "
                      "smaller, or use one buffer again.",
                      ctxsan_its_object(e, "this memory"));
  return ctxsan_say(e,
                    "More than L%u holds is touched before %s is used again. Block the loop "
                    "so that each piece fits, or fuse the passes over it.",
                    level, ctxsan_its_object(e, "this data"));
}

const struct ctxsan_advisor ctx_cache_advisor = {
    .words = {{"l1_misses", "L1 misses", "took the line away", "misses", "line taken in",
               "missed in", "taken and missed"}},
    .is_symptom = true,
    .gain = gain,
    .advise = advise,
};
