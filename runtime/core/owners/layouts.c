#include "core/owners/layouts.h"

#include "common/support/digits.h"
#include "common/support/map.h"
#include "core/base/pool.h"
#include "core/base/table.h"

#include <string.h>

static const struct ctx_layout *parse(const char *text) {
  static struct ctx_pool pool;
  char *copy = ctx_pool_take(&pool, strlen(text) + 1);
  if (!copy)
    return NULL;
  const char *at = strcpy(copy, text);
  uint64_t stride = ctx_take_field(&at, ' ');
  struct ctx_layout *layout = ctx_pool_take(&pool, sizeof *layout + stride);
  if (!layout)
    return NULL;
  layout->stride = stride;
  for (uint32_t field = 1; *at; field++) {
    uint64_t offset = ctx_take_field(&at, ' '), size = ctx_take_field(&at, ' ');
    memset(&layout->field_at[offset], (int)field, size);
    layout->fields[field].name = at;
    layout->fields[field].end = offset + size;
    at = strchr(at, '\n');
    copy[at++ - copy] = '\0';
  }
  return layout;
}

const struct ctx_layout *ctx_layout_of(const char *text) {
  static struct ctx_table known;
  struct ctx_entry *entry =
      text && *text ? ctx_table_at(&known, ctx_hash_bytes(text, strlen(text)) | 1) : NULL;
  if (entry && !entry->value)
    entry->value = (uintptr_t)parse(text);
  return entry ? (const struct ctx_layout *)entry->value : NULL;
}
