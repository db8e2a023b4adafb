#include "core/contexts/retired.h"

#include "core/base/lock.h"
#include "core/base/options.h"
#include "core/contexts/credits.h"
#include "core/contexts/samples.h"
#include "platform/unwind.h"

#include <string.h>

struct ctx_retired *ctx_retired;

static struct ctx_pool pool;
static uint64_t retired_bytes;

static struct ctx_retired *set_aside(const struct ctx_thread *thread, struct ctx_frame *frame,
                                     uint32_t word_count) {
  size_t size = sizeof(struct ctx_retired) + word_count * sizeof(uint64_t);
  struct ctx_retired *retired = ctx_pool_take(&pool, size);
  if (retired) {
    *retired = (struct ctx_retired){ctx_retired, frame, thread->number, word_count,
                                    (uint64_t *)(retired + 1)};
    ctx_retired = retired;
    retired_bytes += size;
  }
  return retired;
}

bool ctx_retire(struct ctx_thread *thread) {
  ctx_credits_settle(thread);
  if (retired_bytes >> 20 >= ctx_options.max_thread_data)
    return false;
  for (struct ctx_frame *frame = thread->frames; frame; frame = frame->next) {
    if (!ctx_frame_has_run(frame))
      continue;
    uint32_t count = frame->function->counter_count;
    struct ctx_retired *retired = set_aside(thread, frame, count);
    if (!retired)
      return false;
    ctx_samples_retire(frame);
    memcpy(retired->words, ctx_frame_counters(frame), count * sizeof(uint64_t));
    memset(ctx_frame_counters(frame), 0, count * sizeof(uint64_t));
  }
  if (!thread->counts.used)
    return true;
  struct ctx_retired *retired = set_aside(thread, NULL, 2 * thread->counts.used);
  if (!retired)
    return false;
  struct ctx_entry *entries = (struct ctx_entry *)retired->words;
  for (uint64_t i = 0, n = 0; i < ctx_table_capacity(&thread->counts) && n < thread->counts.used;
       i++)
    if (thread->counts.entries[i].key)
      entries[n++] = thread->counts.entries[i];
  ctx_table_clear(&thread->counts);
  return true;
}

void ctx_retire_in_place(struct ctx_thread *thread) {
  if (!thread->counts.entries || !ctx_is_in_signal_handler())
    return;
  ctx_lock();
  struct ctx_retired *retired = set_aside(thread, NULL, 0);
  struct ctx_table larger = retired ? ctx_table_larger(&thread->counts) : (struct ctx_table){0};
  if (larger.entries) {
    retired->words = (uint64_t *)thread->counts.entries;
    retired->word_count = 2 * ctx_table_capacity(&thread->counts);
    thread->counts = larger;
  }
  ctx_unlock();
}

void ctx_retired_forget(void) {
  ctx_retired = NULL;
  retired_bytes = 0;
}
