#include "model/level.h"

#include <string.h>

enum { LEAST_BUCKETS = 1 << 13, LEAST_LOG = 1 << 13 };

static void *carve(uintptr_t *next, size_t size) {
  void *part = (void *)*next;
  *next += (size + 63) / 64 * 64;
  return part;
}

/* Returns the end. A record may be added before either victim has gone. */
static uintptr_t lay_out(struct ctx_level *level, uintptr_t next) {
  size_t ways = (size_t)ctx_level_lines(level) + 1;
  level->seen = carve(&next, sizeof *level->seen);
  level->buckets = carve(&next, ((size_t)level->bucket_mask + 1) * sizeof *level->buckets);
  level->log = carve(&next, ((size_t)level->log_size + 1) * sizeof *level->log);
  level->records = carve(&next, 2 * ways * sizeof *level->records);
  level->times = carve(&next, ways * sizeof *level->times);
  level->uses = carve(&next, ways * sizeof *level->uses);
  level->ways = carve(&next, ways * sizeof *level->ways);
  return next;
}

bool ctx_level_create(struct ctx_level *level, struct ctx_level_shape shape,
                      const struct ctx_memory *memory) {
  *level = (struct ctx_level){.shape = shape};
  uint32_t lines = ctx_level_lines(level), buckets = LEAST_BUCKETS;
  while (buckets < 4 * lines)
    buckets *= 2;
  level->bucket_mask = buckets - 1;
  level->log_size = LEAST_LOG + 4 * lines;
  level->block_size = lay_out(level, 0);
  void *block = memory->map(level->block_size);
  lay_out(level, (uintptr_t)block);
  return block;
}

void ctx_level_destroy(struct ctx_level *level, const struct ctx_memory *memory) {
  if (!level->seen)
    return;
  ctx_sparse_clear(level->seen, memory);
  memory->unmap(level->seen, level->block_size);
  level->seen = NULL;
}

void ctx_level_reset(struct ctx_level *level, const struct ctx_memory *memory) {
  struct ctx_level fresh;
  if (ctx_level_create(&fresh, level->shape, memory)) {
    ctx_level_destroy(level, memory);
    *level = fresh;
    return;
  }
  ctx_sparse_clear(level->seen, memory);
  memset(level->seen, 0, level->block_size);
  level->now = fresh.now;
}

bool ctx_level_copy(struct ctx_level *to, const struct ctx_level *from,
                    const struct ctx_memory *memory) {
  memcpy(to->buckets, from->buckets, from->block_size - sizeof *from->seen);
  to->now = from->now;
  return ctx_sparse_copy(to->seen, from->seen, memory);
}

/* ---- Records ------------------------------------------------------------------------------- */

uint32_t ctx_level_add(struct ctx_level *level, uint64_t line) {
  uint32_t record = level->now.free, *bucket = ctx_level_bucket(level, line);
  if (record)
    level->now.free = level->records[record].next;
  else
    record = ++level->now.records;
  level->records[record] = (struct ctx_record){.line = line, .next = *bucket};
  return *bucket = record;
}

static void drop_if_unused(struct ctx_level *level, uint32_t record) {
  struct ctx_record *dropped = &level->records[record];
  if (dropped->way || dropped->place)
    return;
  uint32_t *link = ctx_level_bucket(level, dropped->line);
  while (*link != record)
    link = &level->records[*link].next;
  *link = dropped->next;
  dropped->next = level->now.free;
  level->now.free = record;
}

/* ---- The twin ------------------------------------------------------------------------------ */

static void compact_log(struct ctx_level *level) {
  uint32_t *log = level->log, kept = 0;
  for (uint32_t place = level->now.expired + 1, end = level->now.newest; place <= end; place++) {
    uint32_t record = log[place];
    log[kept + 1] = record;
    kept += record != 0;
  }
  for (uint32_t place = 1; place <= kept; place++)
    level->records[log[place]].place = place;
  level->now.expired = 0;
  level->now.newest = kept;
}

static void expire_oldest(struct ctx_level *level) {
  uint32_t place = level->now.expired + 1;
  while (!level->log[place]) /* The newest entry ends this. */
    place++;
  uint32_t record = level->log[place];
  level->now.expired = place;
  level->records[record].place = 0;
  drop_if_unused(level, record);
}

void ctx_level_use_twin(struct ctx_level *level, uint32_t record) {
  if (level->now.newest == level->log_size)
    compact_log(level);
  bool is_new = !level->records[record].place;
  ctx_level_renew(level, record);
  if (is_new && level->now.in_twin == ctx_level_lines(level))
    expire_oldest(level);
  else
    level->now.in_twin += is_new;
}

/* ---- The sets ------------------------------------------------------------------------------ */

uint32_t ctx_level_victim(const struct ctx_level *level, uint64_t line) {
  uint32_t sets = level->shape.sets, ways = level->shape.ways;
  uint32_t first = 1 + (sets & (sets - 1) ? line % sets : line & (sets - 1)) * ways, victim = first;
  uint64_t oldest = level->times[first];
  for (uint32_t way = first + 1; way < first + ways; way++) {
    bool is_older = __builtin_unpredictable(level->times[way] < oldest);
    victim = is_older ? way : victim;
    oldest = is_older ? level->times[way] : oldest;
  }
  return victim;
}

void ctx_level_evict(struct ctx_level *level, uint32_t way, ctx_who evictor, bool is_prefetch) {
  uint32_t record = level->ways[way].record;
  level->records[record].way = 0;
  level->records[record].evictor = evictor;
  level->records[record].was_prefetch = is_prefetch;
  drop_if_unused(level, record);
}
