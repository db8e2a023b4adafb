/* layout.c: lines that are fetched for a few of their bytes. */
#include "ctxsan/dice/inquiry.h"

enum { HOT_SHARE = 20, MOST_FIELDS = 4, RANGES_SHOWN = 4 };

static uint64_t base_of(const struct ctx_inquiry *inquiry) {
  struct ctx_trace_extent bounds = inquiry->dicer->window->blocks[inquiry->block].bounds;
  return bounds.size ? bounds.begin : inquiry->lowest;
}

/* Whether the site keeps to a few places in each element, as one that names a field does. One that
 * walks down the columns of a matrix does not. */
static bool names_a_field(const struct ctx_inquiry *inquiry, uint64_t stride) {
  uint64_t columns[MOST_FIELDS];
  unsigned count = 0;
  CTX_EACH_IN(e, inquiry->dicer->window) {
    if (e->context != inquiry->context || e->block != inquiry->block)
      continue;
    unsigned i = 0;
    while (i < count && columns[i] != e->address % stride)
      i++;
    if (i == MOST_FIELDS)
      return false;
    columns[i] = e->address % stride;
    count += i == count;
  }
  return true;
}

static const bool *find_hot_bytes(const struct ctx_inquiry *inquiry, uint64_t stride) {
  const struct ctx_window *window = inquiry->dicer->window;
  uint32_t uses[CTX_LARGEST_ELEMENT] = {0}, most = 0;
  CTX_EACH_IN(e, window) {
    if (!ctx_is_studied(inquiry, e))
      continue;
    uint64_t at = (e->address - base_of(inquiry)) % stride;
    for (unsigned i = 0; i < e->size && i < stride; i++, at = at + 1 < stride ? at + 1 : 0)
      most = ++uses[at] > most ? uses[at] : most;
  }
  bool *hot = CTX_NEW(inquiry->dicer->arena, bool, stride + 1);
  for (uint64_t i = 0; i < stride; i++)
    hot[i] = uses[i] > most / HOT_SHARE;
  return hot;
}

/* A list whose nodes lie side by side is fetched ahead, and waits for its links, not its lines. */
static bool is_tidy_list(const struct ctx_inquiry *inquiry) {
  const struct ctx_window *window = inquiry->dicer->window;
  if (!inquiry->stride || inquiry->stride > 2 * ctx_line_size(inquiry))
    return false;
  CTX_EACH_IN(e, window) {
    if (ctx_is_studied(inquiry, e) && e->kind == CTX_TRACE_LOAD &&
        window->survey->trace.has_pointers[e->context])
      return true;
  }
  return false;
}

/* "0-7, 32-35" */
static const char *list_ranges(struct ctx_arena *arena, const bool *hot, uint64_t stride) {
  const char *text = "";
  for (uint64_t end = 0, begin, count = 0; end < stride; end++) {
    for (begin = end; hot[end];)
      end++;
    if (end > begin && count++ == RANGES_SHOWN)
      return ctx_arena_format(arena, "%s and more", text);
    if (end > begin)
      text = ctx_arena_format(arena, "%s%s%lu-%lu", text, *text ? ", " : "", begin, end - 1);
  }
  return text;
}

double ctx_test_fields(struct ctx_inquiry *inquiry) {
  struct ctx_arena *arena = inquiry->dicer->arena;
  uint64_t stride = inquiry->stride ? inquiry->stride : inquiry->element;
  if (stride <= inquiry->size || stride > CTX_LARGEST_ELEMENT || !names_a_field(inquiry, stride) ||
      is_tidy_list(inquiry))
    return 0;
  const bool *hot = find_hot_bytes(inquiry, stride);
  uint64_t hot_bytes = 0, first = stride, last = 0;
  for (uint64_t i = 0; i < stride; i++)
    if (hot[i]) {
      first = hot_bytes++ ? first : i;
      last = i;
    }
  /* In a random order, an element that is used on one line would still cost a miss. */
  if (!hot_bytes || 2 * hot_bytes > stride ||
      (!inquiry->stride && last - first < ctx_line_size(inquiry)))
    return 0;
  struct ctx_attempt attempt = ctx_attempt(
      inquiry, (struct ctx_remedy){.kind = CTX_REMEDY_SPLIT, .stride = stride, .hot = hot});
  struct ctx_hypothesis *hypothesis = ctx_judge(inquiry, CTX_CAUSE_LAYOUT, &attempt);
  bool has_offsets = !attempt.remedy.is_small;
  hypothesis->change = ctx_arena_format(
      arena,
      "Split %s: the loop uses %lu of every %lu bytes%s, so keep those fields in an array of their "
      "own.",
      ctx_inquiry_object(inquiry), hot_bytes, stride,
      has_offsets ? ctx_arena_format(arena, " (%s)", list_ranges(arena, hot, stride)) : "");
  return ctx_explained(hypothesis, &attempt);
}

double ctx_test_order(struct ctx_inquiry *inquiry) {
  uint64_t stride = inquiry->stride;
  if (stride < ctx_line_size(inquiry) || stride <= inquiry->size ||
      inquiry->dicer->window->blocks[inquiry->block].bounds.size < 2 * stride ||
      names_a_field(inquiry, stride))
    return 0;
  struct ctx_attempt attempt = ctx_attempt(
      inquiry,
      (struct ctx_remedy){.kind = CTX_REMEDY_TRANSPOSE, .stride = stride, .amount = inquiry->size});
  /* If each line is already fetched only once, the order is as good as any. */
  if (2 * attempt.trial.misses > inquiry->baseline.misses)
    return 0;
  struct ctx_hypothesis *hypothesis = ctx_judge(inquiry, CTX_CAUSE_LAYOUT, &attempt);
  hypothesis->change = ctx_arena_format(
      inquiry->dicer->arena,
      "Interchange the loops, or transpose %s: the inner loop steps %lu bytes at a time, across "
      "the rows.",
      ctx_inquiry_object(inquiry), stride);
  return ctx_explained(hypothesis, &attempt);
}
