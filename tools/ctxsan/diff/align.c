#include "ctxsan/diff/aligner.h"

#include "ctxsan/fingerprints.h"

#include <stddef.h>
#include <string.h>

uint32_t *ctx_unaligned(struct ctx_arena *arena, uint32_t count) {
  uint32_t *indexes = CTX_NEW(arena, uint32_t, count);
  for (uint32_t i = 1; i < count; i++)
    indexes[i] = CTX_UNALIGNED;
  return indexes;
}

void ctx_enter_key(struct ctx_arena *arena, struct ctx_map *keys, uint64_t key, uint32_t thing) {
  uint64_t *entry = ctx_map_at(arena, keys, key);
  *entry = *entry ? CTX_UNALIGNED : thing;
}

uint32_t ctx_sole_partner(const struct ctx_map keys[CTX_SIDES], uint32_t entry) {
  struct ctx_map_entry own = keys[CTX_BEFORE].entries[entry];
  uint64_t other = ctx_map_get(&keys[CTX_AFTER], own.key);
  return own.value == CTX_UNALIGNED || other == CTX_UNALIGNED ? 0 : (uint32_t)other;
}

bool ctx_same_text(struct ctx_aligner *a, uint32_t before, uint32_t after) {
  uint32_t fingerprint = ctx_source_fingerprint(&a->sources[CTX_BEFORE], before, 0);
  return fingerprint > CTXSAN_FINGERPRINT_MIXED &&
         fingerprint == ctx_source_fingerprint(&a->sources[CTX_AFTER], after, 0);
}

static bool string_matches(const void *strings, uint32_t id, const void *text) {
  return !strcmp(((const char *const *)strings)[id], text);
}

static void align_strings(struct ctx_aligner *a) {
  struct ctx_index index = {0};
  const char **strings = a->after->strings;
  for (uint32_t i = 1; i < a->after->string_count; i++)
    ctx_index_intern(a->arena, &index, ctx_hash_bytes(strings[i], strlen(strings[i])),
                     string_matches, (const void *)strings, strings[i], i);
  a->result->strings = CTX_NEW(a->arena, uint32_t, a->before->string_count);
  for (uint32_t i = 1; i < a->before->string_count; i++) {
    const char *text = a->before->strings[i];
    uint32_t id = ctx_index_find(&index, ctx_hash_bytes(text, strlen(text)), string_matches,
                                 (const void *)strings, text);
    a->result->strings[i] = id ? id : CTX_UNALIGNED;
  }
  ctx_index_free(a->arena, &index);
}

struct ctx_profile_context ctx_aligned_frame(const struct ctx_alignment *al, uint32_t context) {
  const struct ctx_profile *before = al->profiles[CTX_BEFORE];
  struct ctx_profile_context c = before->contexts[context];
  uint32_t function = al->functions[c.function];
  /* A function takes its lines along to another file. */
  bool follows = function != CTX_UNALIGNED && c.file == before->functions[c.function].file;
  return (struct ctx_profile_context){
      .parent = al->contexts[c.parent],
      .function = function,
      .file = follows ? al->profiles[CTX_AFTER]->functions[function].file : al->paths[c.file],
      .line = al->positions[context].line,
      .column = al->positions[context].column,
      .flags = c.flags};
}

static uint64_t hash_of(const struct ctx_profile_context *c) {
  return ctx_hash(ctx_hash(0, ctx_pair(c->parent, c->function)), ctx_pair(c->line, c->column));
}

static bool context_matches(const void *contexts, uint32_t id, const void *key) {
  const struct ctx_profile_context *a = (const struct ctx_profile_context *)contexts + id, *b = key;
  return a->parent == b->parent && a->function == b->function && a->file == b->file &&
         a->line == b->line && a->column == b->column &&
         !((a->flags ^ b->flags) & CTXSAN_CONTEXT_LOOP);
}

/* Two runs tend to list their contexts in one order, so the index is made only when that fails. */
static void align_contexts(struct ctx_aligner *a) {
  const struct ctx_profile_context *contexts = a->after->contexts;
  struct ctx_index index = {0};
  uint32_t last = 0;
  for (uint32_t i = 1; i < a->before->context_count; i++) {
    struct ctx_profile_context frame = ctx_aligned_frame(a->result, i);
    if (frame.parent == CTX_UNALIGNED || frame.column == CTX_UNALIGNED)
      continue;
    uint32_t found = last + 1;
    if (found == a->after->context_count || !context_matches(contexts, found, &frame)) {
      for (uint32_t j = index.count ? UINT32_MAX : 1; j < a->after->context_count; j++)
        ctx_index_intern(a->arena, &index, hash_of(&contexts[j]), context_matches, contexts,
                         &contexts[j], j);
      found = ctx_index_find(&index, hash_of(&frame), context_matches, contexts, &frame);
    }
    if (found)
      a->result->contexts[i] = last = found;
  }
  ctx_index_free(a->arena, &index);
}

struct ctx_profile_object ctx_aligned_object(const struct ctx_alignment *al, uint32_t object) {
  struct ctx_profile_object o = al->profiles[CTX_BEFORE]->objects[object];
  return (struct ctx_profile_object){o.kind, al->strings[o.name], al->strings[o.field],
                                     al->contexts[o.allocated], al->strings[o.type]};
}

/* A type may be renamed, or be known on one side alone, so it tells no objects apart. */
enum { OBJECT_KEY = offsetof(struct ctx_profile_object, type) };

static bool object_matches(const void *objects, uint32_t id, const void *key) {
  return !memcmp((const struct ctx_profile_object *)objects + id, key, OBJECT_KEY);
}

static void align_objects(struct ctx_aligner *a) {
  const struct ctx_profile_object *objects = a->after->objects;
  struct ctx_index index = {0};
  for (uint32_t i = 1; i < a->after->object_count; i++)
    ctx_index_intern(a->arena, &index, ctx_hash_bytes(&objects[i], OBJECT_KEY), object_matches,
                     objects, &objects[i], i);
  a->result->objects = CTX_NEW(a->arena, uint32_t, a->before->object_count);
  for (uint32_t i = 1; i < a->before->object_count; i++) {
    struct ctx_profile_object o = ctx_aligned_object(a->result, i);
    uint32_t id =
        ctx_index_find(&index, ctx_hash_bytes(&o, OBJECT_KEY), object_matches, objects, &o);
    a->result->objects[i] = id ? id : CTX_UNALIGNED;
  }
  ctx_index_free(a->arena, &index);
}

struct ctx_profile_row ctx_aligned_row(const struct ctx_alignment *al, struct ctx_profile_row row) {
  row.context = al->contexts[row.context];
  row.earlier = al->contexts[row.earlier];
  row.object = al->objects[row.object];
  row.scope = al->contexts[row.scope];
  return row;
}

void ctx_align(struct ctx_alignment *alignment, struct ctx_arena *arena,
               const struct ctx_profile *before, const struct ctx_profile *after) {
  *alignment = (struct ctx_alignment){
      .profiles = {before, after},
      .contexts = ctx_unaligned(arena, before->context_count),
      .positions = CTX_NEW(arena, struct ctx_position, before->context_count)};
  struct ctx_aligner aligner = {
      .result = alignment, .arena = arena, .before = before, .after = after};
  for (enum ctx_side side = 0; side < CTX_SIDES; side++)
    ctx_sources_init(&aligner.sources[side], arena, alignment->profiles[side],
                     (struct ctx_remaps){0});
  align_strings(&aligner);
  ctx_align_functions(&aligner);
  ctx_align_lines(&aligner);
  align_contexts(&aligner);
  align_objects(&aligner);
}
