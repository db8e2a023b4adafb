#include "lifecycle/output/counted.h"

#include "analyses/costly_call/costly_call.h"
#include "analyses/repeated_walk/repeated_walk.h"
#include "analyses/scalar_loop/scalar_loop.h"
#include "analyses/waste/add_ons.h"
#include "common/support/sort.h"
#include "core/base/options.h"
#include "core/base/watch.h"
#include "core/contexts/credits.h"
#include "core/contexts/retired.h"
#include "core/shadow/patterns.h"
#include "lifecycle/options/choice.h"
#include "lifecycle/output/blind_spots.h"
#include "lifecycle/output/clients.h"
#include "lifecycle/output/descriptions.h"
#include "lifecycle/output/sampling.h"

struct collector {
  struct ctx_paths *paths;
  uint32_t analyses[CTX_BUILT_IN_COUNT]; /* Their indexes in the profile. */
  uint32_t thread;
  bool has_counting_clients;
  struct ctx_error stored, loaded;
  struct ctx_map unknown_calls;
  struct ctx_walks walks;
  struct ctx_scalar_loops scalar_loops;
  struct ctx_costly_calls costly_calls;
};

static void add_row(struct collector *collector, enum ctx_analysis analysis, unsigned metric,
                    struct ctx_profile_row row, uint64_t count) {
  row.thread = collector->thread;
  ctx_builder_count(collector->paths->builder, collector->analyses[analysis], row, metric, count);
}

/* Makes contexts only for the analyses that run. */
static void add(struct collector *collector, enum ctx_analysis analysis, unsigned metric,
                struct ctxsan_key key, uint64_t count) {
  if (!ctx_runs(analysis) || !count)
    return;
  struct ctx_profile_row row = ctx_paths_row(collector->paths, collector->thread, key);
  if (analysis == CTX_ANALYSIS_dead_store &&
      metric == CTX_METRIC_OTHER) /* The store knows its field. */
    row.object = ctx_paths_object(collector->paths, key.object, key.earlier);
  add_row(collector, analysis, metric, row, count);
}

static void add_count(struct collector *collector, struct ctxsan_key key, unsigned outcome,
                      uint64_t count) {
#define ADD(analysis, metric) add(collector, CTX_ANALYSIS_##analysis, metric, key, count)
  if ((outcome == CTX_LOADED || outcome == CTX_STORED) && ctx_runs(CTX_ANALYSIS_costly_call))
    ctx_costly_calls_add_bytes(&collector->costly_calls, collector->thread, key.context, count);
  switch (outcome) {
  case CTX_UNREAD:
    ADD(dead_store, CTX_METRIC_OTHER);
    break;
  case CTX_REDUNDANT:
    ADD(redundant_load, CTX_METRIC_WASTED);
    if (ctx_runs(CTX_ANALYSIS_repeated_walk))
      ctx_walks_add_redundant(&collector->walks, collector->thread, key.context, key.earlier,
                              count);
    if (ctx_runs(CTX_ANALYSIS_scalar_loop))
      ctx_scalar_loops_add_redundant(&collector->scalar_loops, collector->thread, key.context,
                                     count);
    break;
  case CTX_NEARLY_REDUNDANT:
    ADD(redundant_load, CTX_METRIC_OTHER);
    break;
  case CTX_STORED:
    ctx_error_add(&collector->stored, key.context, count);
    ADD(dead_store, CTX_METRIC_ALL);
    ADD(silent_store, CTX_METRIC_ALL);
    break;
  case CTX_LOADED:
    ctx_error_add(&collector->loaded, key.context, count);
    ADD(redundant_load, CTX_METRIC_ALL);
    if (ctx_runs(CTX_ANALYSIS_repeated_walk))
      ctx_walks_add_loaded(&collector->walks, collector->thread, key.context, count);
    break;
  case CTX_UNKNOWN_CALL:
    ctx_blind_spots_add(collector->paths->builder->arena, &collector->unknown_calls, key.context,
                        key.earlier, count);
    break;
  default:
    if (outcome & CTX_DEAD)
      ADD(dead_store, CTX_METRIC_WASTED);
    if (outcome & (CTX_SILENT | CTX_NEARLY_SILENT))
      ADD(silent_store, outcome & CTX_SILENT ? CTX_METRIC_WASTED : CTX_METRIC_OTHER);
  }
}

