#include "analyses/scalar_loop/scalar_loop.h"

#include "common/support/starts.h"
#include "core/base/options.h"
#include "core/clients/rows.h"
#include "ctxsan/abi_loops.h"
#include "platform/clock.h"

/* X(CTXSAN_OBSTACLE_..., metric, what the loop does) */
#define EACH_OBSTACLE(X)                                                                           \
  X(CALL, "call", "calls a short function")                                                        \
  X(ERRNO, "errno", "takes a square root, which may set errno")                                    \
  X(CONDITIONAL_STORE, "conditional_store", "stores under a condition")                            \
  X(CONDITIONAL_LOAD, "conditional_load", "loads under a condition")                               \
  X(RELOAD, "reload", "reloads its bound or an array's address")                                   \
  X(ACCUMULATOR, "accumulator", "stores to one address again and again")                           \
  X(ORDER, "order", "must keep the order of a floating-point sum or product")                      \
  X(OVERLAP, "overlap", "finds that its arrays overlap, and leaves its vectors unused")

#define INDEX(obstacle, ...) obstacle,
enum { ITERATIONS, WASTED, RUNS, VECTOR_TIME, EACH_OBSTACLE(INDEX) METRICS };

enum { SHORTEST_RUN = 16 };      /* Iterations on average: fewer seldom reach a vector loop. */
enum { MOST_LEFT_OVER = 128 };   /* The iterations that a vector loop may leave. */
enum { LONGEST_CALLEE = 64 };    /* Instructions. */
enum { INLINED_SPEED_UP = 3 };   /* Of a callee's work, whose types are not known. */
enum { WORTH_SHOWING = 100000 }; /* Wasted iterations. */

#define METRIC(obstacle, name, what)                                                               \
  [obstacle] = {name, "iterations", .help = "Wasted in a loop that " what "."},
static const struct ctxsan_client description = {
    .help = "Loops that a change of the source would let vectorise.",
    .metrics = (const struct ctxsan_metric[]){
        [ITERATIONS] = {"iterations", "iterations",
                        "Of the scalar loops whose every obstacle may have a way out.",
                        .is_base = true},
        [WASTED] = {"wasted", "iterations",
                    .help = "Those that the run shows could be vectorised."},
        [RUNS] = {"runs", "runs", .help = "Of the loops that have wasted iterations."},
        [VECTOR_TIME] = {"vector_time", "nanoseconds",
                         .help = "An estimate of what those would take in vectors."},
        EACH_OBSTACLE(METRIC){0}}};

static struct ctx_arena *arena_of(const struct ctx_scalar_loops *loops) {
  return loops->paths->builder->arena;
}

/* It is no part of a sum that the loop keeps in memory. */
static bool is_reload(const struct ctxsan_site *site) {
  return site->kind == CTXSAN_SITE_LOAD &&
         (site->flags & (CTXSAN_SITE_INVARIANT | CTXSAN_SITE_UPDATES)) == CTXSAN_SITE_INVARIANT;
}

void ctx_scalar_loops_add_redundant(struct ctx_scalar_loops *loops, uint32_t thread,
                                    uint32_t handle, uint64_t bytes) {
  const struct ctxsan_unit *unit;
  const struct ctxsan_site *site = ctx_site_of(handle, &unit);
  if (site && is_reload(site))
    *ctx_map_at(arena_of(loops), &loops->unchanged, ctx_pair(thread, handle)) += bytes;
}

/* A simple function is short, and has no access, call or loop. */
static void add_if_simple(struct ctx_scalar_loops *loops, uint32_t thread,
                          const struct ctx_frame *frame, const uint64_t *counters) {
  const struct ctxsan_function *function = frame->function;
  if (!frame->parent || function->slot_count > 1)
    return;
  for (uint32_t i = 0; i < function->site_count; i++) {
    enum ctxsan_site_kind kind = ctx_sites_of(function)[i].kind;
    if (kind == CTXSAN_SITE_LOAD || kind == CTXSAN_SITE_STORE || kind == CTXSAN_SITE_UPDATE)
      return;
  }
  const struct ctxsan_work *work = ctx_work_of(function);
  uint64_t instructions = 0, picoseconds = 0;
  for (const struct ctxsan_work *end = work + function->work_count; work < end; work++) {
    instructions += work->instructions;
    if (work->loop || work->callee || instructions > LONGEST_CALLEE)
      return;
    picoseconds += work->arm ? 0 : work->picoseconds; /* A vector takes both arms of a branch. */
  }
  uint64_t *time =
      ctx_map_at(arena_of(loops), &loops->callees, ctx_pair(thread, ctx_caller_handle(frame)));
  *time += picoseconds * counters[ctx_sites_of(function)[0].counter] + !*time;
}

