/* math_calls.c: compares a math call's arguments with the last in its context, and then with the
 * thread's last for that function. An entry of the thread's table is a hash of the arguments above
 * the handle of the call. */
#include "core/calls/math_calls.h"

#include "common/support/map.h"
#include "core/base/watch.h"
#include "core/clients/clients.h"
#include "core/clients/tallies.h"
#include "core/contexts/thread.h"

enum { ENOUGH_REPEATS = 32 };

static uint64_t repeats; /* Up to enough, so that threads soon stop writing it. */

bool ctx_math_calls_repeat(void) { return CTX_LOAD(repeats) >= ENOUGH_REPEATS; }
void ctx_math_calls_reset(void) { CTX_STORE(repeats, 0); }

/* Returns the handle of the call that was last under this key, if it had the same arguments. */
CTX_INLINE uint32_t exchange(struct ctx_table *table, uint64_t key, uint64_t call) {
  struct ctx_entry *entry = ctx_table_probe(table, key);
  if (CTX_UNLIKELY(!entry || entry->key != key) && !(entry = ctx_table_at(table, key)))
    return 0;
  uint64_t last = entry->value;
  entry->value = call;
  return (last ^ call) >> CTX_HANDLE_BITS ? 0 : ctx_key_handle(last);
}

void __ctxsan_math_call(uint32_t handle, uint64_t op, uint64_t first, uint64_t last) {
  if (!ctx_runs(CTX_ANALYSIS_repeated_call))
    return;
  struct ctx_thread *thread = ctx_thread();
  struct ctxsan_operator shape = __builtin_bit_cast(struct ctxsan_operator, op);
  /* No pair spans two threads that used one record, or a time unwatched. */
  uint64_t hash = ctx_hash(ctx_hash(0, ctx_pair(thread->serial, ctx_clients.gaps)), first);
  uint64_t call = (ctx_hash(ctx_hash(hash, last), 0) & ~ctx_low_bits(CTX_HANDLE_BITS)) | handle;
  uint32_t own = exchange(&thread->math_calls, handle, call);
  uint32_t other = exchange(&thread->math_calls, ctx_pair(shape.code, shape.size), call);
  ctx_count(handle, 0, CTX_MATH_CALL, 1);
  if (!own && !other)
    return;
  uint64_t key = ctx_count_key(handle, own ? own : other, CTX_REPEATED_CALL);
  uint64_t weight = ctxsan_sample_weight(ctx_table_get(&thread->counts, key));
  ctx_count_by_key(key, 1);
  if (weight)
    ctx_tally_operands(
        CTX_ANALYSIS_repeated_call,
        &(struct ctxsan_operation){handle, shape, .operands = {{first, 0}, {last, 0}}}, weight);
  if (!ctx_math_calls_repeat())
    CTX_ADD(repeats, 1);
}
