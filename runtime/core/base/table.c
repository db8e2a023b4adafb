#include "core/base/table.h"

#include "common/support/pages.h"
#include "core/base/lock.h"

#include <string.h>

enum { SPARSE_CAPACITY = 1 << 16 };
static const uint64_t most_bytes = UINT64_C(1) << 32;

/* The hooks look at a key's home alone, so a table is kept sparse while that costs little. */
bool ctx_table_is_full(const struct ctx_table *table) {
  uint64_t capacity = ctx_table_capacity(table);
  return table->used >= capacity / (capacity < SPARSE_CAPACITY ? 8 : 2);
}

static void move_entries(struct ctx_table *to, const struct ctx_table *from, uint64_t least,
                         uint64_t most) {
  for (uint64_t i = 0; i < ctx_table_capacity(from); i++) {
    struct ctx_entry entry = from->entries[i];
    if (entry.key && entry.value >= least && entry.value <= most)
      *ctx_table_probe(to, entry.key) = entry;
  }
}

struct ctx_table ctx_table_larger(const struct ctx_table *table) {
  uint64_t bytes =
      ctx_max(2 * ctx_table_capacity(table), CTX_FIRST_CAPACITY) * sizeof(struct ctx_entry);
  return (struct ctx_table){bytes > most_bytes ? NULL : ctx_pages_map(bytes),
                            bytes - sizeof(struct ctx_entry), 0};
}

static void grow(struct ctx_table *table) {
  struct ctx_table old = *table, larger = ctx_table_larger(table);
  if (!larger.entries)
    return;
  enum { HOT = 1024 }; /* Large counts go first, and so get their homes. */
  move_entries(&larger, table, HOT, UINT64_MAX);
  move_entries(&larger, table, 0, HOT - 1);
  CTX_STORE(table->entries, larger.entries); /* First: a new mask would overrun the old table. */
  CTX_STORE(table->mask, larger.mask);
  if (old.entries)
    ctx_pages_release(old.entries, ctx_table_capacity(&old) * sizeof(struct ctx_entry));
}

struct ctx_entry *ctx_table_at(struct ctx_table *table, uint64_t key) {
  for (;;) {
    struct ctx_entry *entry = ctx_table_probe(table, key);
    if (entry && entry->key == key)
      return entry;
    if (ctx_table_is_full(table)) {
      ctx_lock();
      if (ctx_table_is_full(table))
        grow(table);
      ctx_unlock();
      if (ctx_table_is_full(table))
        return NULL;
      continue;
    }
    uint64_t empty = 0;
    if (entry && CTX_SWAP_IF(entry->key, &empty, key)) {
      table->used++;
      return entry;
    }
  }
}

void ctx_table_set(struct ctx_table *table, uint64_t key, uint64_t value) {
  struct ctx_entry *entry = ctx_table_at(table, key);
  if (entry)
    entry->value = value;
}

void ctx_table_clear(struct ctx_table *table) {
  uint64_t capacity = ctx_table_capacity(table);
  if (capacity > CTX_FIRST_CAPACITY)
    ctx_pages_release(table->entries, capacity * sizeof(struct ctx_entry));
  else if (table->used)
    memset(table->entries, 0, capacity * sizeof(struct ctx_entry));
  table->used = 0;
}
