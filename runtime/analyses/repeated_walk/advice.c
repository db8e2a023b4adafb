/* advice.c: how a walk could be spared, and what that saves. */
#include "ctxsan/advice.h"

#include "analyses/repeated_walk/scans.h"

/* The cost is called quadratic if the passes over an element, and the elements of a walk, are many
 * and within this factor of each other. An item of a string may have many bytes. */
enum { SAME_ORDER = 16, ITEM_BYTES = 16 };

#define FILTER_STEP_NANOSECONDS 1.0

struct shape {
  enum ctx_scan scan;
  uint32_t flags;
  bool shifts, filters, is_in_bytes;
  double walks, length, passes;
};

static struct shape shape_of(const struct ctxsan_evidence *e) {
  struct ctxsan_context_facts facts = ctxsan_facts_at(e, e->blamed);
  double steps = (double)ctxsan_count(e, "steps"), walks = (double)ctxsan_count(e, "walks");
  double first = steps - (double)e->waste;
  return (struct shape){.scan = facts.flags & CTXSAN_CONTEXT_LOOP ? CTX_NO_SCAN
                                                                  : ctx_scan_of(e->later.callee),
                        .flags = facts.flags,
                        .shifts = ctxsan_count(e, "shifted"),
                        .filters = ctxsan_count(e, "matches"),
                        .is_in_bytes = !(facts.flags & CTXSAN_CONTEXT_LOOP) &&
                                       (ctxsan_count(e, "shifted") || ctx_scan_of(e->later.callee)),
                        .walks = walks,
                        .length = walks > 0 ? steps / walks : 0,
                        .passes = first * walks > steps ? steps / first : walks};
}

/* Data that often changes, or that is read only twice or so, may need its walks. */
static bool has_cure(struct shape shape) { return shape.passes * (1 - CTXSAN_MOSTLY) >= 1; }

/* What is left to do after the fix, in the time of so many steps. */
static double steps_left(struct shape shape) {
  static const double bytes[] = {
      [CTX_MEASURES] = 16, [CTX_APPENDS] = 256, [CTX_SEARCHES] = 256, [CTX_PARSES] = 1024};
  if (shape.shifts)
    return shape.is_in_bytes ? 1024 : 32;
  return shape.scan ? bytes[shape.scan] : shape.flags & CTXSAN_CONTEXT_SEARCH ? 12 : 8;
}

static double gain(const struct ctxsan_evidence *e) {
  struct shape shape = shape_of(e);
  /* A filter's time includes the work on what it finds, which stays. */
  double most = ctxsan_nanoseconds(e, FILTER_STEP_NANOSECONDS * (double)e->waste);
  double time = shape.filters && most < e->time ? most : e->time;
  return has_cure(shape) ? time * shape.length / (shape.length + steps_left(shape)) : 0;
}

static bool is_quadratic(struct shape shape) {
  return shape.passes >= SAME_ORDER && shape.passes <= SAME_ORDER * shape.length &&
         shape.length <= SAME_ORDER * shape.passes * (shape.is_in_bytes ? ITEM_BYTES : 1);
}

/* None of these removes a walk outright: each keeps its result, or finds that another way. */
static const char *cure(struct shape shape) {
  if (shape.shifts)
    return "Each insertion or removal moves all that follows it. To keep an order, append and then "
           "sort once with qsort or std::sort, or use a tree. For a queue, keep an offset, or use "
           "a ring buffer or a deque. To insert or remove many, do so in one pass.";
  if (shape.filters)
    return "Few elements match the key. Index them by it once, as in a hash table, and visit only "
           "those that match.";
  switch (shape.scan) {
  case CTX_MEASURES:
    return "Measure the string once, and keep its length up to date. If this finds the end for "
           "strcat, append at that length.";
  case CTX_APPENDS:
    return "strcat looks for the end of the string each time. Keep a pointer to the end, and copy "
           "there, as with stpcpy.";
  case CTX_SEARCHES:
    return "Go on from where the last search ended, or keep its result. If the keys differ, index "
           "the text once.";
  case CTX_PARSES:
    return "sscanf measures all the rest of the string before it parses. Use strtol or strtod, or "
           "give it one field or line at a time.";
  case CTX_NO_SCAN:
    break;
  }
  if (!(shape.flags & CTXSAN_CONTEXT_LOOP))
    return "Keep the recursion's result in each node, and update it when the node changes. If it "
           "looks for a key, use a hash table.";
  if (shape.flags & CTXSAN_CONTEXT_SEARCH)
    return "Use a better search: a hash table, a binary search, or one that goes on from the last "
           "result. If it walks a hash table's chain, use a better hash or more buckets.";
  return "Keep what it finds, such as the tail, the length or a total, and update that as the data "
         "grows or changes. If it looks for a key or a position, index the data or go on from the "
         "last result. If it picks the least or the greatest each time, use a heap, or sort once.";
}

static const char *seen(const struct ctxsan_evidence *e, struct shape shape) {
  if (shape.shifts)
    return ctxsan_say(e, "%.0f %s shifted %.0f %s on average.", shape.walks,
                      shape.is_in_bytes ? "calls" : "walks", shape.length,
                      shape.is_in_bytes ? "bytes" : "values");
  if (shape.is_in_bytes)
    return ctxsan_say(e,
                      "%.0f calls scanned %.0f bytes on average, and each byte about %.0f times.",
                      shape.walks, shape.length, shape.passes);
  return ctxsan_say(e,
                    "%.0f walks took %.0f steps on average, and read each value about %.0f times.",
                    shape.walks, shape.length, shape.passes);
}

static const char *advise(const struct ctxsan_evidence *e) {
  struct shape shape = shape_of(e);
  if (!has_cure(shape))
    return NULL;
  return ctxsan_say(e, "%s%s %s", seen(e, shape),
                    is_quadratic(shape)
                        ? " The cost is quadratic if their number and length grow with the input."
                        : "",
                    cure(shape));
}

const struct ctxsan_advisor ctx_repeated_walk_advisor = {
    .verb = "taken",
    .words = {{"wasted", "repeated steps", "same data walked here before", "repeated walk",
               "walked in", "walked again in", "walked twice in"}},
    .needs_pair = true,
    .gain = gain,
    .advise = advise,
    .otherwise = "Each value is read only a few times. If the walks follow one another, do their "
                 "work in one pass.",
};