void ctx_scalar_loops_add_frame(struct ctx_scalar_loops *loops, uint32_t thread,
                                struct ctx_frame *frame, const uint64_t *counters) {
  add_if_simple(loops, thread, frame, counters);
  const struct ctxsan_site *sites = ctx_sites_of(frame->function);
  for (uint32_t i = frame->function->slot_count; i < frame->function->site_count; i++)
    if (ctxsan_is_scalar_loop(&sites[i]) && counters[sites[i].counter]) {
      *CTX_PUSH(arena_of(loops), loops->frames, loops->frame_count) =
          (struct ctx_counted_frame){thread, frame, counters};
      return;
    }
}

struct loop {
  const struct ctxsan_site *site;
  uint64_t iterations, runs, picoseconds;
};

/* Whether each callee is simple, and each reloaded value changed no more often than the loop began.
 * Adds the callees' time. */
static bool has_way_out(const struct ctx_scalar_loops *loops, struct ctx_counted_frame counted,
                        struct loop *loop) {
  const struct ctxsan_function *function = counted.frame->function;
  const struct ctxsan_unit *unit = ctx_unit_of(function);
  const struct ctxsan_loop *described = CTX_UNIT_TABLE(unit, struct ctxsan_loop, loops);
  for (uint32_t i = 1; i < function->site_count; i++) {
    const struct ctxsan_site *site = &ctx_sites_of(function)[i];
    uint64_t count = counted.counters[site->counter];
    uint64_t key = ctx_pair(counted.thread, counted.frame->shared.base + i);
    if (!count || described[site->loop].place != described[loop->site->loop].place)
      continue;
    /* In a sampled run these are estimates, and each burst's first load has no partner. */
    uint64_t changes = loop->runs + (ctx_options.sample > 1 ? loop->runs + count / 32 : 0);
    if (is_reload(site) &&
        count * site->bytes > ctx_map_get(&loops->unchanged, key) + changes * site->bytes)
      return false;
    if (site->kind != CTXSAN_SITE_CALL)
      continue;
    uint64_t time = ctx_map_get(&loops->callees, key);
    if (!time && !(loop->site->flags & CTXSAN_OBSTACLE_ERRNO &&
                   ctx_starts_with(ctx_unit_string(unit, site->callee), "sqrt")))
      return false;
    loop->picoseconds += time / INLINED_SPEED_UP;
  }
  return true;
}

/* Returns its wasted iterations. The loops that have none share one row. */
static uint64_t add_loop(struct ctx_scalar_loops *loops, uint32_t analysis,
                         struct ctx_counted_frame counted, struct loop loop) {
  if (!loop.iterations ||
      (loop.site->flags & CTXSAN_OBSTACLE_OVERLAP && loop.iterations < MOST_LEFT_OVER * loop.runs))
    return 0;
  uint64_t values[METRICS] = {[ITERATIONS] = loop.iterations};
  struct ctx_profile_row row = {.thread = counted.thread};
  loop.picoseconds = loop.iterations * loop.site->picoseconds;
  if (loop.iterations >= SHORTEST_RUN * loop.runs && has_way_out(loops, counted, &loop)) {
    row.context = ctx_paths_place(loops->paths, counted.frame, loop.site->place, loop.site->loop);
    row.earlier = loops->paths->builder->profile.contexts[row.context].loop;
    values[WASTED] = values[ITERATIONS];
    values[RUNS] = loop.runs;
    values[VECTOR_TIME] = loop.picoseconds / CTX_PER_NANOSECOND;
#define COUNT(obstacle, ...)                                                                       \
  values[obstacle] = loop.site->flags & CTXSAN_OBSTACLE_##obstacle ? values[WASTED] : 0;
    EACH_OBSTACLE(COUNT)
  }
  ctx_builder_row(loops->paths->builder, analysis, row, values);
  return values[WASTED];
}

/* The sites of one loop lie side by side. */
static uint64_t add_loops(struct ctx_scalar_loops *loops, uint32_t analysis,
                          struct ctx_counted_frame counted) {
  const struct ctxsan_site *site = ctx_sites_of(counted.frame->function);
  struct loop loop = {0};
  uint64_t wasted = 0;
  for (const struct ctxsan_site *end = site + counted.frame->function->site_count; site < end;
       site++) {
    if (!ctxsan_is_scalar_loop(site))
      continue;
    if (!loop.site || loop.site->loop != site->loop) {
      wasted += add_loop(loops, analysis, counted, loop);
      loop = (struct loop){.site = site};
    }
    loop.iterations += counted.counters[site->counter] * site->bytes;
    loop.runs += site->bytes ? 0 : counted.counters[site->counter];
  }
  return wasted + add_loop(loops, analysis, counted, loop);
}

void ctx_scalar_loops_collect(struct ctx_scalar_loops *loops, bool was_named) {
  struct ctx_builder *builder = loops->paths->builder;
  uint32_t analysis = ctx_describe_analysis(builder, "scalar-loop", &description);
  uint64_t wasted = 0;
  for (uint32_t i = 0; i < loops->frame_count; i++)
    wasted += add_loops(loops, analysis, loops->frames[i]);
  builder->profile.analyses[analysis].flags |=
      CTX_ANALYSIS_INCIDENTAL | (was_named || wasted >= WORTH_SHOWING ? 0 : CTX_ANALYSIS_QUIET);
}
