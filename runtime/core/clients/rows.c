#include "core/clients/rows.h"

#include "core/base/lock.h"
#include "core/base/losses.h"
#include "core/base/options.h"
#include "core/clients/listeners.h"
#include "core/clients/notes.h"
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

static size_t row_size(const struct ctx_listener *listener) {
  return sizeof(struct ctx_client_row) + ctx_values_size(listener->client);
}

uint64_t *ctxsan_find_row(struct ctxsan_self *self, struct ctxsan_key key) {
  struct ctx_listener *listener = ctx_listener_of(self);
  uint64_t hash =
      ctx_hash(ctx_hash(0, ctx_pair(key.earlier, key.context)), ctx_pair(key.scope, key.object));
  struct ctx_entry *entry;
  struct ctx_client_row *row;
  do { /* Keys with one hash take the hashes that follow it. */
    entry = ctx_table_at(&listener->rows_by_key, hash | 1);
    row = entry ? (struct ctx_client_row *)entry->value : NULL;
    hash += 2;
  } while (row && memcmp(&row->key, &key, sizeof key) != 0);
  if (!row) {
    row = entry ? ctx_pool_take(&listener->thread->pool, row_size(listener)) : NULL;
    if (!row) {
      CTX_LOSE(pairs);
      return listener->unplaced;
    }
    row->key = key;
    row->next = listener->rows;
    CTX_STORE(listener->rows, row);
    entry->value = (uintptr_t)row;
  }
  *ctxsan_recent_row(self, key) = &row->key;
  return row->values;
}

void ctx_rows_hand_over(struct ctx_listener *listener) {
  static struct ctx_pool pool;
  uint32_t number = listener->thread->number;
  ctx_lock();
  struct retired_rows *old = NULL;
  if (listener->rows && listener->number != number &&
      retired_bytes >> 20 < ctx_options.max_thread_data)
    old = ctx_pool_take(&pool, sizeof *old);
  if (old) {
    *old = (struct retired_rows){retired, listener->rows, listener->analysis, listener->number};
    retired = old;
    retired_bytes += listener->rows_by_key.used * row_size(listener);
    for (struct ctx_client_row *row = listener->rows; row; row = row->next)
      *ctxsan_recent_row(&listener->self, row->key) = NULL;
    listener->rows = NULL;
    ctx_table_clear(&listener->rows_by_key);
    ctx_table_clear(&listener->blocks);
    listener->set_count = 0;
  } else if (listener->rows && listener->number != number) {
    CTX_LOSE(threads);
    number = CTX_THREAD_MANY;
  }
  listener->number = number;
  ctx_unlock();
}

static void zero_rows(struct ctx_listener *listener) {
  size_t size = listener->metric_count * sizeof(uint64_t);
  memset(listener->unplaced, 0, size);
  for (struct ctx_client_row *row = CTX_LOAD(listener->rows); row; row = row->next)
    memset(row->values, 0, size);
}

void ctx_rows_reset(void) {
  ctx_each_listener(zero_rows);
  retired = NULL;
  retired_bytes = 0;
  ctx_notes_reset();
  ctx_tallies_reset();
}

static void visit_rows(ctx_row_visitor *visit, void *data, uint32_t thread,
                       const struct ctx_client_row *row) {
  for (; row; row = row->next)
    visit(data, thread, row->key, row->values);
}

void ctx_rows_visit(unsigned analysis, ctx_row_visitor *visit, void *data) {
  for (struct ctx_thread *thread = ctx_threads; thread; thread = thread->next) {
    const struct ctx_listener *listener = ctx_listener_on(thread, analysis);
    if (listener) {
      visit_rows(visit, data, listener->number, CTX_LOAD(listener->rows));
      visit(data, listener->number, (struct ctxsan_key){0}, listener->unplaced);
    }
  }
  for (const struct retired_rows *old = retired; old; old = old->next)
    if (old->analysis == analysis)
      visit_rows(visit, data, old->number, old->rows);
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
