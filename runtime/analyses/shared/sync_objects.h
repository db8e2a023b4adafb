/* sync_objects.h: the locks, atomics and the like that threads release to, each with its clocks. */
#ifndef CTX_ANALYSES_SYNC_OBJECTS_H
#define CTX_ANALYSES_SYNC_OBJECTS_H

#include "analyses/shared/clock.h"

struct ctx_sync_object {
  struct ctx_sync_object *next;
  uint64_t key;
  struct ctxsan_lock lock;
  struct ctx_clock released;
  struct ctx_clock other;    /* What readers released; or a barrier's clock when it last opened. */
  struct ctx_progress *late; /* Of the thread that is to release it untold. */
  union {
    struct ctx_runner *runner;
    struct {
      uint32_t round, arrivals : 31, is_irregular : 1;
    };
  };
};

struct ctx_sync_objects {
  struct ctx_sync_object *_Atomic *buckets;
};

/* False if there is no memory. */
bool ctx_sync_objects_create(struct ctx_sync_objects *objects);

/* The object of an event, locked. Null if nothing has been released to it, unless `makes`. */
struct ctx_sync_object *ctx_sync_object_open(struct ctx_sync_objects *objects,
                                             struct ctxsan_self *self,
                                             const struct ctxsan_sync *sync, bool makes);

/* The one that holds the runner of a pthread_t, or null. It is not locked. */
struct ctx_sync_object *ctx_sync_object_of_thread(struct ctx_sync_objects *objects, uintptr_t id,
                                                  bool makes);

/* Forgets what was released at an address. */
void ctx_sync_object_reset(struct ctxsan_self *self, uintptr_t address);

/* Whether something was released at another address of the same cell. */
bool ctx_sync_object_has_neighbour(struct ctxsan_self *self, uintptr_t address);

#endif
