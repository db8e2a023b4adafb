/* collect.c: turns the threads' counters and tables into the rows of the built-in analyses. */
#include "core/accesses/tags.h"
#include "core/calls/callee.h"
#include "core/calls/math_calls.h"
#include "core/clients/notes.h"
#include "core/clients/rows.h"
#include "core/lock.h"
#include "core/losses.h"
#include "core/options/options.h"
#include "core/output/paths.h"
#include "core/tallies.h"
#include "core/watch.h"
#include "platform/symbolize.h"
#include "support/sort.h"

enum { BYTES, WASTED, OTHER }; /* The metrics of each default analysis. */
enum { CALLS, INSTRUCTIONS, LOADS, STORES };

#define METRICS(...)                                                                               \
  .metrics = (const struct ctxsan_metric[]) { __VA_ARGS__, {0} }
#define BYTES_METRIC(metric, text) {.name = #metric, .unit = "bytes", .help = text}
#define ALL_BYTES(text) {.name = "bytes", .unit = "bytes", .help = text, .is_base = true}
#define APPROX BYTES_METRIC(approx, "Changed by less than fp_tolerance.")

/* They are described as clients are, though the core counts for them. */
static const struct ctxsan_client descriptions[] = {
    [CTX_ANALYSIS_dead_store] = {.help = "Stores that nothing reads.",
                                 .flags = CTXSAN_BLAMES_EARLIER,
                                 METRICS(ALL_BYTES("All bytes stored."),
                                         BYTES_METRIC(wasted, "Stored again with no read between."),
                                         BYTES_METRIC(unread, "Freed before any read."))},
    [CTX_ANALYSIS_silent_store] = {.help = "Stores of the value that memory already holds.",
                                   METRICS(
                                       ALL_BYTES("All bytes stored."),
                                       BYTES_METRIC(wasted, "Stored with the value that they had."),
                                       APPROX)},
    [CTX_ANALYSIS_redundant_load] = {.help = "Loads of the value that the last load saw.",
                                     METRICS(
                                         ALL_BYTES("All bytes loaded."),
                                         BYTES_METRIC(wasted, "Loaded again with the same value."),
                                         APPROX)},
    [CTX_ANALYSIS_repeated_call] =
        {.help = "Calls to libm that repeat the last one's arguments.",
         METRICS({"calls", "calls", "All calls to long functions of libm.", .is_base = true},
                 {"wasted", "calls", .help = "Made with the same arguments as the last."})},
    [CTX_ANALYSIS_calls] = {.help = "Where the program runs.",
                            METRICS(
                                {"calls", "calls", .help = "Entries to the function."},
                                {"instructions", "instructions", .help = "IR instructions run."},
                                {"loads", "accesses", .help = "Instructions that load."},
                                {"stores", "accesses", .help = "Instructions that store."})},
};

struct collector {
  struct ctx_builder builder;
  struct ctx_paths paths;
  uint32_t analyses[CTX_BUILT_IN_COUNT]; /* Their indexes in the profile. */
  uint64_t running;                      /* A bit for each analysis that is in the profile. */
  uint32_t thread;
  struct ctx_map unknown_calls; /* By the callee's symbol, or its number as a target. */
};

static void add_row(struct collector *collector, enum ctx_analysis analysis, unsigned metric,
                    struct ctx_profile_row row, uint64_t count) {
  row.thread = collector->thread;
  ctx_builder_count(&collector->builder, collector->analyses[analysis], row, metric,
                    count * ctx_options.sample);
}

/* Makes contexts only for the analyses that run. */
static void add(struct collector *collector, enum ctx_analysis analysis, unsigned metric,
                struct ctxsan_key key, uint64_t count) {
  if (!(collector->running >> analysis & 1) || !count)
    return;
  struct ctx_profile_row row = ctx_paths_row(&collector->paths, collector->thread, key);
  if (analysis == CTX_ANALYSIS_dead_store && metric == OTHER) /* The store knows its field. */
    row.object = ctx_paths_object(&collector->paths, key.object, key.earlier);
  add_row(collector, analysis, metric, row, count);
}

static void add_unknown_call(struct collector *collector, uint32_t handle, uint32_t target,
                             uint64_t count) {
  const struct ctx_frame *frame = ctx_frame_of(handle);
  uint64_t key = target;
  if (!target && frame && frame->function)
    key = (uintptr_t)ctx_unit_string(
        ctx_unit_of(frame->function),
        ctx_sites_of(frame->function)[handle - frame->shared.base].callee);
  if (key)
    *ctx_map_at(collector->builder.arena, &collector->unknown_calls, key) += count;
}

