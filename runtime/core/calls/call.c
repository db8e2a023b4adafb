/* call.c: the accesses that a model reports for an uninstrumented function. */
#include "core/calls/call.h"

#include "common/support/pages.h"
#include "core/accesses/dispatch.h"
#include "core/base/watch.h"
#include "core/clients/sync_events.h"
#include "core/contexts/counts.h"
#include "core/contexts/thread.h"
#include "core/objects/objects.h"
#include "core/shadow/shadow.h"

#include <string.h>

enum { MOST_BUFFERS = 64, MOST_BYTES = 64 << 20, UNKNOWN_CAPACITY = 1 << 16, STEP = 256 };

/* The old bytes of the buffers of one call. A later call, from a callback or a signal handler,
 * takes the next ticket and the space; the earlier call's stores then do not count as silent. */
struct ctx_snapshot {
  uint16_t ticket;
  unsigned count;
  uint64_t used, capacity;
  char *bytes;
  struct buffer {
    uintptr_t address;
    uint64_t size, offset;
  } buffers[MOST_BUFFERS];
};

static struct ctx_access access_of(const struct ctx_call *call, const void *address, size_t size,
                                   const void *value) {
  struct ctx_access access =
      ctx_storing((uintptr_t)address, size, call->handle, CTXSAN_LANE_BYTES, value);
  access.origin = CTXSAN_ACCESS_LIBRARY;
  return access;
}

void ctx_call_is_blind_spot(const struct ctx_call *call) {
  ctx_count(call->handle, call->target, CTX_UNKNOWN_CALL, 1);
  CTX_SYNC(UNSEEN, CHANNEL, 0, .context = call->handle);
}

void ctx_call_out(const struct ctx_call *call) {
  ctx_set_call_out(call->handle, true);
  ctx_call_out_stack = (uintptr_t)__builtin_frame_address(0);
  ctx_leave_instrumented_code();
}

void ctx_call_unknown(const struct ctx_call *call) {
  ctx_call_is_blind_spot(call);
  for (uint32_t i = 0; i < call->arg_count; i++)
    ctx_lend((const void *)call->args[i]);
  ctx_call_out(call);
}

void ctx_call_load(const struct ctx_call *call, const void *from, size_t size) {
  ctx_access_load(access_of(call, from, size, from));
}

void ctx_call_store(const struct ctx_call *call, void *to, const void *value, size_t size) {
  ctx_access_store(access_of(call, to, size, value));
}

void ctx_call_fill(const struct ctx_call *call, void *to, int byte, size_t size) {
  struct ctx_access access = access_of(call, to, size, &(char){(char)byte});
  access.is_fill = true;
  ctx_access_store(access);
}

/* How far the stored bytes at the start of a buffer reach. Only they can be stored silently, and
 * having been stored, they can be read. */
static uint64_t stored_prefix(uintptr_t begin, uint64_t capacity) {
  uintptr_t at = ctx_round_down(begin, STEP);
  for (; at < begin + capacity; at += STEP) {
    const struct ctx_chunk *chunk = ctx_chunk_at(at);
    if (!chunk)
      break;
    uint64_t states = 0;
    for (unsigned i = 0; i < STEP; i += 8)
      states |= ctx_read(&chunk->state[ctx_chunk_offset(at) + i], 8);
    if (!(states & ctx_repeat(CTX_STORE_CLASS, 8)) &&
        !chunk->zeroed[ctx_chunk_offset(at) / CTX_ZEROED_UNIT])
      break;
  }
  return at <= begin ? 0 : ctx_min(at - begin, capacity);
}

/* Outgrown space stays mapped, since a signal may have interrupted its use. */
static bool reserve(struct ctx_snapshot *snapshot, uint64_t size) {
  if (snapshot->used + size <= snapshot->capacity)
    return true;
  uint64_t capacity = ctx_round_up(2 * (snapshot->used + size), UNKNOWN_CAPACITY);
  char *bytes = ctx_pages_map(capacity);
  if (!bytes)
    return false;
  if (snapshot->bytes) {
    memcpy(bytes, snapshot->bytes, snapshot->used);
    ctx_pages_release(snapshot->bytes, snapshot->capacity);
  }
  snapshot->bytes = bytes;
  snapshot->capacity = capacity;
  return true;
}

void ctx_call_may_store(struct ctx_call *call, void *to, size_t capacity) {
  uintptr_t address = (uintptr_t)to;
  if (!ctx_watch.values || address >> CTX_ADDRESS_BITS)
    return;
  struct ctx_object object;
  if (capacity > MOST_BYTES)
    capacity = ctx_min(ctx_object_find(address, &object) ? object.end - address : UNKNOWN_CAPACITY,
                       capacity == SIZE_MAX ? UNKNOWN_CAPACITY : MOST_BYTES);
  uint64_t size = stored_prefix(address, capacity);
  if (!size)
    return;
  struct ctx_thread *thread = ctx_thread();
  if (!thread->snapshot)
    thread->snapshot = ctx_pool_take(&thread->pool, sizeof *thread->snapshot);
  struct ctx_snapshot *snapshot = thread->snapshot;
  if (!snapshot)
    return;
  if (!call->ticket || call->ticket != snapshot->ticket) {
    snapshot->ticket = snapshot->ticket % UINT16_MAX + 1;
    call->ticket = snapshot->ticket;
    snapshot->count = 0;
    snapshot->used = 0;
  }
  unsigned index = snapshot->count;
  uint64_t offset = snapshot->used;
  if (index == MOST_BUFFERS || !reserve(snapshot, size) || offset + size > snapshot->capacity)
    return;
  if (ctx_blocks_are_readable)
    memcpy(snapshot->bytes + offset, to, size);
  else if (!ctx_peek(snapshot->bytes + offset, to, size))
    return;
  snapshot->buffers[index] = (struct buffer){address, size, offset};
  snapshot->count = index + 1;
  snapshot->used = offset + size;
}

void ctx_call_stored(const struct ctx_call *call, void *to, size_t size) {
  ctx_access_stored(call, access_of(call, to, size, to));
}

void ctx_access_stored(const struct ctx_call *call, struct ctx_access access) {
  access.old_size = 0;
  const struct ctx_snapshot *snapshot = call->ticket ? ctx_thread()->snapshot : NULL;
  for (unsigned i = 0; snapshot && snapshot->ticket == call->ticket && i < snapshot->count; i++) {
    const struct buffer *buffer = &snapshot->buffers[i];
    uint64_t skipped = access.address - buffer->address;
    if (skipped < buffer->size && buffer->size - skipped > access.old_size) {
      access.old = snapshot->bytes + buffer->offset + skipped;
      access.old_size = buffer->size - skipped;
    }
  }
  ctx_access_store(access);
}
