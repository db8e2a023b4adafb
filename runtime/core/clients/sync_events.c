#include "core/clients/sync_events.h"

#include "common/support/map.h"
#include "common/support/starts.h"
#include "common/support/syscall.h"
#include "core/contexts/thread.h"
#include "core/contexts/timer.h"
#include "core/contexts/tree.h"
#include "core/modules/marks.h"

#include <string.h>
#include <sys/stat.h>

void ctx_sync_deliver(struct ctxsan_sync sync) {
  CTX_UNTIMED;
  if (!sync.context)
    sync.context = ctx_call_handle(__ctxsan_tls.call);
  CTX_DELIVER(on_sync, &sync);
}

/* libc++ compiles the members of its mutexes, which only pass the call on. */
uint8_t ctx_sync_origin(const char *symbol) {
  const char *callee = ctxsan_site_of(ctx_call_handle(__ctxsan_tls.call)).callee;
  bool is_direct =
      !strcmp(callee, symbol) || (ctx_starts_with(callee, "_ZNSt3__1") && strstr(callee, "mutex"));
  return is_direct ? 0 : CTXSAN_SYNC_LIBRARY;
}

static uint8_t order_of(uint32_t did, enum ctxsan_atomic side) {
  return !(did & side)                    ? CTXSAN_SYNC_RELAXED
         : did & CTXSAN_ATOMIC_SEQUENTIAL ? CTXSAN_SYNC_SEQUENTIAL
                                          : 0;
}

void ctx_sync_atomic_load(uintptr_t address, uint32_t size, uint32_t handle, uint32_t did) {
  if (did & CTXSAN_ATOMIC_LOADED)
    CTX_SYNC(ACQUIRE, ATOMIC, address, .context = handle, .number = size,
             .flags = order_of(did, CTXSAN_ATOMIC_ACQUIRES));
}

void ctx_sync_atomic_store(uintptr_t address, uint32_t size, uint32_t handle, uint32_t did) {
  if (did & CTXSAN_ATOMIC_STORED)
    CTX_SYNC(RELEASE, ATOMIC, address, .context = handle, .number = size,
             .flags = order_of(did, CTXSAN_ATOMIC_RELEASES) |
                      (did & CTXSAN_ATOMIC_LOADED ? 0 : CTXSAN_SYNC_REPLACES));
}

void __ctxsan_fence(uint32_t did) {
  if (did & CTXSAN_ATOMIC_ACQUIRES)
    CTX_SYNC(ACQUIRE, FENCE, 0, .flags = order_of(did, CTXSAN_ATOMIC_ACQUIRES));
  if (did & CTXSAN_ATOMIC_RELEASES)
    CTX_SYNC(RELEASE, FENCE, 0, .flags = order_of(did, CTXSAN_ATOMIC_RELEASES));
}

/* Both ends of a pipe have one inode; those of a connection do not. A terminal or /dev/null brings
 * nothing from one thread to another. */
void ctx_sync_channel(enum ctxsan_sync_operation operation, int descriptor, uint32_t handle) {
  struct stat file = {0};
  if (ctx_is_only_thread() || ctx_syscall(SYS_fstat, descriptor, &file))
    return;
  CTX_SYNC(UNSEEN, CHANNEL, 0, .context = handle);
  if (!S_ISCHR(file.st_mode))
    ctx_sync_deliver((struct ctxsan_sync){
        .operation = operation,
        .kind = CTXSAN_SYNC_CHANNEL,
        .context = handle,
        .object = S_ISSOCK(file.st_mode) ? 0 : ctx_hash(ctx_hash(0, file.st_dev), file.st_ino)});
}

static _Thread_local struct ctxsan_sync expected;

void ctx_sync_expect_callback(struct ctxsan_sync sync) { expected = sync; }

bool ctx_sync_expects_callback(uint32_t handle) { return handle && expected.context == handle; }

/* Another thread may be told to drop its reference later, and yet do so first. */
void ctx_sync_drop_reference(uintptr_t count, uint32_t handle) {
  struct ctxsan_sync sync = {.object = count,
                             .context = handle,
                             .operation = CTXSAN_SYNC_RELEASE,
                             .kind = CTXSAN_SYNC_ATOMIC};
  ctx_sync_deliver(sync);
  sync.operation = CTXSAN_SYNC_ACQUIRE;
  ctx_sync_deliver(sync);
  ctx_sync_expect_callback(sync);
}

enum { MOST_AT_EXIT = 4 };
static _Thread_local uintptr_t counts_at_exit[MOST_AT_EXIT];
static _Thread_local uint32_t drops_at_exit;

void ctx_sync_drop_reference_at_exit(uintptr_t count) {
  counts_at_exit[drops_at_exit++ % MOST_AT_EXIT] = count;
}

/* An entry knows its function by the hash. All uninstrumented handlers are one. */
void ctx_sync_install_handler(const void *function) {
  CTX_SYNC(RELEASE, HANDLER,
           ctx_is_instrumented(function) ? ctx_mark_of(function)->symbol_hash : 0);
}

void ctx_sync_signalled(void) { CTX_SYNC(ACQUIRE, HANDLER, 0); }

void ctx_sync_called_back(const struct ctxsan_function *function, uint32_t handle) {
  CTX_SYNC(ACQUIRE, HANDLER, function->symbol_hash);
  if (ctx_sync_expects_callback(handle)) {
    ctx_sync_deliver(expected);
    expected.context = 0;
  }
  for (uint32_t i = 0; !handle && i < ctx_min(drops_at_exit, MOST_AT_EXIT); i++)
    CTX_SYNC(ACQUIRE, ATOMIC, counts_at_exit[i], .number = sizeof(long),
             .flags = drops_at_exit > MOST_AT_EXIT ? CTXSAN_SYNC_ABANDONED : 0);
}

/* The calls of the loader that are in progress: all, and this thread's. */
static uint32_t loader_calls;
static _Thread_local uint32_t own_loader_calls;

/* A release shows only once its call has returned, so another thread's call may be hiding one. */
void ctx_sync_loader_acquire(uint32_t handle) {
  if (!ctx_is_only_thread())
    CTX_SYNC(ACQUIRE, ONCE, &loader_calls, .context = handle,
             .flags = CTX_LOAD(loader_calls) > own_loader_calls ? CTXSAN_SYNC_ABANDONED : 0);
}

static void pass_through_loader(uint32_t handle) {
  ctx_sync_loader_acquire(handle);
  if (!ctx_is_only_thread())
    CTX_SYNC(RELEASE, ONCE, &loader_calls, .context = handle);
}

void ctx_sync_loader_enter(uint32_t handle) {
  __atomic_add_fetch(&loader_calls, 1, __ATOMIC_SEQ_CST);
  own_loader_calls++;
  pass_through_loader(handle);
}

void ctx_sync_loader_leave(uint32_t handle) {
  pass_through_loader(handle);
  own_loader_calls--;
  __atomic_sub_fetch(&loader_calls, 1, __ATOMIC_SEQ_CST);
}