static void add_count(struct collector *collector, struct ctxsan_key key, unsigned outcome,
                      uint64_t count) {
#define ADD(analysis, metric) add(collector, CTX_ANALYSIS_##analysis, metric, key, count)
  switch (outcome) {
  case CTX_UNREAD:
    ADD(dead_store, OTHER);
    break;
  case CTX_REDUNDANT:
    ADD(redundant_load, WASTED);
    break;
  case CTX_NEARLY_REDUNDANT:
    ADD(redundant_load, OTHER);
    break;
  case CTX_STORED:
    ADD(dead_store, BYTES);
    ADD(silent_store, BYTES);
    break;
  case CTX_LOADED:
    ADD(redundant_load, BYTES);
    break;
  case CTX_MATH_CALL:
    ADD(repeated_call, BYTES);
    break;
  case CTX_REPEATED_CALL:
    ADD(repeated_call, WASTED);
    break;
  case CTX_UNKNOWN_CALL:
    add_unknown_call(collector, key.context, key.earlier, count);
    break;
  default:
    if (outcome & CTX_DEAD)
      ADD(dead_store, WASTED);
    if (outcome & (CTX_SILENT | CTX_NEARLY_SILENT))
      ADD(silent_store, outcome & CTX_SILENT ? WASTED : OTHER);
  }
}

static void add_entry(struct collector *collector, struct ctx_entry entry) {
  struct ctx_tag tag = ctx_tag_of(entry.key);
  uint64_t plain = ctx_tag_key(entry.key, tag);
  struct ctxsan_key key = {ctx_key_handle(plain), ctx_key_earlier(plain), tag.object,
                           tag.scope & ~CTX_TAG_WHOLE};
  add_count(collector, key, ctx_key_outcome(plain), entry.value);
  if (tag.scope & CTX_TAG_WHOLE)
    add_count(collector, (struct ctxsan_key){.context = key.context, .object = key.object},
              ctx_bytes_outcome(ctx_key_outcome(plain)), entry.value);
}

static uint32_t handle_of(const struct ctx_entry *entry) {
  return ctx_key_handle(ctx_tag_key(entry->key, ctx_tag_of(entry->key)));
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
  struct ctx_arena *arena = collector->builder.arena;
  uint32_t width = collector->paths.handle_limit / BUCKETS + 1, used = 0;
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

static void add_sites(struct collector *collector, const struct ctx_frame *frame,
                      const uint64_t *counters) {
  const struct ctxsan_site *sites = ctx_sites_of(frame->function);
  add(collector, CTX_ANALYSIS_calls, CALLS, (struct ctxsan_key){.context = frame->shared.base},
      counters[sites[0].counter]);
  for (uint32_t i = frame->function->slot_count; i < frame->function->site_count; i++) {
    struct ctxsan_key key = {.context = frame->shared.base + i};
    uint64_t runs = counters[sites[i].counter];
    bool loads = sites[i].kind == CTXSAN_SITE_LOAD || sites[i].kind == CTXSAN_SITE_UPDATE;
    bool stores = sites[i].kind == CTXSAN_SITE_STORE || sites[i].kind == CTXSAN_SITE_UPDATE;
    if (!runs || !(loads || stores))
      continue;
    if (!ctx_watch.objects) /* The hooks then count bytes, by object. */
      add_count(collector, key, loads ? CTX_LOADED : CTX_STORED, runs * sites[i].bytes);
    add(collector, CTX_ANALYSIS_calls, LOADS, key, loads ? runs : 0);
    add(collector, CTX_ANALYSIS_calls, STORES, key, stores ? runs : 0);
  }
}

/* Only `calls` needs instructions by line. The others need them by loop, in far fewer contexts. */
static void add_work(struct collector *collector, struct ctx_frame *frame,
                     const uint64_t *counters) {
  const struct ctxsan_function *function = frame->function;
  const struct ctxsan_unit *unit = ctx_unit_of(function);
  const struct ctxsan_work *work =
      CTX_UNIT_TABLE(unit, struct ctxsan_work, work) + function->first_work;
  bool by_line = ctx_runs(CTX_ANALYSIS_calls);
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
      context = ctx_paths_place(&collector->paths, frame, place, loop);
    }
    collector->builder.profile.contexts[context].instructions += count * ctx_options.sample;
    if (by_line)
      add_row(collector, CTX_ANALYSIS_calls, INSTRUCTIONS,
              (struct ctx_profile_row){.context = context}, count);
  }
}

static void add_frame(struct collector *collector, struct ctx_frame *frame,
                      const uint64_t *counters) {
  add_sites(collector, frame, counters);
  add_work(collector, frame, counters);
}

