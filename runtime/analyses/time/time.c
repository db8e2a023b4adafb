#include "analyses/time/time.h"

#include "core/clients/rows.h"
#include "core/contexts/timer.h"
#include "core/modules/module.h"
#include "core/modules/stubs.h"
#include "platform/clock.h"
#include "platform/modules.h"
#include "platform/symbolize.h"

static const struct ctxsan_client description = {
    .help = "An estimate of the plain build's CPU time.",
    .metrics = (const struct ctxsan_metric[]){
        {"nanoseconds", "nanoseconds", .help = "Spent here, and not in a callee."}, {0}}};

struct collector {
  struct ctx_paths *paths;
  uint32_t analysis;
  struct ctx_map functions; /* By the address of a symbol, or of a callee that has none. */
};

static void add(struct collector *c, uint32_t thread, uint32_t context, uint64_t nanoseconds) {
  ctx_builder_count(c->paths->builder, c->analysis,
                    (struct ctx_profile_row){.thread = thread, .context = context}, 0, nanoseconds);
}

static uint32_t function_of(struct collector *c, const char *symbol, const void *address) {
  struct ctx_builder *builder = c->paths->builder;
  struct ctx_symbol found = {.name = symbol ? ctx_demangle(builder->arena, symbol) : NULL};
  struct ctx_image image;
  if (!symbol)
    ctx_symbolize(builder->arena, (uintptr_t)address, false, &found);
  else if (address && ctx_image_at((uintptr_t)address, &image))
    found.module = image.path;
  return ctx_builder_function(
      builder, (struct ctx_profile_function){.name = ctx_builder_string(builder, found.name),
                                             .module = ctx_builder_string(builder, found.module),
                                             .flags = CTX_FUNCTION_UNINSTRUMENTED});
}

/* `callee` may be null if there is a symbol. */
static uint32_t frame_under(struct collector *c, uint32_t call, const char *symbol,
                            const struct ctxsan_callee *callee) {
  struct ctx_builder *builder = c->paths->builder;
  uint64_t *function =
      ctx_map_at(builder->arena, &c->functions, symbol ? (uintptr_t)symbol : (uintptr_t)callee);
  if (!*function)
    *function = function_of(
        c, symbol,
        callee ? ctx_follow_stub(ctx_code_of(callee), symbol ? symbol : "").function : NULL);
  return ctx_builder_context(builder,
                             (struct ctx_profile_context){.parent = call, .function = *function});
}

static void add_timing(struct collector *c, const struct ctx_timing *timing) {
  uint64_t nanoseconds = ctx_timing_total(timing);
  if (!nanoseconds)
    return;
  const struct ctxsan_unit *unit;
  const struct ctxsan_site *site = ctx_site_of(timing->handle, &unit);
  uint32_t context = ctx_paths_site(c->paths, timing->handle);
  if (timing->target)
    context = frame_under(c, context, timing->callee->symbol, timing->callee);
  else if (site)
    context = frame_under(c, context, ctx_unit_string(unit, site->callee),
                          ctx_module_at((uintptr_t)unit) ? timing->callee : NULL);
  add(c, timing->thread, context, nanoseconds);
}

static uint64_t runs_of(const struct ctxsan_work *work, const uint64_t *counters) {
  uint64_t runs = counters[work->counter], one_way = ctx_min(counters[work->arm], runs);
  return work->arm ? ctx_min(one_way, runs - one_way) : runs;
}

/* A line with less than a nanosecond hands it on, and needs no context. */
static void add_lines(struct collector *c, uint32_t thread, struct ctx_frame *frame,
                      const uint64_t *counters) {
  const struct ctxsan_unit *unit = ctx_unit_of(frame->function);
  const struct ctxsan_work *work = ctx_work_of(frame->function);
  uint64_t picoseconds = 0;
  for (const struct ctxsan_work *end = work + frame->function->work_count; work < end; work++) {
    picoseconds += runs_of(work, counters) * work->picoseconds;
    if (picoseconds < CTX_PER_NANOSECOND)
      continue;
    uint32_t context = ctx_paths_place(c->paths, frame, work->place, work->loop);
    if (work->callee)
      context = frame_under(c, context, ctx_unit_string(unit, work->callee), NULL);
    add(c, thread, context, picoseconds / CTX_PER_NANOSECOND);
    picoseconds %= CTX_PER_NANOSECOND;
  }
}

/* Only an access that some analysis has a row for can be asked about. */
static void add_accesses(struct collector *c, const struct ctx_frame *frame,
                         const uint64_t *counters) {
  const struct ctxsan_site *sites = ctx_sites_of(frame->function);
  for (uint32_t i = frame->function->slot_count; i < frame->function->site_count; i++) {
    uint32_t handle = frame->shared.base + i;
    if (frame->shared.base && handle < c->paths->handle_limit && c->paths->sites[handle])
      c->paths->builder->profile.contexts[c->paths->sites[handle]].access_time +=
          counters[sites[i].counter] * sites[i].picoseconds / CTX_PER_NANOSECOND;
  }
}

void ctx_time_collect(struct ctx_paths *paths, struct ctx_tree_counts counts, uint32_t flags) {
  struct collector c = {paths, ctx_describe_analysis(paths->builder, "time", &description), {0}};
  paths->builder->profile.analyses[c.analysis].flags |= CTX_ANALYSIS_TIME | flags;
  for (const struct ctx_frame_counts *each = counts.list; each < counts.list + counts.count;
       each++) {
    add_lines(&c, each->thread, each->frame, each->counters);
    add_accesses(&c, each->frame, each->counters);
  }
  for (const struct ctx_timing *timing = CTX_LOAD(ctx_timings); timing; timing = timing->next)
    add_timing(&c, timing);
}
