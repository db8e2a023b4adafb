#include "analyses/repeated_walk/repeated_walk.h"

#include "analyses/repeated_walk/scans.h"
#include "core/base/options.h"
#include "core/clients/rows.h"
#include "ctxsan/abi_walks.h"
#include "ctxsan/advice.h"

enum { STEPS, WASTED, WALKS, SHIFTED, MATCHES };

/* A walk that is shorter on average, as along a hash table's chain, is as good as any look-up. */
enum { SHORTEST_WALK = 8, SHORTEST_SCAN = 32, SHORTEST_SHIFT = 32, SHORTEST_MOVE = 256 };

/* An index would spare little of a filter that finds more. */
enum { STEPS_PER_MATCH = 8 };

enum { DEEPEST_TEST = 4 }; /* A test whose calls go deeper is taken to have effects. */

enum { WORTH_SHOWING = 100000 }; /* Wasted steps. */

static const struct ctxsan_client description = {
    .help = "Loops, recursions and libc scans that go over the same data again.",
    .metrics = (const struct ctxsan_metric[]){
        [STEPS] = {"steps", "steps", "Elements that walks read, and bytes that libc scanned.",
                   .is_base = true},
        [WASTED] = {"wasted", "steps", .help = "Read unchanged by a walk before."},
        [WALKS] = {"walks", "walks", .help = "Runs of the walks that have wasted steps."},
        [SHIFTED] = {"shifted", "steps", .help = "The wasted ones that moved an array along."},
        [MATCHES] = {"matches", "steps", .help = "The elements that a filter worked on."},
        {0}}};

struct walk {
  uint64_t runs, steps, bytes, matches;
  uint64_t tests;  /* Calls that must store nothing. */
  int64_t effects; /* The stores and calls under them, less the calls that reached a frame. */
  struct ctx_map repeats;  /* The redundant bytes, by the walk or loop that loaded them last. */
  uint64_t repeated_bytes; /* Those that count. */
  uint32_t partner;        /* The earlier walk that has most of them. */
  bool is_scan, is_shift, is_search;
  bool is_fresh; /* Much of what it reads is new or has changed. */
};

static struct ctx_arena *arena_of(const struct ctx_walks *walks) {
  return walks->paths->builder->arena;
}

static bool is_scan(struct ctx_walks *walks, const struct ctxsan_unit *unit,
                    const struct ctxsan_site *site) {
  if (site->kind != CTXSAN_SITE_CALL)
    return false;
  const char *symbol = ctx_unit_string(unit, site->callee);
  uint64_t *known = ctx_map_at(arena_of(walks), &walks->scans, (uintptr_t)symbol);
  if (!*known)
    *known = ctx_scan_of(symbol) + 1;
  return *known - 1 != CTX_NO_SCAN;
}

static bool is_test(const struct ctxsan_site *site) {
  return site->kind == CTXSAN_SITE_CALL && site->flags & CTXSAN_UNSEEN_TEST;
}

static bool is_recursive(const struct ctx_frame *frame) {
  return frame->parent && frame->parent->function == frame->function;
}

/* Each answer is kept, since with recursion=keep a chain may be millions deep. */
static const struct ctx_frame *outermost(struct ctx_walks *walks, const struct ctx_frame *frame) {
  const struct ctx_frame *known = frame;
  while (is_recursive(known) && !ctx_map_get(&walks->outermost, (uintptr_t)known))
    known = known->parent;
  uintptr_t first =
      is_recursive(known) ? ctx_map_get(&walks->outermost, (uintptr_t)known) : (uintptr_t)known;
  for (; frame != known; frame = frame->parent)
    *ctx_map_at(arena_of(walks), &walks->outermost, (uintptr_t)frame) = first;
  return (const struct ctx_frame *)first;
}

/* The only loops inside a search are those that compare its keys, and they are part of it. */
static uint32_t loop_of(const struct ctx_profile *profile, uint32_t context) {
  uint32_t loop = profile->contexts[context].loop, outer = profile->contexts[loop].loop;
  return profile->contexts[outer].flags & CTXSAN_CONTEXT_SEARCH ? outer : loop;
}

/* A scan's context is its call, a loop's its first line, and a recursion's its outermost call. */
static uint32_t find_place(struct ctx_walks *walks, uint32_t handle, const struct ctxsan_unit *unit,
                           const struct ctxsan_site *site) {
  const struct ctx_profile *profile = &walks->paths->builder->profile;
  if (site->kind == CTXSAN_SITE_LOOP || is_scan(walks, unit, site))
    return ctx_paths_site(walks->paths, handle);
  if (!is_test(site) && !(site->flags & (CTXSAN_SITE_STEP | CTXSAN_SITE_BEGINS_WALK)))
    return 0;
  const struct ctx_frame *frame = ctx_frame_of(handle);
  bool recurses = ctx_sites_of(frame->function)[0].flags & CTXSAN_SITE_BEGINS_WALK;
  uint32_t context =
      ctx_paths_site(walks->paths, recurses ? outermost(walks, frame)->shared.base : handle);
  return recurses ? profile->contexts[context].parent : loop_of(profile, context);
}