static void add_threads(struct collector *collector) {
  for (struct ctx_thread *thread = ctx_threads; thread; thread = thread->next) {
    collector->thread = thread->number;
    /* Pairs first: a thread that still runs then never has more wasted bytes than bytes. */
    add_entries(collector, thread->counts.entries, ctx_table_capacity(&thread->counts));
    for (unsigned outcome = 0; outcome < CTX_OUTCOMES; outcome++)
      add_count(collector, (struct ctxsan_key){0}, outcome, thread->unplaced[outcome]);
    for (struct ctx_frame *frame = CTX_LOAD(thread->frames); frame; frame = frame->next)
      if (ctx_frame_has_run(frame))
        add_frame(collector, frame, ctx_frame_counters(frame));
  }
  for (const struct ctx_retired *retired = ctx_retired; retired; retired = retired->next) {
    collector->thread = retired->number;
    if (retired->frame)
      add_frame(collector, retired->frame, retired->words);
    else
      add_entries(collector, (const struct ctx_entry *)retired->words, retired->word_count / 2);
  }
}

static void add_blind_spots(struct collector *collector) {
  struct ctx_builder *builder = &collector->builder;
  uint32_t target_count = ctx_targets ? ctx_targets->number : 0;
  const struct ctxsan_callee **targets =
      CTX_NEW(builder->arena, const struct ctxsan_callee *, target_count + 1);
  for (const struct ctx_target *target = ctx_targets; target; target = target->next)
    targets[target->number] = &target->callee;
  for (uint32_t i = 0; i < collector->unknown_calls.count; i++) {
    struct ctx_map_entry entry = collector->unknown_calls.entries[i];
    const char *symbol =
        entry.key <= target_count ? targets[entry.key]->symbol : (const char *)entry.key;
    struct ctx_symbol found = {.name = symbol ? ctx_demangle(builder->arena, symbol) : NULL};
    if (!symbol)
      ctx_symbolize(builder->arena, (uintptr_t)targets[entry.key]->address, false, &found);
    ctx_builder_blind_spot(builder, found.name, entry.value * ctx_options.sample);
  }
}

static void describe_analyses(struct collector *collector) {
  struct ctx_builder *builder = &collector->builder;
  collector->running = ctx_watch.analyses;
  for (unsigned i = 0; i < sizeof descriptions / sizeof *descriptions; i++)
    if (collector->running >> i & 1)
      collector->analyses[i] =
          ctx_describe_analysis(builder, ctx_analyses[i].name, &descriptions[i]);
  if (!(collector->running >> CTX_ANALYSIS_repeated_call & 1))
    return;
  /* Few programs repeat math calls, and the others' reports need not mention them. */
  bool is_quiet = !(ctx_watch.named >> CTX_ANALYSIS_repeated_call & 1) && !ctx_math_calls_repeat();
  builder->profile.analyses[collector->analyses[CTX_ANALYSIS_repeated_call]].flags |=
      CTX_ANALYSIS_INCIDENTAL | (is_quiet ? CTX_ANALYSIS_QUIET : 0);
}

static void collect(struct ctx_arena *arena, struct ctx_profile *profile) {
  struct collector *collector = CTX_NEW(arena, struct collector, 1);
  struct ctx_builder *builder = &collector->builder;
  ctx_builder_init(builder, arena);
  builder->profile.threads = ctx_thread_count;
  builder->profile.sample = ctx_options.sample;
  describe_analyses(collector);
  ctx_paths_init(&collector->paths, builder);
  add_threads(collector);
  for (unsigned i = 0; i < ctx_analysis_count; i++)
    if (ctx_clients.running >> i & 1)
      ctx_rows_collect(&collector->paths, i);
  ctx_tallies_collect(&collector->paths, collector->running);
  ctx_notes_collect(builder);
  add_blind_spots(collector);
#define CTX_LOSS(name, advice) ctx_builder_loss(builder, #name, advice, ctx_losses.name);
#include "core/losses.def"
#include "core/retired.h"
  *profile = *ctx_builder_finish(builder);
}

void ctx_collect(struct ctx_arena *arena, struct ctx_profile *profile, bool last) {
  if (last) {
    ctx_watch_end();
    ctx_clients_exit();
    ctx_shadow_release_all();
  }
  /* The lock must not stay held if memory runs out. */
  jmp_buf outer;
  __builtin_memcpy(outer, arena->exhausted, sizeof outer);
  ctx_lock();
  bool is_exhausted = _setjmp(arena->exhausted);
  if (!is_exhausted)
    collect(arena, profile);
  ctx_unlock();
  __builtin_memcpy(arena->exhausted, outer, sizeof outer);
  if (is_exhausted)
    _longjmp(arena->exhausted, 1);
}
