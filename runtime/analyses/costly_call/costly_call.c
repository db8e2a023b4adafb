#include "analyses/costly_call/costly_call.h"

#include "analyses/costly_call/callees.h"
#include "core/clients/rows.h"

enum { CALLS, WASTED, OVERHEAD, FIRST_KIND, METRICS = FIRST_KIND + CTX_COSTLY_KINDS };

enum { WORTH_SHOWING = 1000000 }; /* Nanoseconds of overhead. */

static const struct ctxsan_client description = {
    .help = "Library calls that have a cheaper equivalent.",
    .metrics = (const struct ctxsan_metric[]){
        [CALLS] = {"calls", "calls", "To the functions that have one.", .is_base = true},
        [WASTED] = {"wasted", "calls", .help = "Those that did little enough for it to pay."},
        [OVERHEAD] = {"overhead", "nanoseconds", .help = "What it usually saves on so many."},
#define KIND(metric, ...) {#metric, "calls", .help = "The wasted ones of this kind."},
#include "analyses/costly_call/kinds.def"
        {0}}};

static const struct {
  uint64_t longest;
  double each, each_unit;
} costs[] = {
#define KIND(metric, longest, each, each_unit, ...) {longest, each, each_unit},
#include "analyses/costly_call/kinds.def"
};

/* Null unless the site calls a listed function. The next call may move it. */
static struct ctx_costly_site *site_at(struct ctx_costly_calls *calls, uint32_t thread,
                                       uint32_t handle, const struct ctxsan_unit *unit,
                                       const struct ctxsan_site *site) {
  if (site->kind != CTXSAN_SITE_CALL || !site->callee)
    return NULL;
  struct ctx_arena *arena = calls->paths->builder->arena;
  const char *symbol = ctx_unit_string(unit, site->callee);
  uint64_t *known = ctx_map_at(arena, &calls->kinds, (uintptr_t)symbol);
  if (!*known)
    *known = ctx_costly_kind_of(symbol) + 1;
  uint32_t kind = *known - 1;
  if (kind == CTX_COSTLY_KINDS)
    return NULL;
  uint64_t *index = ctx_map_at(arena, &calls->indexes, ctx_pair(thread, handle));
  if (!*index) {
    if (kind == CTX_COSTLY_format && site->lane == CTXSAN_LANE_DOUBLE)
      kind = CTX_COSTLY_format_real;
    *CTX_PUSH(arena, calls->list, calls->count) =
        (struct ctx_costly_site){.thread = thread, .handle = handle, .kind = kind};
    *index = calls->count;
  }
  return &calls->list[*index - 1];
}

void ctx_costly_calls_add_bytes(struct ctx_costly_calls *calls, uint32_t thread, uint32_t handle,
                                uint64_t bytes) {
  const struct ctxsan_unit *unit;
  const struct ctxsan_site *site = ctx_site_of(handle, &unit);
  struct ctx_costly_site *costly = site ? site_at(calls, thread, handle, unit, site) : NULL;
  if (costly)
    costly->bytes += bytes;
}

/* A frame under such a call is a callback, or the program's own function of that name. */
static void add_callee(struct ctx_costly_calls *calls, uint32_t thread,
                       const struct ctx_frame *frame, uint64_t entries) {
  const struct ctx_frame *top = frame;
  while (top->parent && !top->parent->function)
    top = top->parent;
  if (!top->parent)
    return;
  const struct ctxsan_unit *unit = ctx_unit_of(top->parent->function);
  const struct ctxsan_site *site = &ctx_sites_of(top->parent->function)[top->shared.parent_site];
  struct ctx_costly_site *costly = site_at(calls, thread, ctx_caller_handle(top), unit, site);
  if (!costly)
    return;
  costly->callbacks += entries;
  costly->is_programs |=
      frame->function->symbol_hash == ctxsan_symbol_hash(ctx_unit_string(unit, site->callee));
}

void ctx_costly_calls_add_frame(struct ctx_costly_calls *calls, uint32_t thread,
                                const struct ctx_frame *frame, const uint64_t *counters) {
  const struct ctxsan_site *sites = ctx_sites_of(frame->function);
  const struct ctxsan_unit *unit = ctx_unit_of(frame->function);
  add_callee(calls, thread, frame, counters[sites[0].counter]);
  for (uint32_t i = 1; frame->shared.base && i < frame->function->site_count; i++) {
    uint64_t count = counters[sites[i].counter];
    struct ctx_costly_site *costly =
        count ? site_at(calls, thread, frame->shared.base + i, unit, &sites[i]) : NULL;
    if (costly)
      costly->calls += count;
  }
}

void ctx_costly_calls_collect(const struct ctx_costly_calls *calls, bool was_named) {
  struct ctx_builder *builder = calls->paths->builder;
  uint32_t analysis = ctx_describe_analysis(builder, "costly-call", &description);
  uint64_t overhead = 0;
  for (uint32_t i = 0; i < calls->count; i++) {
    const struct ctx_costly_site *site = &calls->list[i];
    if (!site->calls || site->is_programs)
      continue;
    uint64_t values[METRICS] = {[CALLS] = site->calls}, longest = costs[site->kind].longest;
    if (!longest || site->bytes <= longest * site->calls) {
      uint64_t units = site->kind == CTX_COSTLY_sort ? site->callbacks : site->bytes;
      values[WASTED] = values[FIRST_KIND + site->kind] = site->calls;
      values[OVERHEAD] = (uint64_t)(costs[site->kind].each * (double)site->calls +
                                    costs[site->kind].each_unit * (double)units);
    }
    overhead += values[OVERHEAD];
    struct ctx_profile_row row = {.thread = site->thread,
                                  .context = ctx_paths_site(calls->paths, site->handle)};
    ctx_builder_row(builder, analysis, row, values);
  }
  builder->profile.analyses[analysis].flags |=
      CTX_ANALYSIS_INCIDENTAL | (was_named || overhead >= WORTH_SHOWING ? 0 : CTX_ANALYSIS_QUIET);
}
