/* origins.c: a call is in a wrapper if its function is named like an allocator, or if blocks of
 * several types come through it. */
#include "common/report/origins.h"

#include "common/report/names.h"
#include "common/report/tree.h"
#include "common/support/starts.h"

#include <string.h>

enum { DEEPEST_WRAPPER = 8 };

#define WRAPPER UINT64_MAX

static uint64_t whole_of(const struct ctx_profile_object *o) {
  return ctx_hash(ctx_hash(0, ctx_pair(o->kind, o->name)), o->allocated);
}

/* A header that several structs share has no more fields than they, and is in more objects. */
static void find_types(struct ctx_arena *arena, const struct ctx_profile *p,
                       struct ctx_origin *origins) {
  struct ctx_map fields = {0}, uses = {0}, best = {0};
  const struct ctx_profile_object *end = p->objects + p->object_count;
  for (const struct ctx_profile_object *o = p->objects; o < end; o++)
    if (o->type && !(*ctx_map_at(arena, &fields, ctx_hash(whole_of(o), o->type)))++)
      ++*ctx_map_at(arena, &uses, o->type);
  for (const struct ctx_profile_object *o = p->objects; o < end; o++) {
    if (!o->type)
      continue;
    uint64_t *type = ctx_map_at(arena, &best, whole_of(o));
    uint64_t own = ctx_map_get(&fields, ctx_hash(whole_of(o), o->type));
    uint64_t most = ctx_map_get(&fields, ctx_hash(whole_of(o), *type));
    if (own > most || (own == most && ctx_map_get(&uses, o->type) < ctx_map_get(&uses, *type)))
      *type = o->type;
  }
  for (uint32_t i = 1; i < p->object_count; i++)
    origins[i].type = (uint32_t)ctx_map_get(&best, whole_of(&p->objects[i]));
  ctx_map_free(arena, &fields);
  ctx_map_free(arena, &uses);
  ctx_map_free(arena, &best);
}

/* xmalloc, pool_alloc and Allocator::get are; test_allocation is not. */
static bool is_allocator(struct ctx_arena *arena, const char *name) {
  if (!strstr(name, "lloc") && !strstr(name, "operator new"))
    return false;
  name = ctx_plain_name(arena, name);
  for (const char *at = name; (at = strstr(at, "lloc"));) {
    at += strlen("lloc");
    if (!ctx_skip_start(&at, "ator"))
      ctx_skip_start(&at, "ate");
    if (*at < 'a' || *at > 'z')
      return true;
  }
  return strstr(name, "operator new");
}

static bool is_allocated(const struct ctx_profile_object *o) {
  return o->allocated && o->kind != CTXSAN_OBJECT_STACK;
}

/* From each call near an allocation to the type of its blocks plus one, or to WRAPPER. */
static struct ctx_map judge_calls(struct ctx_arena *arena, const struct ctx_profile *p,
                                  const uint32_t *sites, const struct ctx_origin *origins) {
  struct ctx_map calls = {0};
  for (uint32_t i = 1; i < p->object_count; i++) {
    uint32_t site = is_allocated(&p->objects[i]) ? sites[p->objects[i].allocated] : 0;
    uint64_t type = (uint64_t)origins[i].type + 1;
    for (int step = 0; site && step < DEEPEST_WRAPPER; step++) {
      const struct ctx_profile_context *c = &p->contexts[site];
      uint64_t *known = ctx_map_at(arena, &calls, ctx_place(c, true));
      if (!*known)
        *known = is_allocator(arena, p->strings[p->functions[c->function].name]) ? WRAPPER : type;
      else if (type > 1 && *known != type)
        *known = *known == 1 ? type : WRAPPER;
      site = sites[c->parent];
    }
  }
  return calls;
}

struct ctx_origin *ctx_origins_of(struct ctx_arena *arena, const struct ctx_profile *p,
                                  const uint32_t *sites) {
  struct ctx_origin *origins = CTX_NEW(arena, struct ctx_origin, p->object_count);
  find_types(arena, p, origins);
  struct ctx_map calls = judge_calls(arena, p, sites, origins);
  for (uint32_t i = 1; i < p->object_count; i++) {
    uint32_t site = sites[p->objects[i].allocated];
    for (int step = 0; is_allocated(&p->objects[i]) && step < DEEPEST_WRAPPER; step++) {
      uint32_t caller = sites[p->contexts[site].parent];
      if (!p->contexts[caller].file ||
          ctx_map_get(&calls, ctx_place(&p->contexts[site], true)) != WRAPPER)
        break;
      site = caller;
    }
    origins[i].site = site;
  }
  ctx_map_free(arena, &calls);
  return origins;
}
