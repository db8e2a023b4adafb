#include "core/owners/identities.h"

#include "common/support/map.h"
#include "core/base/lock.h"
#include "core/base/losses.h"
#include "core/contexts/tree.h"
#include "core/shadow/shadow.h"

#include <string.h>

enum { MOST_OBJECTS = 1 << CTXSAN_OBJECT_BITS };

struct ctx_identity *ctx_identities;

static struct ctx_table numbers;
static struct ctx_pool pool;
static uint32_t count = 1;

void ctx_identities_init(void) {
  ctx_identities = ctx_shadow_table(MOST_OBJECTS * sizeof *ctx_identities);
}

/* A name may be the program's to change, or go with its library. */
static const char *kept(const char *name) {
  static struct ctx_table copies;
  if (!name || !*name)
    return NULL;
  uint64_t key = ctx_hash_bytes(name, strlen(name)) | 1;
  char *copy = (char *)ctx_table_get(&copies, key);
  if (!copy && (copy = ctx_pool_take(&pool, strlen(name) + 1)))
    ctx_table_set(&copies, key, (uintptr_t)strcpy(copy, name));
  return copy;
}

CTX_NOINLINE static ctxsan_object add(uint64_t key, struct ctx_identity identity,
                                      const char *layout) {
  if (CTX_LOAD(count) == MOST_OBJECTS) {
    CTX_LOSE(objects);
    return 0;
  }
  ctx_lock();
  struct ctx_entry *entry = ctx_table_at(&numbers, key);
  if (entry && !entry->value && count < MOST_OBJECTS) {
    identity.name = kept(identity.name);
    identity.layout = ctx_layout_of(layout);
    ctx_identities[count] = identity;
    CTX_STORE(entry->value, count++);
  }
  ctxsan_object object = entry ? entry->value : 0;
  ctx_unlock();
  if (!object)
    CTX_LOSE(objects);
  return object;
}

CTX_INLINE ctxsan_object find(uint64_t key, struct ctx_identity identity, const char *layout) {
  ctxsan_object object = ctx_table_get(&numbers, key);
  return CTX_LIKELY(object) ? object : add(key, identity, layout);
}

CTX_NOINLINE static ctxsan_object add_from_site(uint64_t key, struct ctxsan_allocation allocation) {
  const struct ctxsan_unit *unit;
  const struct ctxsan_site *site = ctx_site_of(allocation.context, &unit);
  bool is_variable = site && allocation.kind == CTXSAN_OBJECT_STACK;
  return add(
      key,
      (struct ctx_identity){.kind = allocation.kind,
                            .allocated = allocation.context,
                            .name = is_variable ? ctx_unit_string(unit, site->callee) : NULL},
      site ? ctx_unit_string(unit, site->fields) : NULL);
}

ctxsan_object ctx_identify(struct ctxsan_allocation allocation) {
  uint64_t key = ctx_pair(allocation.kind, allocation.context);
  ctxsan_object object = ctx_table_get(&numbers, key);
  return CTX_LIKELY(object) ? object : add_from_site(key, allocation);
}

/* The keys above are small, and these hashed ones never are. */
static uint64_t named_key(uint64_t hash, const char *name) {
  return ctx_hash(hash, name ? ctx_hash_bytes(name, strlen(name)) : 0) | UINT64_C(1) << 63;
}

ctxsan_object ctx_identify_global(const struct ctxsan_global *global) {
  return find(named_key(ctx_hash(0, (uintptr_t)global->address), global->name),
              (struct ctx_identity){.kind = CTXSAN_OBJECT_STATIC, .name = global->name},
              global->layout);
}

ctxsan_object ctx_identify_custom(struct ctxsan_allocation allocation, const char *name,
                                  uint64_t owner) {
  uint64_t size = UINT64_C(1) << (63 - __builtin_clzll(allocation.size));
  return find(
      named_key(ctx_hash(ctx_hash(ctx_hash(0, allocation.context), owner), size), name),
      (struct ctx_identity){NULL, CTXSAN_OBJECT_CUSTOM, allocation.context, name, size, owner},
      NULL);
}

struct ctxsan_object_info ctxsan_describe_object(ctxsan_object object) {
  if (object % MOST_OBJECTS >= CTX_LOAD(count) || !ctx_identities)
    return (struct ctxsan_object_info){0};
  const struct ctx_identity *identity = ctx_identity_of(object);
  return (struct ctxsan_object_info){
      identity->kind, identity->name, identity->allocated,
      identity->layout ? identity->layout->fields[object >> CTXSAN_OBJECT_BITS].name : NULL};
}
