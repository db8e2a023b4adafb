#include "core/shadow/regions.h"

#include "common/support/pages.h"
#include "core/base/lock.h"
#include "core/shadow/shadow.h"

#include <string.h>

/* A reader tries again if `version` was odd or has changed. An outgrown array stays mapped. */
static struct layer {
  struct ctx_object *regions;
  size_t count, capacity;
  uint64_t version;
} layers[CTX_LAYERS];

static size_t first_after(const struct ctx_object *regions, size_t count, uintptr_t address) {
  size_t low = 0;
  while (low < count) {
    size_t middle = (low + count) / 2;
    if (regions[middle].end <= address)
      low = middle + 1;
    else
      count = middle;
  }
  return low;
}

bool ctx_regions_next(enum ctx_layer which, uintptr_t address, struct ctx_object *found) {
  const struct layer *layer = &layers[which];
  for (;;) {
    uint64_t version = CTX_LOAD(layer->version);
    size_t count = CTX_LOAD(layer->count);
    const struct ctx_object *regions = CTX_LOAD(layer->regions);
    size_t index = first_after(regions, count, address);
    if (index < count)
      *found = regions[index];
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    if (version % 2 == 0 && version == CTX_LOAD(layer->version))
      return index < count;
    ctx_lock(); /* Sleep until the writer is done. */
    ctx_unlock();
  }
}

static bool reserve(struct layer *layer, size_t count) {
  if (count <= layer->capacity)
    return true;
  size_t capacity = ctx_max(2 * layer->capacity, 1024);
  struct ctx_object *regions = ctx_pages_map(capacity * sizeof *regions);
  if (!regions)
    return false;
  if (layer->count)
    memcpy(regions, layer->regions, layer->count * sizeof *regions);
  CTX_STORE(layer->regions, regions);
  layer->capacity = capacity;
  return true;
}

/* Puts `added`, or nothing, in place of whatever lies in the range. An object that is left out for
 * lack of memory is only unknown, which is safe. */
static void replace(struct layer *layer, uintptr_t begin, uintptr_t end,
                    const struct ctx_object *added) {
  size_t first = first_after(layer->regions, layer->count, begin), last = first;
  while (last < layer->count && layer->regions[last].begin < end)
    last++;
  struct ctx_object kept[3];
  size_t count = 0;
  if (first < last && layer->regions[first].begin < begin) {
    kept[count] = layer->regions[first];
    kept[count++].end = begin;
  }
  if (added)
    kept[count++] = *added;
  if (first < last && layer->regions[last - 1].end > end) {
    kept[count] = layer->regions[last - 1];
    kept[count++].begin = end;
  }
  if (!reserve(layer, layer->count + count))
    count = 0;
  if (first == last && !count)
    return;
  __atomic_fetch_add(&layer->version, 1, __ATOMIC_SEQ_CST);
  memmove(&layer->regions[first + count], &layer->regions[last],
          (layer->count - last) * sizeof *kept);
  memcpy(&layer->regions[first], kept, count * sizeof *kept);
  CTX_STORE(layer->count, layer->count + count - (last - first));
  __atomic_fetch_add(&layer->version, 1, __ATOMIC_SEQ_CST);
}

static enum ctx_layer layer_of(const struct ctx_object *object) {
  return object->kind == CTXSAN_OBJECT_STACK || object->kind == CTXSAN_OBJECT_CUSTOM ? CTX_INNER
                                                                                     : CTX_OUTER;
}

void ctx_regions_add(struct ctx_object object) {
  bool is_inner = layer_of(&object) == CTX_INNER;
  struct ctx_object found;
  if (is_inner && ctx_regions_find(CTX_INNER, object.begin, &found) &&
      found.begin == object.begin && found.end == object.end && found.kind == object.kind &&
      found.flags == object.flags)
    return; /* A large variable of a function that is called again. */
  ctx_lock();
  ctx_occupy(object.begin, object.end);
  replace(&layers[CTX_INNER], object.begin, object.end, is_inner ? &object : NULL);
  if (!is_inner)
    replace(&layers[CTX_OUTER], object.begin, object.end, &object);
  ctx_unlock();
}

void ctx_regions_set_lent(const struct ctx_object *object) {
  struct layer *layer = &layers[layer_of(object)];
  ctx_lock();
  size_t index = first_after(layer->regions, layer->count, object->begin);
  if (index < layer->count && layer->regions[index].begin == object->begin)
    layer->regions[index].flags |= CTX_OBJECT_LENT;
  ctx_unlock();
}

void ctx_regions_remove(enum ctx_layer which, uintptr_t begin, uintptr_t end) {
  ctx_lock();
  replace(&layers[which], begin, end, NULL);
  if (which == CTX_OUTER)
    replace(&layers[CTX_INNER], begin, end, NULL);
  ctx_unlock();
}

void ctx_regions_mark_zeroed(struct ctx_chunk *chunk) {
  const struct layer *layer = &layers[CTX_OUTER];
  uintptr_t chunk_end = chunk->begin + CTX_CHUNK;
  for (size_t i = first_after(layer->regions, layer->count, chunk->begin);
       i < layer->count && layer->regions[i].begin < chunk_end; i++) {
    const struct ctx_object *region = &layer->regions[i];
    uintptr_t page = ctx_round_up(ctx_max(region->begin, chunk->begin), CTX_ZEROED_UNIT);
    for (; region->zeroed && page + CTX_ZEROED_UNIT <= ctx_min(region->end, chunk_end);
         page += CTX_ZEROED_UNIT)
      chunk->zeroed[ctx_chunk_offset(page) / CTX_ZEROED_UNIT] = region->zeroed;
  }
}

void ctx_regions_forget_all(void) {
  for (struct layer *layer = layers; layer < layers + CTX_LAYERS; layer++)
    for (size_t i = 0; i < layer->count; i++) {
      layer->regions[i].zeroed = 0;
      layer->regions[i].flags |= CTX_OBJECT_LENT;
    }
  /* Variables begin unseen while nothing is watched, so the known ones may be stale. */
  struct layer *inner = &layers[CTX_INNER];
  size_t kept = 0;
  __atomic_fetch_add(&inner->version, 1, __ATOMIC_SEQ_CST);
  for (size_t i = 0; i < inner->count; i++)
    if (inner->regions[i].kind != CTXSAN_OBJECT_STACK)
      inner->regions[kept++] = inner->regions[i];
  CTX_STORE(inner->count, kept);
  __atomic_fetch_add(&inner->version, 1, __ATOMIC_SEQ_CST);
}
