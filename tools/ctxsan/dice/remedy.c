#include "ctxsan/dice/remedy.h"

/* An object that grows or moves gets addresses of its own, with the same low bits. */
static uint64_t elsewhere(const struct ctx_event *event) {
  return (uint64_t)(event->block + 1) << 48;
}

static void keep(struct ctx_window *window, struct ctx_event event) {
  window->rewritten.at[window->rewritten.count++] = event;
}

static void regroup(struct ctx_window *window, const struct ctx_remedy *remedy) {
  CTX_EACH_IN(e, window) {
    uint32_t region = ctx_region_at(window, e);
    if (region == remedy->region || (remedy->other && region == remedy->other))
      keep(window, *e);
  }
  if (remedy->kind == CTX_REMEDY_GROUP)
    CTX_EACH_IN(e, window) if (ctx_region_at(window, e) != remedy->region) keep(window, *e);
}

static void shift(struct ctx_window *window, const struct ctx_remedy *remedy) {
  uint32_t bytes[CTX_WINDOW_BLOCKS] = {0};
  for (uint32_t i = 0; i < remedy->block_count; i++)
    bytes[remedy->blocks[i].block] = remedy->blocks[i].bytes;
  CTX_EACH_IN(e, window) {
    struct ctx_event event = *e;
    event.address += bytes[e->block] ? elsewhere(e) + bytes[e->block] : 0;
    keep(window, event);
  }
}

static void rearrange(struct ctx_window *window, const struct ctx_remedy *remedy) {
  uint64_t stride = remedy->stride ? remedy->stride : 1, amount = remedy->amount;
  uint16_t packed[CTX_LARGEST_ELEMENT], hot_bytes = 0;
  for (uint64_t i = 0; remedy->kind == CTX_REMEDY_SPLIT && i < stride; i++) {
    packed[i] = hot_bytes;
    hot_bytes += remedy->hot[i];
  }
  CTX_EACH_IN(e, window) {
    const struct ctx_block *block = &window->blocks[e->block];
    struct ctx_event event = *e;
    if (block->object == remedy->object) {
      uint64_t base = block->bounds.size ? block->bounds.begin : remedy->base;
      uint64_t offset = e->address - base, row = offset / stride, column = offset % stride;
      bool is_inside = ctx_region_at(window, e) == remedy->region;
      if (remedy->kind == CTX_REMEDY_PAD)
        event.address += elsewhere(e) + row * amount;
      else if (remedy->kind == CTX_REMEDY_SPLIT && remedy->hot[column] && e->size <= hot_bytes)
        event.address = elsewhere(e) + base + row * hot_bytes + packed[column];
      else if (remedy->kind == CTX_REMEDY_TRANSPOSE && is_inside && block->bounds.size)
        event.address = base + (column / amount * (block->bounds.size / stride) + row) * amount;
      else if (remedy->kind == CTX_REMEDY_FOLD && is_inside)
        event.address = base + offset % amount;
    }
    keep(window, event);
  }
}

static bool is_prefetched(const struct ctx_window *window, const struct ctx_remedy *remedy,
                          const struct ctx_event *event) {
  return event->context == remedy->context && event->kind == CTX_TRACE_LOAD &&
         (window->blocks[event->block].object == remedy->object || remedy->is_small);
}

static void prefetch(struct ctx_window *window, const struct ctx_remedy *remedy) {
  const struct ctx_event *ahead = window->events.at, *end = ahead + window->events.count;
  uint64_t passed = 0, wanted = remedy->amount;
  CTX_EACH_IN(e, window) {
    if (is_prefetched(window, remedy, e)) {
      for (wanted++; ahead < end && passed < wanted; ahead++)
        passed += is_prefetched(window, remedy, ahead);
      struct ctx_event event = ahead[-1];
      event.kind = CTX_TRACE_PREFETCH;
      keep(window, event);
    }
    keep(window, *e);
  }
}

static void rebranch(struct ctx_window *window, const struct ctx_remedy *remedy) {
  uint64_t turn = 0;
  CTX_EACH_IN(e, window) {
    struct ctx_event event = *e;
    if (e->context == remedy->context && remedy->kind == CTX_REMEDY_SELECT)
      continue;
    if (e->context == remedy->context)
      event.address = remedy->outcomes[turn++ % remedy->amount];
    keep(window, event);
  }
}

struct ctx_events ctx_remedy_apply(struct ctx_window *window, const struct ctx_remedy *remedy) {
  static void (*const rewriters[])(struct ctx_window *, const struct ctx_remedy *) = {
      [CTX_REMEDY_ALONE] = regroup,   [CTX_REMEDY_GROUP] = regroup,
      [CTX_REMEDY_SHIFT] = shift,     [CTX_REMEDY_PAD] = rearrange,
      [CTX_REMEDY_SPLIT] = rearrange, [CTX_REMEDY_TRANSPOSE] = rearrange,
      [CTX_REMEDY_FOLD] = rearrange,  [CTX_REMEDY_PREFETCH] = prefetch,
      [CTX_REMEDY_SELECT] = rebranch, [CTX_REMEDY_OUTCOMES] = rebranch,
  };
  if (remedy->kind == CTX_REMEDY_NONE)
    return window->events;
  window->rewritten.count = 0;
  rewriters[remedy->kind](window, remedy);
  return window->rewritten;
}