/* The earlier store is the one that is blamed, and cannot waste more than it stored. */
static double scale_of(struct ctxsan_key key, unsigned outcome) {
  double scale = ctx_site_scale(key.context);
  if (outcome != CTX_UNREAD && (outcome >= CTX_NEARLY_REDUNDANT || !(outcome & CTX_DEAD)))
    return scale;
  double earlier = ctx_site_scale(key.earlier);
  return earlier < scale ? earlier : scale;
}

/* An access that paired with a pattern covered its whole word. */
static void add_pair(struct collector *collector, struct ctxsan_key key, unsigned outcome,
                     uint64_t count) {
  uint32_t earlier = key.earlier;
  unsigned parts = outcome != CTX_UNKNOWN_CALL && ctx_is_pattern(earlier) ? 8 : 1;
  for (unsigned byte = 0; byte < parts; byte++) {
    key.earlier = parts > 1 ? ctx_pattern_handle(earlier, byte) : earlier;
    add_count(collector, key, outcome, ctx_scaled(count / parts, scale_of(key, outcome)));
  }
}

static void add_entry(struct collector *collector, struct ctx_entry entry) {
  struct ctx_add_ons add_ons = ctx_add_ons_of(entry.key);
  uint64_t plain = ctx_toggle_salt(entry.key, add_ons);
  struct ctxsan_key key = {ctx_key_handle(plain), ctx_key_earlier(plain), add_ons.object,
                           add_ons.scope & ~CTX_COUNTS_BYTES};
  add_pair(collector, key, ctx_key_outcome(plain), entry.value);
  if (add_ons.scope & CTX_COUNTS_BYTES)
    add_count(collector, (struct ctxsan_key){.context = key.context, .object = key.object},
              ctx_bytes_outcome(ctx_key_outcome(plain)),
              ctx_scaled(entry.value, ctx_site_scale(key.context)));
}

static uint32_t handle_of(const struct ctx_entry *entry) {
  return ctx_key_handle(ctx_toggle_salt(entry->key, ctx_add_ons_of(entry->key)));
}

static int by_handle(const void *a, const void *b, void *table) {
  const struct ctx_entry *entries = table;
  uint32_t x = handle_of(&entries[*(const uint32_t *)a]),
           y = handle_of(&entries[*(const uint32_t *)b]);
  return CTX_ORDER(x, y);
}

/* A large table is read in the order of its handles, which is that of the tree. The profile
 * is then smaller, and whatever reads it stays in the cache. An entry's key never changes. */
static void add_in_order(struct collector *collector, const struct ctx_entry *entries,
                         uint32_t count) {
  enum { BUCKETS = 1 << 16 };
  struct ctx_arena *arena = collector->paths->builder->arena;
  uint32_t width = collector->paths->handle_limit / BUCKETS + 1, used = 0;
  uint32_t *starts = CTX_NEW(arena, uint32_t, BUCKETS + 1);
  uint8_t *is_used = CTX_NEW(arena, uint8_t, count);
  for (uint32_t i = 0; i < count; i++)
    if (entries[i].key && entries[i].value) {
      is_used[i] = true;
      starts[handle_of(&entries[i]) / width % BUCKETS + 1]++;
      used++;
    }
  for (uint32_t i = 0; i < BUCKETS; i++)
    starts[i + 1] += starts[i];
  uint32_t *order = CTX_NEW(arena, uint32_t, used);
  for (uint32_t i = 0; i < count; i++)
    if (is_used[i])
      order[starts[handle_of(&entries[i]) / width % BUCKETS]++] = i;
  ctx_arena_release(arena, is_used, count, sizeof *is_used);
  for (uint32_t bucket = 0, i = 0; bucket < BUCKETS; bucket++) { /* Each start is now an end. */
    ctx_sort(order + i, starts[bucket] - i, sizeof *order, by_handle, (void *)entries);
    for (; i < starts[bucket]; i++)
      add_entry(collector, entries[order[i]]);
  }
  ctx_arena_release(arena, order, used, sizeof *order);
  ctx_arena_release(arena, starts, BUCKETS + 1, sizeof *starts);
}

