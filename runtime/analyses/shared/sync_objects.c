#include "analyses/shared/sync_objects.h"

#include "analyses/shared/history.h"
#include "common/support/map.h"

enum { BUCKETS = 1 << 20, NAME_SHIFT = 56 };

bool ctx_sync_objects_create(struct ctx_sync_objects *objects) {
  objects->buckets = ctxsan_map(BUCKETS * sizeof *objects->buckets);
  return objects->buckets;
}

static uint64_t name(enum ctxsan_sync_kind kind, uintptr_t object) {
  return (uint64_t)kind << NAME_SHIFT | (object & ctx_low_bits(NAME_SHIFT));
}

/* Neighbours share a page of the table. Nothing is ever removed, so a search takes no lock. */
static struct ctx_sync_object *find(struct ctx_sync_objects *objects, uint64_t key, bool makes) {
  struct ctx_sync_object *_Atomic *bucket =
      &objects->buckets[(key / 4 + (ctx_hash(0, key >> 12) >> 40)) % BUCKETS];
  struct ctx_sync_object *first = *bucket, *made = NULL;
  for (;;) {
    for (struct ctx_sync_object *object = first; object; object = object->next)
      if (object->key == key)
        return object;
    if (!makes)
      return NULL;
    if (!made && !(made = ctxsan_take(sizeof *made))) {
      ctx_lose_order();
      return NULL;
    }
    made->key = key;
    made->next = first;
    if (atomic_compare_exchange_strong(bucket, &first, made))
      return made;
  }
}

struct ctx_sync_object *ctx_sync_object_of_thread(struct ctx_sync_objects *objects, uintptr_t id,
                                                  bool makes) {
  return find(objects, name(CTXSAN_SYNC_THREAD, id), makes);
}

/* An address has a mark in its cell once its object has been released, and so until the memory is
 * allocated anew. The last two bytes of a cell share one. */
static uint8_t mark_of(uintptr_t address) {
  return 1u << (address % CTX_CELL_BYTES < 7 ? address % CTX_CELL_BYTES : 6);
}

static uint8_t marks_at(struct ctxsan_self *self, uintptr_t address) {
  struct ctx_cell *cell = ctx_cell_at(self, address);
  uint8_t flags = cell ? atomic_load_explicit(&cell->flags, memory_order_acquire) : UINT8_MAX;
  if (cell && flags & CTX_CELL_LOCKED)
    ctx_cell_unlock(cell, flags = ctx_cell_lock(cell));
  return flags;
}

static void set_mark(struct ctxsan_self *self, uintptr_t address, bool is_set) {
  struct ctx_cell *cell = ctx_cell_at(self, address);
  if (cell)
    ctx_cell_unlock(cell, (ctx_cell_lock(cell) & ~mark_of(address)) | is_set * mark_of(address));
}

void ctx_sync_object_reset(struct ctxsan_self *self, uintptr_t address) {
  set_mark(self, address, false);
}

bool ctx_sync_object_has_neighbour(struct ctxsan_self *self, uintptr_t address) {
  return marks_at(self, address) & ~mark_of(address);
}

static bool is_named(const struct ctxsan_sync *sync) {
  return sync->kind >= CTXSAN_SYNC_DEPENDENCE;
}

static void renew(struct ctx_sync_object *object, uint32_t round) {
  ctx_clock_clear(&object->released);
  ctx_clock_clear(&object->other);
  object->late = NULL;
  object->round = round;
  object->arrivals = object->is_irregular = 0;
}

struct ctx_sync_object *ctx_sync_object_open(struct ctx_sync_objects *objects,
                                             struct ctxsan_self *self,
                                             const struct ctxsan_sync *sync, bool makes) {
  uintptr_t address = sync->object;
  if (!makes && !is_named(sync) && !(marks_at(self, address) & mark_of(address)))
    return NULL;
  struct ctx_sync_object *object =
      find(objects, is_named(sync) ? name(sync->kind, address) : address, makes);
  if (!object)
    return NULL;
  ctxsan_lock(&object->lock);
  if (makes && !is_named(sync) && !(marks_at(self, address) & mark_of(address))) {
    renew(object, object->round + 1);
    set_mark(self, address, true);
  } else if (sync->kind == CTXSAN_SYNC_DEPENDENCE && object->round != sync->number) {
    renew(object, sync->number);
  }
  return object;
}
