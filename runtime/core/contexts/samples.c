#include "core/contexts/samples.h"

#include "core/base/options.h"

/* For each counter of a frame. During a long burst, `in_long` lacks the counter's present value. */
struct share {
  uint64_t in_long, retired;
};

enum ctx_stage ctx_stage;

static struct ctx_table shares_by_frame, loose_ends[CTX_LOOSE_ENDS];
enum { ALL_LONG, WATCHED_LONG, WATCHED_SHORT, COPY_SUMS };
static struct ctx_table copies[COPY_SUMS]; /* Bytes, by handle. */
static struct ctx_pool pool;
static uint64_t longest, short_lengths, taken;
static unsigned __int128 short_squares;

uint64_t ctx_short_ratio(void) { return 3 * (uint64_t)ctx_options.sample; }

void ctx_samples_spend(uint64_t work) {
  struct ctx_thread *thread = ctx_thread();
  enum ctx_stage stage = CTX_LOAD(ctx_stage);
  thread->work.all += work;
  thread->work.in_short += stage == CTX_SHORT_BURST ? work : 0;
  thread->work.in_long += stage == CTX_LONG_BURST ? work : 0;
}

static void add_bytes(struct ctx_table *table, uint32_t handle, uint64_t bytes) {
  struct ctx_entry *entry = handle ? ctx_table_at(table, handle) : NULL;
  if (entry)
    entry->value += bytes;
}

void ctx_samples_copy(uint32_t handle, uint64_t size, bool is_watched) {
  if (size >= CTXSAN_LONG_COPY)
    add_bytes(&copies[ALL_LONG], handle, size);
  if (is_watched)
    add_bytes(&copies[size >= CTXSAN_LONG_COPY ? WATCHED_LONG : WATCHED_SHORT], handle, size);
}

void ctx_samples_taken(uint64_t bytes) { CTX_ADD(taken, bytes); }

static struct share *known_shares(const struct ctx_frame *frame) {
  return (struct share *)ctx_table_get(&shares_by_frame, (uintptr_t)frame);
}

/* Null if there is no memory. The frame's long bursts then count as short ones. */
static struct share *shares_of(const struct ctx_frame *frame) {
  struct ctx_entry *entry = ctx_table_at(&shares_by_frame, (uintptr_t)frame);
  if (entry && !entry->value)
    entry->value =
        (uintptr_t)ctx_pool_take(&pool, frame->function->counter_count * sizeof(struct share));
  return entry ? (struct share *)entry->value : NULL;
}

static void mark_long_burst(bool begins) {
  for (struct ctx_thread *thread = ctx_threads; thread; thread = thread->next)
    for (struct ctx_frame *frame = CTX_LOAD(thread->frames); frame; frame = frame->next) {
      struct share *shares = ctx_frame_has_run(frame) ? shares_of(frame) : NULL;
      for (uint32_t i = 0; shares && i < frame->function->counter_count; i++)
        shares[i].in_long += begins ? -ctx_frame_counters(frame)[i] : ctx_frame_counters(frame)[i];
    }
}

void ctx_samples_begin(enum ctx_stage stage, uint64_t length) {
  if ((stage == CTX_LONG_BURST) != (ctx_stage == CTX_LONG_BURST))
    mark_long_burst(stage == CTX_LONG_BURST);
  CTX_STORE(ctx_stage, stage);
  if (stage != CTX_IN_GAP)
    longest = ctx_max(longest, length);
  if (stage == CTX_SHORT_BURST) {
    short_lengths += length;
    short_squares += (unsigned __int128)length * length;
  }
}

void ctx_samples_retire(struct ctx_frame *frame) {
  struct share *shares = ctx_options.sample > 1 ? shares_of(frame) : NULL;
  for (uint32_t i = 0; shares && i < frame->function->counter_count; i++) {
    shares[i].retired += ctx_frame_counters(frame)[i];
    shares[i].in_long += ctx_stage == CTX_LONG_BURST ? ctx_frame_counters(frame)[i] : 0;
  }
}

void ctx_samples_loose_end(enum ctx_loose_end kind, uint32_t handle, uint64_t bytes) {
  add_bytes(&loose_ends[kind], handle, bytes);
}

void ctx_samples_reset(void) {
  ctx_table_clear(&shares_by_frame);
  CTX_STORE(taken, 0);
  for (unsigned sum = 0; sum < COPY_SUMS; sum++)
    ctx_table_clear(&copies[sum]);
  for (unsigned kind = 0; kind < CTX_LOOSE_ENDS; kind++)
    ctx_table_clear(&loose_ends[kind]);
}

/* ---- Estimates ------------------------------------------------------------------------------- */

static struct ctx_work whole;
static struct ctx_table short_work; /* By frame, plus one, once it is known. */

void ctx_samples_add_up(void) {
  whole = (struct ctx_work){0};
  ctx_table_clear(&short_work);
  for (const struct ctx_thread *thread = ctx_threads; thread; thread = thread->next) {
    whole.all += thread->work.all;
    whole.in_short += thread->work.in_short;
    whole.in_long += thread->work.in_long;
  }
}

static double share_of(uint64_t part, uint64_t all) { return (double)part / (double)all; }

/* As many bursts of one length would tell as much. */
static double burst_count(void) {
  double lengths = (double)short_lengths;
  return short_squares ? lengths * lengths / (double)short_squares : 1;
}

static uint64_t outside_long(struct ctx_work work) {
  return work.all - ctx_min(work.in_long, work.all);
}

/* Watching slows some threads more than others, so they do not get equal shares of a burst. One
 * that has met only a few bursts goes mostly by the share of the whole run. */