/* 0 if the site is no part of a walk. */
static uint32_t place_of(struct ctx_walks *walks, uint32_t handle) {
  const struct ctxsan_unit *unit;
  const struct ctxsan_site *site = ctx_site_of(handle, &unit);
  if (!site || !(site->kind == CTXSAN_SITE_CALL ||
                 site->flags & (CTXSAN_SITE_STEP | CTXSAN_SITE_BEGINS_WALK)))
    return 0;
  uint64_t *known = ctx_map_at(arena_of(walks), &walks->places, handle);
  if (!*known)
    *known = find_place(walks, handle, unit, site) + 1;
  return (uint32_t)*known - 1;
}

static struct walk *walk_in(struct ctx_walks *walks, uint32_t thread, uint32_t context) {
  uint64_t *entry = ctx_map_at(arena_of(walks), &walks->by_context, ctx_pair(thread, context));
  if (!*entry)
    *entry = (uintptr_t)CTX_NEW(arena_of(walks), struct walk, 1);
  return (struct walk *)*entry;
}

static struct walk *walk_at(struct ctx_walks *walks, uint32_t thread, uint32_t handle) {
  uint32_t context = place_of(walks, handle);
  return context ? walk_in(walks, thread, context) : NULL;
}

void ctx_walks_add_loaded(struct ctx_walks *walks, uint32_t thread, uint32_t handle,
                          uint64_t bytes) {
  struct walk *walk = bytes ? walk_at(walks, thread, handle) : NULL;
  if (!walk)
    return;
  const struct ctxsan_unit *unit;
  const struct ctxsan_site *site = ctx_site_of(handle, &unit);
  walk->bytes += bytes;
  walk->is_scan = is_scan(walks, unit, site);
  if (walk->is_scan)
    walk->steps += bytes;
  else if (site->kind == CTXSAN_SITE_LOAD)
    walk->steps += bytes >> site->lane_shift;
}

void ctx_walks_add_redundant(struct ctx_walks *walks, uint32_t thread, uint32_t handle,
                             uint32_t earlier, uint64_t bytes) {
  uint32_t context = place_of(walks, handle);
  if (!context)
    return;
  uint32_t partner = place_of(walks, earlier);
  if (!partner) /* A walk also loads what is no step, such as the links beside its keys. */
    partner = loop_of(&walks->paths->builder->profile, ctx_paths_site(walks->paths, earlier));
  *ctx_map_at(arena_of(walks), &walk_at(walks, thread, handle)->repeats, partner) += bytes;
}

static int64_t effects_in(const struct ctx_frame *frame, const uint64_t *counters) {
  const struct ctxsan_site *sites = ctx_sites_of(frame->function);
  int64_t effects = 0;
  for (const struct ctxsan_site *s = sites; s < sites + frame->function->site_count; s++)
    if (s->kind == CTXSAN_SITE_STORE || s->kind == CTXSAN_SITE_UPDATE ||
        (s->kind == CTXSAN_SITE_CALL && !(s->flags & CTXSAN_SITE_READ_ONLY)))
      effects += (int64_t)counters[s->counter];
  return effects;
}

/* The calls that led to the frame were counted as effects, so its own take their place. */
static void add_to_tests_above(struct ctx_walks *walks, uint32_t thread,
                               const struct ctx_frame *frame, const uint64_t *counters) {
  int64_t calls = (int64_t)counters[ctx_sites_of(frame->function)->counter];
  const struct ctx_frame *at = frame;
  for (int depth = 0; depth < DEEPEST_TEST && at->parent && at->parent->function;
       depth++, at = at->parent) {
    const struct ctxsan_site *call = &ctx_sites_of(at->parent->function)[at->shared.parent_site];
    if (call->kind != CTXSAN_SITE_CALL || call->flags & CTXSAN_SITE_READ_ONLY)
      return;
    struct walk *walk = is_test(call) ? walk_at(walks, thread, ctx_caller_handle(at)) : NULL;
    if (walk)
      walk->effects += effects_in(frame, counters) - calls;
  }
}