static void add_entries(struct collector *collector, const struct ctx_entry *entries,
                        uint64_t count) {
  enum { LARGE = 1 << 17 };
  if (count >= LARGE) {
    add_in_order(collector, entries, (uint32_t)count);
    return;
  }
  for (uint64_t i = 0; i < count; i++)
    if (entries[i].key && entries[i].value)
      add_entry(collector, entries[i]);
}

static void offer(struct collector *collector, struct ctxsan_key key, struct ctxsan_counts counts) {
  if (collector->has_counting_clients)
    ctx_clients_add_counts(collector->paths->builder,
                           ctx_paths_row(collector->paths, collector->thread, key), counts);
}

static void add_machine_site(struct collector *collector, struct ctxsan_key key, uint32_t base,
                             const struct ctxsan_site *site, uint64_t count) {
  if (site->kind == CTXSAN_SITE_CODE) {
    offer(collector, key, (struct ctxsan_counts){.fetches = count});
    return;
  }
  key.earlier = base && site->cause ? base + site->cause : 0;
  offer(collector, key,
        (struct ctxsan_counts){.spills = site->kind == CTXSAN_SITE_SPILL ? count : 0,
                               .reloads = site->kind == CTXSAN_SITE_RELOAD ? count : 0,
                               .pushes = site->kind == CTXSAN_SITE_PUSH ? count : 0,
                               .slots = site->slots,
                               .is_float = site->lane != CTXSAN_LANE_INTEGER});
}

static void add_sites(struct collector *collector, const struct ctx_frame *frame,
                      const uint64_t *counters) {
  const struct ctxsan_site *sites = ctx_sites_of(frame->function);
  if (counters[sites[0].counter])
    offer(collector, (struct ctxsan_key){.context = frame->shared.base},
          (struct ctxsan_counts){.calls = counters[sites[0].counter]});
  for (uint32_t i = frame->function->slot_count; i < frame->function->site_count; i++) {
    struct ctxsan_key key = {.context = frame->shared.base + i};
    uint64_t runs = counters[sites[i].counter];
    bool loads = sites[i].kind == CTXSAN_SITE_LOAD || sites[i].kind == CTXSAN_SITE_UPDATE;
    bool stores = sites[i].kind == CTXSAN_SITE_STORE || sites[i].kind == CTXSAN_SITE_UPDATE;
    if (runs && sites[i].kind >= CTXSAN_SITE_CODE)
      add_machine_site(collector, key, frame->shared.base, &sites[i], runs);
    if (!runs || !(loads || stores))
      continue;
    if (!ctx_watch.objects) /* The hooks then count bytes, by object. */
      add_count(collector, key, loads ? CTX_LOADED : CTX_STORED, runs * sites[i].bytes);
    offer(collector, key,
          (struct ctxsan_counts){.loads = loads ? runs : 0, .stores = stores ? runs : 0});
  }
}

/* Only on_counts needs instructions by line. The report needs them by loop, in far fewer contexts.
 */
static void add_work(struct collector *collector, struct ctx_frame *frame,
                     const uint64_t *counters) {
  const struct ctxsan_function *function = frame->function;
  const struct ctxsan_unit *unit = ctx_unit_of(function);
  const struct ctxsan_work *work = ctx_work_of(function);
  bool by_line = collector->has_counting_clients;
  uint32_t context = 0, loop = 0;
  for (uint32_t i = 0; i < function->work_count; i++) {
    uint64_t count = counters[work[i].counter] * work[i].instructions;
    if (!count)
      continue;
    if (by_line || !context || loop != work[i].loop) {
      loop = work[i].loop;
      uint32_t place = by_line ? work[i].place
                       : loop  ? CTX_UNIT_TABLE(unit, struct ctxsan_loop, loops)[loop].place
                               : ctx_sites_of(function)[0].place;
      context = ctx_paths_place(collector->paths, frame, place, loop);
    }
    collector->paths->builder->profile.contexts[context].instructions += count;
    if (by_line)
      ctx_clients_add_counts(
          collector->paths->builder,
          (struct ctx_profile_row){.thread = collector->thread, .context = context},
          (struct ctxsan_counts){.instructions = count});
  }
}

