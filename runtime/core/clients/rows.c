#include "core/clients/rows.h"

#include "core/base/lock.h"
#include "core/base/losses.h"
#include "core/base/options.h"
#include "core/calls/math_calls.h"
#include "core/clients/notes.h"
#include "core/clients/seats.h"
#include "core/clients/sets.h"
#include "core/clients/tallies.h"
#include "core/contexts/thread.h"
#include "core/owners/owners.h"
#include "core/shadow/shadow.h"

#include <string.h>

/* The rows of a thread that has gone. */
static struct retired_rows {
  struct retired_rows *next;
  struct ctx_client_row *rows;
  unsigned analysis;
  uint32_t number;
} *retired;
static uint64_t retired_bytes;

unsigned ctx_metric_count(const struct ctxsan_client *client) {
  unsigned count = 0;
  while (client->metrics && client->metrics[count].name)
    count++;
  return count;
}

size_t ctx_values_size(const struct ctxsan_client *client) {
  return ctx_max(ctx_metric_count(client) * sizeof(uint64_t), client->row_size);
}

static size_t row_size(const struct ctx_seat *seat) {
  return sizeof(struct ctx_client_row) + ctx_values_size(seat->client);
}

uint64_t *ctxsan_find_row(struct ctxsan_self *self, struct ctxsan_key key) {
  struct ctx_seat *seat = ctx_seat_of(self);
  uint64_t hash =
      ctx_hash(ctx_hash(0, ctx_pair(key.earlier, key.context)), ctx_pair(key.scope, key.object));
  struct ctx_entry *entry;
  struct ctx_client_row *row;
  do { /* Keys with one hash take the hashes that follow it. */
    entry = ctx_table_at(&seat->rows_by_key, hash | 1);
    row = entry ? (struct ctx_client_row *)entry->value : NULL;
    hash += 2;
  } while (row && memcmp(&row->key, &key, sizeof key) != 0);
  if (!row) {
    row = entry ? ctx_pool_take(&seat->thread->pool, row_size(seat)) : NULL;
    if (!row) {
      CTX_LOSE(pairs);
      return seat->unplaced;
    }
    row->key = key;
    row->next = seat->rows;
    CTX_STORE(seat->rows, row);
    entry->value = (uintptr_t)row;
  }
  *ctxsan_recent_row(self, key) = &row->key;
  return row->values;
}

void ctx_rows_hand_over(struct ctx_seat *seat) {
  static struct ctx_pool pool;
  uint32_t number = seat->thread->number;
  ctx_lock();
  struct retired_rows *old = NULL;
  if (seat->rows && seat->number != number && retired_bytes >> 20 < ctx_options.max_thread_data)
    old = ctx_pool_take(&pool, sizeof *old);
  if (old) {
    *old = (struct retired_rows){retired, seat->rows, seat->analysis, seat->number};
    retired = old;
    retired_bytes += seat->rows_by_key.used * row_size(seat);
    for (struct ctx_client_row *row = seat->rows; row; row = row->next)
      *ctxsan_recent_row(&seat->self, row->key) = NULL;
    seat->rows = NULL;
    ctx_table_clear(&seat->rows_by_key);
    ctx_table_clear(&seat->blocks);
    seat->set_count = 0;
  } else if (seat->rows && seat->number != number) {
    CTX_LOSE(threads);
    number = CTX_THREAD_MANY;
  }
  seat->number = number;
  ctx_unlock();
}

static void zero_rows(struct ctx_seat *seat) {
  size_t size = seat->metric_count * sizeof(uint64_t);
  memset(seat->unplaced, 0, size);
  for (struct ctx_client_row *row = CTX_LOAD(seat->rows); row; row = row->next)
    memset(row->values, 0, size);
}

void ctx_rows_reset(void) {
  ctx_each_seat(zero_rows);
  retired = NULL;
  retired_bytes = 0;
  ctx_notes_reset();
  ctx_tallies_reset();
  ctx_math_calls_reset();
}

/* ---- Into a profile ------------------------------------------------------------------------ */

struct collector {
  struct ctx_paths *paths;
  const struct ctxsan_metric *metrics;
  unsigned metric_count;
  uint32_t index;
  uint64_t *values;
};

static void add_row(const struct collector *collector, uint32_t thread, struct ctxsan_key key,
                    const uint64_t *values) {
  struct ctx_paths *paths = collector->paths;
  uint64_t any = 0;
  for (unsigned i = 0; i < collector->metric_count; i++) {
    uint64_t value = CTX_LOAD(values[i]);
    enum ctxsan_combine combine = collector->metrics[i].combine;
    any |= collector->values[i] = combine == CTXSAN_SUM     ? value * ctx_options.sample
                                  : combine == CTXSAN_UNION ? ctx_set_collect(paths->builder, value)
                                  : combine == CTXSAN_RATIO ? 0
                                                            : value;
  }
  if (any)
    ctx_builder_row(paths->builder, collector->index, ctx_paths_row(paths, thread, key),
                    collector->values);
}

static void add_rows(const struct collector *collector, uint32_t thread,
                     const struct ctx_client_row *row) {
  for (; row; row = row->next)
    add_row(collector, thread, row->key, row->values);
}

void ctx_rows_collect(struct ctx_paths *paths, unsigned analysis) {
  const struct ctxsan_client *client = ctx_analyses[analysis].client;
  unsigned count = ctx_metric_count(client);
  ctx_clients_profile(paths, analysis);
  struct collector collector = {paths, client->metrics, count,
                                ctx_describe_analysis(paths->builder, client->name, client),
                                CTX_NEW(paths->builder->arena, uint64_t, count)};
  for (struct ctx_thread *thread = ctx_threads; thread; thread = thread->next) {
    const struct ctx_seat *seat = ctx_seat_on(thread, analysis);
    if (seat) {
      add_rows(&collector, seat->number, CTX_LOAD(seat->rows));
      add_row(&collector, seat->number, (struct ctxsan_key){0}, seat->unplaced);
    }
  }
  for (const struct retired_rows *old = retired; old; old = old->next)
    if (old->analysis == analysis)
      add_rows(&collector, old->number, old->rows);
}

uint32_t ctx_describe_analysis(struct ctx_builder *builder, const char *name,
                               const struct ctxsan_client *client) {
  uint32_t index =
      ctx_builder_analysis(builder, name, client->help,
                           client->flags & CTXSAN_BLAMES_EARLIER ? CTX_ANALYSIS_BLAMES_EARLIER : 0);
  for (const struct ctxsan_metric *metric = client->metrics; metric->name; metric++) {
    bool is_ratio = metric->combine == CTXSAN_RATIO;
    ctx_builder_metric(
        builder, index,
        (struct ctx_profile_metric){.name = ctx_builder_string(builder, metric->name),
                                    .unit = ctx_builder_string(builder, metric->unit),
                                    .help = ctx_builder_string(builder, metric->help),
                                    .combine = metric->combine,
                                    .flags = metric->is_base ? CTX_METRIC_BASE : 0,
                                    .numerator = is_ratio ? metric->numerator : 0,
                                    .denominator = is_ratio ? metric->denominator : 0});
  }
  return index;
}
