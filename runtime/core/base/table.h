/* table.h: a thread's hash table from 64-bit keys, which are never 0, to 64-bit values.
 *
 * Invariant: an entry keeps its key and its place until the table grows, and an outgrown table
 * stays mapped. So a signal handler may use the table that it interrupted, and another thread may
 * read it while holding the lock. */
#ifndef CTX_CORE_BASE_TABLE_H
#define CTX_CORE_BASE_TABLE_H

#include "core/base/common.h"

struct ctx_entry {
  uint64_t key, value;
};

/* It starts zeroed. */
struct ctx_table {
  struct ctx_entry *entries;
  uint64_t mask; /* Of byte offsets. */
  uint64_t used;
};

enum { CTX_TABLE_HASH_SHIFT = 25, CTX_FIRST_CAPACITY = 256 };

/* The entry where the search for a key begins. */
CTX_INLINE struct ctx_entry *ctx_table_home(void *entries, uint64_t mask, uint64_t key) {
  const uint64_t factor = 0x61C88647; /* Small enough to be an immediate operand. */
  return (void *)((char *)entries + ((key * factor >> CTX_TABLE_HASH_SHIFT) & mask));
}

CTX_INLINE uint64_t ctx_table_capacity(const struct ctx_table *table) {
  return table->entries ? table->mask / sizeof(struct ctx_entry) + 1 : 0;
}

/* The entry of this key, or else the empty one that it would take; null if there is no table. */
CTX_INLINE struct ctx_entry *ctx_table_probe(const struct ctx_table *table, uint64_t key) {
  uint64_t mask = CTX_LOAD(table->mask); /* First: an old mask suits a new table. */
  struct ctx_entry *entries = CTX_LOAD(table->entries);
  if (CTX_UNLIKELY(!mask)) /* Even if there are entries by now: a search would never move on. */
    return NULL;
  struct ctx_entry *entry = ctx_table_home(entries, mask, key);
  while (entry->key != key && entry->key)
    entry = (void *)((char *)entries + (((char *)(entry + 1) - (char *)entries) & mask));
  return entry;
}

CTX_INLINE uint64_t ctx_table_get(const struct ctx_table *table, uint64_t key) {
  const struct ctx_entry *entry = ctx_table_probe(table, key);
  return entry && entry->key == key ? entry->value : 0;
}

/* Adds the key, with value 0, if it is new. Null if it is new and the table cannot grow. */
struct ctx_entry *ctx_table_at(struct ctx_table *table, uint64_t key);
void ctx_table_set(struct ctx_table *table, uint64_t key, uint64_t value);
void ctx_table_clear(struct ctx_table *table);

bool ctx_table_is_full(const struct ctx_table *table);
/* An empty table of the next size. It has no entries if there is no memory. */
struct ctx_table ctx_table_larger(const struct ctx_table *table);

#endif
