#include "core/clients/shadow.h"

#include "core/base/lock.h"
#include "core/base/losses.h"
#include "core/base/pool.h"
#include "core/clients/clients.h"
#include "core/shadow/shadow.h"

static const uint64_t span_count = (UINT64_C(1) << 48) / CTXSAN_SHADOW_SPAN;

static struct plane {
  char **table;
  uint64_t cell_size, unit_shift;
  struct span {
    struct span *next;
    char *cells;
  } *spans;
  bool is_exhausted;
  struct plane *next_forgetful;
} planes[CTX_MOST_ANALYSES], *forgetful;

static uint64_t span_size(const struct plane *plane) {
  return (CTXSAN_SHADOW_SPAN >> plane->unit_shift) * plane->cell_size;
}

static char **entry_of(const struct plane *plane, uintptr_t address) {
  return &plane->table[address / CTXSAN_SHADOW_SPAN % span_count];
}

void ctx_client_shadow_init(unsigned analysis) {
  const struct ctxsan_client *client = ctx_analyses[analysis].client;
  if (!client->shadow_size)
    return;
  struct plane *plane = &planes[analysis];
  *plane = (struct plane){.table = ctx_shadow_table(span_count * sizeof *plane->table),
                          .cell_size = client->shadow_size,
                          .unit_shift = __builtin_ctz(client->shadow_unit)};
  if (ctx_client_forgets(client)) {
    plane->next_forgetful = forgetful;
    CTX_STORE(forgetful, plane);
  }
}

char **ctx_client_shadow_table(unsigned analysis) { return planes[analysis].table; }

char *ctxsan_make_shadow(struct ctxsan_self *self, uintptr_t address) {
  static struct ctx_pool pool;
  struct plane *plane = &planes[ctx_listener_of(self)->analysis];
  char **entry = entry_of(plane, address);
  if (!CTX_LOAD(plane->is_exhausted)) {
    ctx_lock();
    struct span *span = *entry ? NULL : ctx_pool_take(&pool, sizeof *span);
    if (span && (span->cells = ctx_shadow_map(span_size(plane)))) {
      span->next = plane->spans;
      plane->spans = span;
      CTX_STORE(*entry, span->cells);
    }
    plane->is_exhausted = !*entry;
    ctx_unlock();
  }
  if (!CTX_LOAD(*entry))
    CTX_LOSE(shadow);
  return *entry;
}

void ctx_client_shadow_clear_all(unsigned analysis) {
  for (struct span *span = planes[analysis].spans; span; span = span->next)
    ctx_shadow_clear(span->cells, span_size(&planes[analysis]));
}

void ctx_client_shadow_forget(uintptr_t begin, uint64_t size) {
  for (const struct plane *plane = CTX_LOAD(forgetful); plane; plane = plane->next_forgetful)
    for (uintptr_t at = begin, end; at < begin + size; at = end) {
      end = ctx_min(begin + size, ctx_round_down(at, CTXSAN_SHADOW_SPAN) + CTXSAN_SHADOW_SPAN);
      char *cells = *entry_of(plane, at);
      if (!cells)
        continue;
      uint64_t first = at % CTXSAN_SHADOW_SPAN >> plane->unit_shift;
      uint64_t last = (end - 1) % CTXSAN_SHADOW_SPAN >> plane->unit_shift;
      uint64_t bytes = (last - first + 1) * plane->cell_size;
      if (bytes <= CTX_SMALL)
        ctx_clear_small(cells + first * plane->cell_size, bytes);
      else
        ctx_shadow_clear(cells + first * plane->cell_size, bytes);
    }
}
