/* machine.c: making and ending machines and their caches. */
#include "common/model/leaving.h"

#include <string.h>

static bool has_shared(const struct ctx_machine *machine) {
  return machine->geometry.level_count > 1;
}

bool ctx_machine_create(struct ctx_machine *machine) {
  const struct ctx_geometry *geometry = &machine->geometry;
  machine->directory = machine->memory.map(sizeof *machine->directory);
  if (machine->directory &&
      (!has_shared(machine) ||
       ctx_level_create(&machine->shared, geometry->levels[geometry->level_count - 1],
                        &machine->memory)))
    return true;
  ctx_machine_destroy(machine);
  return false;
}

void ctx_machine_destroy(struct ctx_machine *machine) {
  ctx_level_destroy(&machine->shared, &machine->memory);
  if (!machine->directory)
    return;
  ctx_sparse_clear(&machine->directory->lines, &machine->memory);
  ctx_sparse_clear(&machine->directory->pasts, &machine->memory);
  machine->memory.unmap(machine->directory, sizeof *machine->directory);
  machine->directory = NULL;
}

bool ctx_cache_create(struct ctx_cache *cache, struct ctx_machine *machine,
                      struct ctx_cache_observer observer) {
  const struct ctx_geometry *geometry = &machine->geometry;
  uint32_t line = 1u << geometry->line_shift, part = line > CTX_PARTS ? line / CTX_PARTS : 1;
  memset(cache, 0, sizeof *cache);
  cache->machine = machine;
  cache->observer = observer;
  cache->line_shift = geometry->line_shift;
  cache->part_shift = __builtin_ctz(part);
  cache->private_count = geometry->level_count - has_shared(machine);
  for (unsigned i = 0; i < cache->private_count; i++)
    if (!ctx_level_create(&cache->levels[i], geometry->levels[i], &machine->memory)) {
      ctx_cache_destroy(cache);
      return false;
    }
  cache->quick_bytes = line == CTX_PARTS ? CTX_CHUNK : 0;
  cache->number = __atomic_add_fetch(&machine->caches, 1, __ATOMIC_SEQ_CST);
  return true;
}

void ctx_cache_destroy(struct ctx_cache *cache) {
  cache->quick_bytes = 0;
  for (unsigned i = 0; i < cache->private_count; i++)
    ctx_level_destroy(&cache->levels[i], &cache->machine->memory);
}

void ctx_cache_reset(struct ctx_cache *cache) {
  struct ctx_machine *machine = cache->machine;
  for (unsigned i = 0; i < cache->private_count; i++)
    ctx_level_reset(&cache->levels[i], &machine->memory);
  if (has_shared(machine))
    ctx_level_reset(&machine->shared, &machine->memory);
  memset(&cache->prefetcher, 0, sizeof cache->prefetcher);
}

void ctx_cache_settle(struct ctx_cache *cache, bool shared_too) {
  unsigned count = shared_too ? cache->machine->geometry.level_count : cache->private_count;
  begin(cache);
  for (unsigned depth = 0; depth < count; depth++) {
    struct ctx_level *level = level_at(cache, depth);
    for (uint32_t index = 1; index <= ctx_level_lines(level); index++) {
      if (!level->times[index])
        continue;
      uint64_t line = level->ways[index].line;
      settle(cache, depth, level, index, line);
      pass_outward(cache, depth, level, index, line, was_wanted(cache, level, index));
      level->uses[index] = (struct ctx_uses){0};
    }
  }
  end(cache);
}

uint32_t ctx_miss_cycles(const struct ctx_geometry *geometry, const struct ctx_miss *misses,
                         unsigned depth) {
  enum { SECOND_LEVEL = 10, FURTHER_LEVEL = 30, OTHER_THREAD = 70, MEMORY = 200 };
  for (unsigned i = 0; i < depth; i++)
    if (misses[i].why == CTX_MISS_TRUE_SHARING || misses[i].why == CTX_MISS_FALSE_SHARING)
      return OTHER_THREAD;
  if (depth == geometry->level_count)
    return MEMORY;
  return depth ? SECOND_LEVEL + (depth - 1) * FURTHER_LEVEL : 0;
}