void ctx_walks_add_frame(struct ctx_walks *walks, uint32_t thread, struct ctx_frame *frame,
                         const uint64_t *counters) {
  const struct ctxsan_unit *unit = ctx_unit_of(frame->function);
  const struct ctxsan_site *sites = ctx_sites_of(frame->function);
  add_to_tests_above(walks, thread, frame, counters);
  for (uint32_t i = is_recursive(frame); i < frame->function->site_count; i++) {
    const struct ctxsan_site *site = &sites[i];
    uint64_t count = counters[site->counter];
    uint16_t mark = count && site->kind == CTXSAN_SITE_LOOP ? site->flags : 0;
    if (mark == CTXSAN_SHIFTING_MOVE) {
      uint32_t context = ctx_paths_place(walks->paths, frame, site->place, site->loop);
      struct walk *shift = walk_in(walks, thread, context);
      shift->is_shift = shift->is_scan = true;
      shift->runs += count;
      shift->steps += counters[site->counter + 1];
    }
    bool begins = count && (site->flags & CTXSAN_SITE_BEGINS_WALK || is_scan(walks, unit, site));
    bool compares = count && site->kind == CTXSAN_SITE_CALL && site->flags & CTXSAN_SITE_STEP;
    bool counts = begins || compares || mark == CTXSAN_MATCH || (count && is_test(site));
    struct walk *walk = counts ? walk_at(walks, thread, frame->shared.base + i) : NULL;
    if (!walk)
      continue;
    walk->runs += begins ? count : 0;
    walk->steps += compares && !begins ? count : 0;
    walk->matches += mark == CTXSAN_MATCH ? count : 0;
    walk->tests += is_test(site) ? count : 0;
    walk->is_shift |= mark == CTXSAN_SHIFTING_WALK;
    walk->is_search |= mark == CTXSAN_TESTING_SEARCH;
  }
}

/* A loop that calls a function for its effects, and tests the status, only looks like a search. A
 * burst may end between a call and its callee's entry. */
static bool is_walk(const struct walk *walk) {
  int64_t tests = (int64_t)walk->tests;
  return tests + walk->effects <= (ctx_options.sample > 1 ? tests / 100 : 0);
}

/* Returns whether it has just turned out to be fresh. */
static bool add_up_repeats(struct ctx_walks *walks, struct ctx_map_entry entry) {
  struct walk *walk = (struct walk *)entry.value;
  uint64_t most = walk->repeated_bytes = 0;
  for (uint32_t i = 0; i < walk->repeats.count; i++) {
    struct ctx_map_entry repeat = walk->repeats.entries[i];
    const struct walk *earlier = (const struct walk *)ctx_map_get(
        &walks->by_context, ctx_pair(entry.key >> 32, (uint32_t)repeat.key));
    if (!earlier || (earlier != walk && earlier->is_fresh))
      continue;
    walk->repeated_bytes += repeat.value;
    if (repeat.value > most) {
      most = repeat.value;
      walk->partner = (uint32_t)repeat.key;
    }
  }
  bool was_fresh = walk->is_fresh;
  walk->is_fresh =
      !is_walk(walk) || (double)walk->repeated_bytes < CTXSAN_MOSTLY * (double)walk->bytes;
  return walk->is_fresh && !was_fresh;
}

/* A walk that follows a fresh one, as a sum may follow a maximum, has new data to read too. */
static void discount_fresh_walks(struct ctx_walks *walks) {
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    for (uint32_t i = 0; i < walks->by_context.count; i++)
      has_changed |= add_up_repeats(walks, walks->by_context.entries[i]);
  }
}

/* What a shift loads is never redundant, since the last one moved it. */
static uint64_t wasted_steps(const struct walk *walk) {
  uint64_t length = walk->runs ? walk->steps / walk->runs : 0;
  if (walk->is_shift)
    return length < (walk->is_scan ? SHORTEST_MOVE : SHORTEST_SHIFT) ? 0 : walk->steps - length;
  if (!walk->bytes || length < (walk->is_scan ? SHORTEST_SCAN : SHORTEST_WALK) ||
      walk->matches > walk->steps / STEPS_PER_MATCH)
    return 0;
  return (unsigned __int128)walk->steps * ctx_min(walk->repeated_bytes, walk->bytes) / walk->bytes;
}

void ctx_walks_collect(struct ctx_walks *walks, bool was_named) {
  struct ctx_builder *builder = walks->paths->builder;
  uint32_t analysis = ctx_describe_analysis(builder, "repeated-walk", &description);
  discount_fresh_walks(walks);
  uint64_t all_wasted = 0;
  for (uint32_t i = 0; i < walks->by_context.count; i++) {
    struct ctx_map_entry entry = walks->by_context.entries[i];
    const struct walk *walk = (const struct walk *)entry.value;
    if (!walk->steps || !is_walk(walk))
      continue;
    if (walk->is_search)
      builder->profile.contexts[(uint32_t)entry.key].flags |= CTXSAN_CONTEXT_SEARCH;
    uint64_t wasted = wasted_steps(walk);
    struct ctx_profile_row row = {.thread = entry.key >> 32};
    if (wasted) { /* The others share one row. */
      row.context = (uint32_t)entry.key;
      row.earlier = walk->is_shift ? row.context : walk->partner;
    }
    uint64_t values[] = {[STEPS] = walk->steps,
                         [WASTED] = wasted,
                         [WALKS] = wasted ? walk->runs : 0,
                         [SHIFTED] = walk->is_shift ? wasted : 0,
                         [MATCHES] = wasted ? walk->matches : 0};
    ctx_builder_row(builder, analysis, row, values);
    all_wasted += wasted;
  }
  builder->profile.analyses[analysis].flags |=
      CTX_ANALYSIS_INCIDENTAL | (was_named || all_wasted >= WORTH_SHOWING ? 0 : CTX_ANALYSIS_QUIET);
}
