/* clients.h: delivers events to the clients that run.
 *
 * A listener is one client on one thread. The reentrancy guard of inline.h keeps a thread's
 * callbacks from nesting, and a new generation sends every thread through ctx_clients_catch_up. */
#ifndef CTX_CORE_CLIENTS_CLIENTS_H
#define CTX_CORE_CLIENTS_CLIENTS_H

#include "core/base/analyses.h"
#include "core/base/table.h"
#include "ctxsan/inline.h"

struct ctx_thread;

/* X(callback, its parameter, the hooks that it needs) */
#define CTX_EACH_EVENT(X)                                                                          \
  X(on_load, const struct ctxsan_access *, VALUES)                                                 \
  X(on_store, const struct ctxsan_access *, VALUES)                                                \
  X(on_allocate, const struct ctxsan_allocation *, ACCESSES)                                       \
  X(on_free, const struct ctxsan_allocation *, ACCESSES)                                           \
  X(on_block, const struct ctxsan_block *, ACCESSES)                                               \
  X(on_array, const struct ctxsan_array *, TREE)                                                   \
  X(on_sync, const struct ctxsan_sync *, ACCESSES)                                                 \
  X(on_prefetch, const struct ctxsan_access *, ACCESSES)                                           \
  X(on_call, ctxsan_context, CALLS)                                                                \
  X(on_return, ctxsan_context, CALLS)                                                              \
  X(on_loop, const struct ctxsan_loop_event *, LOOPS)                                              \
  X(on_branch, const struct ctxsan_branch *, BRANCHES)                                             \
  X(on_fetch, const struct ctxsan_fetch *, FETCHES)                                                \
  X(on_operation, const struct ctxsan_operation *, OPERATIONS)                                     \
  X(on_pure_call, const struct ctxsan_pure_call *, VALUES)                                         \
  X(on_io, const struct ctxsan_io *, CALLEES)                                                      \
  X(on_math_call, const struct ctxsan_operation *, VALUES)

enum ctx_event {
#define CTX_NAME_EVENT(callback, ...) CTX_EVENT_##callback,
  CTX_EACH_EVENT(CTX_NAME_EVENT) CTX_EVENT_COUNT
};

/* Its key is followed by its values. */
struct ctx_client_row {
  struct ctx_client_row *next;
  struct ctxsan_key key;
  uint64_t values[];
};

struct ctx_listener {
  const struct ctxsan_client *calls; /* The client, or for an outside one its wrappers. */
  struct ctx_listener *next[CTX_EVENT_COUNT];
  const struct ctxsan_client *client;
  struct ctx_thread *thread;
  unsigned analysis, metric_count;
  bool is_live;    /* Between on_thread_begin and on_thread_end. */
  uint32_t number; /* The thread that its rows are filed under. */
  uint32_t set_count;
  uint64_t gaps; /* The times unwatched that it has been told of. */
  struct ctx_client_row *rows;
  struct ctx_table rows_by_key, blocks;
  uint64_t *unplaced; /* The row for what there is no memory to keep apart. */
  struct ctxsan_self self;
};

CTX_INLINE struct ctx_listener *ctx_listener_of(struct ctxsan_self *self) {
  return (struct ctx_listener *)((char *)self - offsetof(struct ctx_listener, self));
}

extern CTX_HIDDEN _Thread_local struct ctx_listener *ctx_first_listener[CTX_EVENT_COUNT];

struct ctx_clients {
  /* A bit for each that some client wants now. */
  _Alignas(64) uint32_t events;
  uint32_t wanted; /* The same, watched or not. */
  uint64_t running, watching;
  uint64_t unsampled;     /* Those that watch between bursts too, and so count exactly. */
  uint64_t only_counting; /* Those that run, and want no events. */
  uint64_t gaps[CTX_MOST_ANALYSES];
};
extern CTX_HIDDEN struct ctx_clients ctx_clients;

#define CTX_WANTS(callback) (ctx_clients.events >> CTX_EVENT_##callback & 1)

/* Returns the generation to go on with, or 0 if the event cannot be delivered now. */
uintptr_t ctx_clients_catch_up(enum ctx_event event, uintptr_t argument);

#define CTX_EACH_LISTENER(callback, argument, ...)                                                 \
  do {                                                                                             \
    uintptr_t found = __ctxsan_delivery.guard;                                                     \
    if (CTX_LIKELY(found == __ctxsan_generation.now) ||                                            \
        (found = ctx_clients_catch_up(CTX_EVENT_##callback, (uintptr_t)(argument))))               \
      CTXSAN_GUARDED(                                                                              \
          found,                                                                                   \
          for (struct ctx_listener *listener = ctx_first_listener[CTX_EVENT_##callback]; listener; \
               listener = listener->next[CTX_EVENT_##callback]) { __VA_ARGS__; });                 \
  } while (0)

/* Test CTX_WANTS first. */
#define CTX_DELIVER(callback, argument)                                                            \
  CTX_EACH_LISTENER(callback, argument, listener->calls->callback(&listener->self, argument))

/* The same, with an object at hand. */
#define CTX_DELIVER_WITH(callback, argument, at_hand)                                              \
  CTX_EACH_LISTENER(callback, argument, listener->self.object = (at_hand);                         \
                    listener->calls->callback(&listener->self, argument);                          \
                    listener->self.object = 0)

/* Call these with the lock held. The first starts the clients among these analyses, and stops the
 * others. */
void ctx_clients_run(uint64_t analyses);
/* These clients get events from now on. */
void ctx_clients_watch(uint64_t analyses);
void ctx_clients_forked(void);

/* Once nothing more is watched: ends every thread, and then the clients. */
void ctx_clients_exit(void);

/* Whether a client that runs has one of these flags, or has shadow memory to be zeroed. */
bool ctx_clients_have(uint32_t flags);
bool ctx_clients_need_lifetimes(void);

#endif
