/* contexts.c: answers a client's questions about contexts, from the trees as they grow. */
#include "common/support/map.h"
#include "core/contexts/tree.h"
#include "ctxsan/client.h"

#include <string.h>

/* A context taken apart. An uninstrumented frame has one context, and no site. */
struct spot {
  const struct ctx_frame *frame;
  const struct ctxsan_unit *unit;
  const struct ctxsan_site *site;
};

static struct spot spot_of(ctxsan_context context) {
  struct spot spot = {.frame = ctx_frame_of(context)};
  spot.site = ctx_site_of(context, &spot.unit);
  return spot;
}

static const struct ctxsan_place *place_of(struct spot spot, uint32_t index) {
  return &CTX_UNIT_TABLE(spot.unit, struct ctxsan_place, places)[index];
}

ctxsan_context ctxsan_current(void) { return ctx_call_handle(__ctxsan_tls.call); }

ctxsan_context ctxsan_caller(ctxsan_context context) {
  const struct ctx_frame *frame = ctx_frame_of(context);
  while (frame && frame->parent && ctx_frame_is_root(frame->parent))
    frame = frame->parent;
  return frame && frame->parent ? ctx_caller_handle(frame) : 0;
}

size_t ctxsan_path(ctxsan_context context, struct ctxsan_location *frames, size_t capacity) {
  size_t count = 0;
  for (struct spot spot; (spot = spot_of(context)).frame; context = ctxsan_caller(context)) {
    if (!spot.site && count++ < capacity)
      frames[count - 1] = (struct ctxsan_location){.function = "", .file = ""};
    for (uint32_t at = spot.site ? spot.site->place : 0; at; at = place_of(spot, at)->inlined_at) {
      const struct ctxsan_place *place = place_of(spot, at);
      uint32_t name =
          CTX_UNIT_TABLE(spot.unit, struct ctxsan_routine, routines)[place->routine].name;
      if (count++ < capacity)
        frames[count - 1] = (struct ctxsan_location){ctx_unit_string(spot.unit, name),
                                                     ctx_unit_string(spot.unit, place->file),
                                                     place->line, place->column};
    }
  }
  return count;
}

static size_t depth_of(ctxsan_context context) {
  size_t depth = 0;
  for (; context; context = ctxsan_caller(context))
    depth++;
  return depth;
}

ctxsan_context ctxsan_common_ancestor(ctxsan_context a, ctxsan_context b) {
  size_t depth_a = depth_of(a), depth_b = depth_of(b);
  for (; depth_a > depth_b; depth_a--)
    a = ctxsan_caller(a);
  for (; depth_b > depth_a; depth_b--)
    b = ctxsan_caller(b);
  for (; a != b; a = ctxsan_caller(a), b = ctxsan_caller(b))
    if (ctx_frame_of(a) && ctx_frame_of(a) == ctx_frame_of(b))
      return ctx_frame_of(a)->shared.base;
  return a;
}

bool ctxsan_same_line(ctxsan_context a, ctxsan_context b) {
  struct spot x = spot_of(a), y = spot_of(b);
  if (!x.site || !y.site)
    return false;
  const struct ctxsan_place *p = place_of(x, x.site->place), *q = place_of(y, y.site->place);
  return p->line == q->line &&
         !strcmp(ctx_unit_string(x.unit, p->file), ctx_unit_string(y.unit, q->file));
}

/* A frame gets its handles after its parent did. */
void ctxsan_each_context(bool (*visit)(ctxsan_context context, void *data), void *data) {
  for (uint32_t base = 0, limit = ctx_handle_limit(); base < limit; base += CTX_HANDLE_UNIT) {
    const struct ctx_frame *frame = ctx_frame_of(base);
    if (!frame || frame->shared.base != base || ctx_frame_is_root(frame))
      continue;
    for (uint32_t i = 0; i < (frame->function ? frame->function->site_count : 1); i++)
      if (!visit(base + i, data))
        return;
  }
}

static bool stores_vtable(struct spot spot) {
  if (spot.site->kind != CTXSAN_SITE_STORE || spot.site->lane != CTXSAN_LANE_POINTER ||
      spot.site->flags & CTXSAN_SITE_ZERO)
    return false;
  uint32_t routine = place_of(spot, spot.site->place)->routine;
  const char *name = ctx_unit_string(
      spot.unit, CTX_UNIT_TABLE(spot.unit, struct ctxsan_routine, routines)[routine].name);
  return *name == '~' || strstr(name, "::~");
}

struct ctxsan_site_info ctxsan_site_of(ctxsan_context context) {
  struct spot spot = spot_of(context);
  if (!spot.site)
    return (struct ctxsan_site_info){.callee = ""};
  bool is_variable = spot.site->kind == CTXSAN_SITE_VARIABLE;
  return (struct ctxsan_site_info){
      .id = ctx_hash(ctx_hash(0, spot.frame->function->id), context - spot.frame->shared.base),
      .callee = is_variable ? "" : ctx_unit_string(spot.unit, spot.site->callee),
      .lane = spot.site->lane,
      .lane_size = 1 << spot.site->lane_shift,
      .is_vector = spot.site->flags & CTXSAN_SITE_VECTOR,
      .is_volatile = spot.site->flags & CTXSAN_SITE_VOLATILE,
      .is_speculative =
          spot.site->kind == CTXSAN_SITE_LOAD && spot.site->flags & CTXSAN_SITE_SPECULATIVE,
      .stores_vtable = stores_vtable(spot),
      .is_in_loop = spot.site->loop};
}