static void add_frame(struct collector *collector, struct ctx_frame *frame,
                      const uint64_t *counters) {
  add_sites(collector, frame, counters);
  add_work(collector, frame, counters);
  if (ctx_runs(CTX_ANALYSIS_repeated_walk))
    ctx_walks_add_frame(&collector->walks, collector->thread, frame, counters);
  if (ctx_runs(CTX_ANALYSIS_scalar_loop))
    ctx_scalar_loops_add_frame(&collector->scalar_loops, collector->thread, frame, counters);
  if (ctx_runs(CTX_ANALYSIS_costly_call))
    ctx_costly_calls_add_frame(&collector->costly_calls, collector->thread, frame, counters);
}

/* Their bytes are exact, but nothing is known of their waste. */
static void add_missed_copies(void *data, uint32_t handle, uint64_t bytes) {
  struct collector *collector = data;
  const struct ctxsan_unit *unit;
  const struct ctxsan_site *site = ctx_site_of(handle, &unit);
  if (!site || handle >= collector->paths->handle_limit)
    return;
  const struct ctx_thread *thread = ctx_frame_of(handle)->thread;
  struct ctxsan_key key = {.context = handle};
  collector->thread = thread ? thread->number : 0;
  add(collector, CTX_ANALYSIS_dead_store, CTX_METRIC_ALL, key, bytes);
  add(collector, CTX_ANALYSIS_silent_store, CTX_METRIC_ALL, key, bytes);
  collector->stored.missed += (double)bytes;
  if (site->kind != CTXSAN_SITE_UPDATE)
    return;
  add(collector, CTX_ANALYSIS_redundant_load, CTX_METRIC_ALL, key, bytes);
  collector->loaded.missed += (double)bytes;
}

static void add_pairs(struct collector *collector) {
  for (struct ctx_thread *thread = ctx_threads; thread; thread = thread->next) {
    collector->thread = thread->number;
    add_entries(collector, thread->counts.entries, ctx_table_capacity(&thread->counts));
    for (uint32_t i = 0; CTX_LOAD(thread->credits) && i < CTX_CREDITS; i++) {
      struct ctx_entry credited = ctx_credited(thread->credits, i);
      if (credited.value)
        add_entry(collector, credited);
    }
    for (unsigned outcome = 0; outcome < CTX_OUTCOMES; outcome++)
      add_count(collector, (struct ctxsan_key){0}, outcome,
                ctx_scaled(thread->unplaced[outcome], ctx_site_scale(0)));
  }
  for (const struct ctx_retired *retired = ctx_retired; retired; retired = retired->next) {
    collector->thread = retired->number;
    if (!retired->frame)
      add_entries(collector, (const struct ctx_entry *)retired->words, retired->word_count / 2);
  }
}

void ctx_counted_collect(struct ctx_paths *paths, struct ctx_tree_counts *counts) {
  struct collector collector = {.paths = paths,
                                .walks.paths = paths,
                                .scalar_loops.paths = paths,
                                .costly_calls.paths = paths};
  ctx_describe_built_ins(paths->builder, collector.analyses);
  collector.has_counting_clients = ctx_clients_describe(paths->builder);
  /* Pairs first: a thread that still runs then never has more wasted bytes than bytes. */
  add_pairs(&collector);
  ctx_tree_counts_read(paths, counts);
  for (const struct ctx_frame_counts *each = counts->list; each < counts->list + counts->count;
       each++) {
    collector.thread = each->thread;
    add_frame(&collector, each->frame, each->counters);
  }
  if (ctx_options.sample > 1) {
    ctx_samples_each_missed_copy(add_missed_copies, &collector);
    ctx_describe_sampling(paths->builder, collector.analyses, collector.stored, collector.loaded);
  }
  if (ctx_runs(CTX_ANALYSIS_repeated_walk))
    ctx_walks_collect(&collector.walks, ctx_was_named(CTX_ANALYSIS_repeated_walk));
  if (ctx_runs(CTX_ANALYSIS_scalar_loop))
    ctx_scalar_loops_collect(&collector.scalar_loops, ctx_was_named(CTX_ANALYSIS_scalar_loop));
  if (ctx_runs(CTX_ANALYSIS_costly_call))
    ctx_costly_calls_collect(&collector.costly_calls, ctx_was_named(CTX_ANALYSIS_costly_call));
  ctx_blind_spots_collect(paths->builder, &collector.unknown_calls);
}