static double short_share(const struct ctx_thread *thread) {
  enum { FEW = 4 };
  if (!whole.in_short)
    return 1 / (double)ctx_short_ratio();
  double prior = FEW / burst_count();
  return ((double)thread->work.in_short + prior * (double)whole.in_short) /
         ((double)outside_long(thread->work) + prior * (double)outside_long(whole));
}

static uint64_t runs_of(struct ctx_frame *frame, uint32_t counter, uint64_t *in_long) {
  const struct share *shares = known_shares(frame);
  struct share share = shares ? shares[counter] : (struct share){0};
  uint64_t now = ctx_frame_counters(frame)[counter], runs = now + share.retired;
  *in_long = ctx_min(share.in_long + (ctx_stage == CTX_LONG_BURST ? now : 0), runs);
  return runs;
}

/* A frame's work may all come in as few short bursts as it would fill, however many runs it has. */
static double fewest_bursts(struct ctx_frame *frame) {
  struct ctx_entry *entry = frame && frame->function && whole.in_short
                                ? ctx_table_at(&short_work, (uintptr_t)frame)
                                : NULL;
  if (!entry)
    return burst_count();
  if (!entry->value) {
    const struct ctxsan_work *work = ctx_work_of(frame->function);
    entry->value = 1;
    for (uint32_t i = 0; i < frame->function->work_count; i++) {
      uint64_t in_long, runs = runs_of(frame, work[i].counter, &in_long);
      entry->value += (runs - in_long) * work[i].instructions;
    }
  }
  return 1 + burst_count() * share_of(entry->value, whole.in_short);
}

struct estimate {
  double scale, events;
};

/* A site's runs in long bursts are known, and the rest are estimated. For that, the former tell as
 * much as any others while they are few, and little once they are many, and so come in clusters. */
static struct estimate estimate(struct ctx_frame *frame, uint32_t counter) {
  enum { FEW = 16 };
  const struct ctx_thread *thread = frame ? frame->thread : NULL;
  if (!thread || !frame->function || !outside_long(thread->work)) {
    uint64_t watched = whole.in_short + whole.in_long;
    return (struct estimate){watched ? share_of(whole.all, watched) : (double)ctx_options.sample,
                             1};
  }
  uint64_t in_long, runs = runs_of(frame, counter, &in_long);
  double trust = FEW / (double)(FEW + runs);
  double events = (double)(runs - in_long) + trust * (double)in_long;
  double watched =
      short_share(thread) + trust * share_of(thread->work.in_long, outside_long(thread->work));
  double scale = runs ? ((double)in_long + events / watched) / (double)runs : 1 / watched;
  return (struct estimate){scale > 1 ? scale : 1, events > 1 ? events : 1};
}

/* Its runs count as no more than so many independent events. */
static struct estimate estimate_at(uint32_t handle, double most_events) {
  const struct ctxsan_unit *unit;
  const struct ctxsan_site *site = ctx_site_of(handle, &unit);
  struct estimate by_runs =
      site ? estimate(ctx_frame_of(handle), site->counter) : estimate(NULL, 0);
  by_runs.events = most_events < by_runs.events ? most_events : by_runs.events;
  double watched_long = (double)ctx_table_get(&copies[WATCHED_LONG], handle);
  if (!watched_long)
    return by_runs;
  double watched_short = (double)ctx_table_get(&copies[WATCHED_SHORT], handle);
  double guessed = watched_short * by_runs.scale;
  double all = (double)ctx_table_get(&copies[ALL_LONG], handle) + guessed;
  double certainty = all / (guessed + 1); /* Only that part of the bytes is left to chance. */
  return (struct estimate){all / (watched_long + watched_short),
                           by_runs.events * certainty * certainty};
}

void ctx_samples_each_missed_copy(void (*visit)(void *data, uint32_t handle, uint64_t bytes),
                                  void *data) {
  const struct ctx_table *table = &copies[ALL_LONG];
  for (uint64_t i = 0; i < ctx_table_capacity(table); i++) {
    struct ctx_entry entry = table->entries[i];
    if (entry.key && !ctx_table_get(&copies[WATCHED_LONG], entry.key))
      visit(data, entry.key, entry.value);
  }
}

double ctx_counter_scale(struct ctx_frame *frame, uint32_t counter) {
  return ctx_options.sample > 1 ? estimate(frame, counter).scale : 1;
}

double ctx_site_scale(uint32_t handle) {
  return ctx_options.sample > 1 ? estimate_at(handle, __builtin_inf()).scale : 1;
}

void ctx_error_add(struct ctx_error *error, uint32_t handle, uint64_t estimate) {
  if (ctx_options.sample == 1)
    return;
  error->total += (double)estimate;
  double events = estimate_at(handle, fewest_bursts(ctx_frame_of(handle))).events;
  error->variance += (double)estimate * (double)estimate / events;
}

/* The sites' part is large if a few big transfers, or short dense loops, make up the total. The
 * other part takes a burst's bytes to vary by as much as their mean, which covers programs with
 * very unlike phases. */
double ctx_error_margin(struct ctx_error error) {
  double total = error.total + error.missed;
  double of_sites = total > 0 ? error.variance / (total * total) : 0;
  return 2 * __builtin_elementwise_sqrt(of_sites + 1 / burst_count());
}

double ctx_samples_loose_bytes(enum ctx_loose_end kind) {
  const struct ctx_table *table = &loose_ends[kind];
  double bytes = kind == CTX_LAST_STORE ? (double)CTX_LOAD(taken) * ctx_site_scale(0) : 0;
  for (uint64_t i = 0; i < ctx_table_capacity(table); i++)
    if (table->entries[i].key)
      bytes += (double)table->entries[i].value * ctx_site_scale(table->entries[i].key);
  return bytes;
}

double ctx_samples_reach(void) {
  return longest && whole.all > longest ? share_of(longest, whole.all) : 1;
}
