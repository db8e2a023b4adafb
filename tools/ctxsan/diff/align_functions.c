/* align_functions.c: pairs files by the ends of their paths, and functions by ever looser keys. */
#include "ctxsan/diff/aligner.h"

#include "common/report/names.h"

#include <string.h>

struct matcher {
  struct ctx_aligner *aligner;
  struct ctx_alignment *result;
  bool *taken_paths, *taken_functions; /* Of AFTER. */
};

static bool *find_paths(struct ctx_arena *arena, const struct ctx_profile *p) {
  bool *is_path = CTX_NEW(arena, bool, p->string_count);
  for (uint32_t i = 1; i < p->function_count; i++)
    is_path[p->functions[i].file] = is_path[p->functions[i].module] = true;
  for (uint32_t i = 1; i < p->context_count; i++)
    is_path[p->contexts[i].file] = true;
  return is_path;
}

static uint64_t hash_text(const char *text) { return ctx_hash_bytes(text, strlen(text)); }

/* The hash of a path's last `count` parts, or of all of it if it has no more. */
static uint64_t hash_ending(const char *path, unsigned count) {
  const char *at = path + strlen(path);
  while (at > path && (at[-1] != '/' || --count))
    at--;
  return hash_text(at);
}

/* Pairs the things that are alone with their key on both sides. */
static void pair_unique(struct ctx_arena *arena, struct ctx_map keys[CTX_SIDES], uint32_t *aligned,
                        bool *taken) {
  for (uint32_t i = 0; i < keys[CTX_BEFORE].count; i++) {
    uint32_t partner = ctx_sole_partner(keys, i);
    if (!partner)
      continue;
    aligned[keys[CTX_BEFORE].entries[i].value] = partner;
    taken[partner] = true;
  }
  for (enum ctx_side side = 0; side < CTX_SIDES; side++)
    ctx_map_free(arena, &keys[side]);
}

static void align_paths(const struct matcher *m) {
  static const unsigned lengths[] = {UINT32_MAX, 8, 6, 5, 4, 3, 2, 1};
  struct ctx_arena *arena = m->aligner->arena;
  const bool *is_path[] = {find_paths(arena, m->aligner->before),
                           find_paths(arena, m->aligner->after)};
  for (size_t pass = 0; pass < sizeof lengths / sizeof *lengths; pass++) {
    struct ctx_map keys[CTX_SIDES] = {0};
    for (enum ctx_side side = 0; side < CTX_SIDES; side++) {
      const struct ctx_profile *p = m->result->profiles[side];
      for (uint32_t i = 1; i < p->string_count; i++)
        if (is_path[side][i] &&
            (side == CTX_AFTER ? !m->taken_paths[i] : m->result->paths[i] == CTX_UNALIGNED))
          ctx_enter_key(arena, &keys[side], hash_ending(p->strings[i], lengths[pass]), i);
    }
    pair_unique(arena, keys, m->result->paths, m->taken_paths);
  }
}

enum key_parts {
  WHOLE_NAME = 1, /* Else without parameters and template arguments, which a fix often changes. */
  FILE_NAME = 2,
  FIRST_LINE = 4,
  TURN = 8,       /* How many had the rest of the key before it. */
  LOST_FILE = 16, /* No part of the key: it takes only functions whose files are not aligned. */
};

static bool is_paired(const struct matcher *m, enum ctx_side side, uint32_t function) {
  return side == CTX_AFTER ? m->taken_functions[function]
                           : m->result->functions[function] != CTX_UNALIGNED;
}

static uint32_t file_in_after(const struct matcher *m, enum ctx_side side,
                              const struct ctx_profile_function *function) {
  return side == CTX_AFTER ? function->file : m->result->paths[function->file];
}

static void enter_functions(const struct matcher *m, enum ctx_side side, unsigned parts,
                            struct ctx_map *keys) {
  struct ctx_arena *arena = m->aligner->arena;
  const struct ctx_profile *p = m->result->profiles[side];
  struct ctx_map turns = {0};
  for (uint32_t i = 1; i < p->function_count; i++) {
    const struct ctx_profile_function *f = &p->functions[i];
    uint32_t file = file_in_after(m, side, f);
    bool has_file = side == CTX_AFTER ? m->taken_paths[file] : file != CTX_UNALIGNED;
    if (is_paired(m, side, i) || (parts & LOST_FILE && has_file))
      continue;
    const char *name = p->strings[f->name];
    uint64_t key = hash_text(parts & WHOLE_NAME ? name : ctx_plain_name(arena, name));
    key = ctx_hash(key, ctx_pair(parts & FILE_NAME ? file : 0, parts & FIRST_LINE ? f->line : 0));
    if (parts & TURN)
      key = ctx_hash(key, (*ctx_map_at(arena, &turns, key))++);
    ctx_enter_key(arena, keys, key, i);
  }
  ctx_map_free(arena, &turns);
}

static void pair_functions(const struct matcher *m, unsigned parts) {
  struct ctx_map keys[CTX_SIDES] = {0};
  for (enum ctx_side side = 0; side < CTX_SIDES; side++)
    enter_functions(m, side, parts, &keys[side]);
  pair_unique(m->aligner->arena, keys, m->result->functions, m->taken_functions);
}

static void follow_path(const struct matcher *m, uint32_t before, uint32_t after) {
  if (m->result->paths[before] != CTX_UNALIGNED || m->taken_paths[after])
    return;
  m->result->paths[before] = after;
  m->taken_paths[after] = true;
}

/* A file or a module that was renamed is known by its functions. */
static void follow_functions(const struct matcher *m) {
  const struct ctx_aligner *a = m->aligner;
  for (uint32_t i = 1; i < a->before->function_count; i++) {
    if (m->result->functions[i] == CTX_UNALIGNED)
      continue;
    const struct ctx_profile_function *now = &a->after->functions[m->result->functions[i]];
    follow_path(m, a->before->functions[i].file, now->file);
    follow_path(m, a->before->functions[i].module, now->module);
  }
}

/* Of a name's template arguments and parameters, which tell a template's instances apart. */
static uint64_t hash_arguments(const char *name) {
  uint64_t hash = 0;
  for (int depth = 0; *name; name++) {
    depth += (*name == '<' || *name == '(') - (*name == '>' || *name == ')');
    hash = depth > 0 ? ctx_hash(hash, (unsigned char)*name) : hash;
  }
  return hash;
}

static void enter_bodies(const struct matcher *m, enum ctx_side side, const uint64_t *bodies,
                         bool with_arguments, struct ctx_map *keys) {
  const struct ctx_profile *p = m->result->profiles[side];
  for (uint32_t i = 1; i < p->function_count; i++) {
    const struct ctx_profile_function *f = &p->functions[i];
    uint32_t file = file_in_after(m, side, f);
    /* In a file that has not changed, two functions that read alike are still two. */
    if (!bodies[i] || is_paired(m, side, i) ||
        (side == CTX_BEFORE && ctx_same_text(m->aligner, f->file, file)))
      continue;
    uint64_t arguments = with_arguments ? hash_arguments(p->strings[f->name]) : 0;
    ctx_enter_key(m->aligner->arena, keys, ctx_hash(ctx_hash(bodies[i], file), arguments), i);
  }
}

static void pair_renamed(const struct matcher *m) {
  struct ctx_aligner *a = m->aligner;
  uint32_t *own_numbers = ctx_unaligned(a->arena, a->after->function_count);
  for (uint32_t i = 1; i < a->after->function_count; i++)
    own_numbers[i] = m->taken_functions[i] ? i : CTX_UNALIGNED;
  const uint64_t *bodies[] = {ctx_hash_bodies(a, CTX_BEFORE, m->result->functions),
                              ctx_hash_bodies(a, CTX_AFTER, own_numbers)};
  for (int with_arguments = 1; with_arguments >= 0; with_arguments--) {
    struct ctx_map keys[CTX_SIDES] = {0};
    for (enum ctx_side side = 0; side < CTX_SIDES; side++)
      enter_bodies(m, side, bodies[side], with_arguments, &keys[side]);
    pair_unique(a->arena, keys, m->result->functions, m->taken_functions);
  }
  for (uint32_t i = 1; i < a->before->function_count; i++)
    if (bodies[CTX_BEFORE][i] && is_paired(m, CTX_BEFORE, i))
      *CTX_PUSH(a->arena, m->result->renamed, m->result->renamed_count) = i;
}

static bool has_same_source(const struct matcher *m) {
  const struct ctx_profile *before = m->aligner->before;
  bool any = false;
  for (uint32_t i = 0; i < before->source_count; i++) {
    uint32_t file = before->sources[i].file, now = m->result->paths[file];
    if (before->sources[i].line || now == CTX_UNALIGNED)
      continue;
    if (!ctx_same_text(m->aligner, file, now))
      return false;
    any = true;
  }
  return any;
}

void ctx_align_functions(struct ctx_aligner *a) {
  struct matcher m = {a, a->result, CTX_NEW(a->arena, bool, a->after->string_count),
                      CTX_NEW(a->arena, bool, a->after->function_count)};
  m.taken_paths[0] = true;
  a->result->paths = ctx_unaligned(a->arena, a->before->string_count);
  a->result->functions = ctx_unaligned(a->arena, a->before->function_count);
  align_paths(&m);
  pair_functions(&m, WHOLE_NAME | FILE_NAME);
  pair_functions(&m, WHOLE_NAME | LOST_FILE);
  follow_functions(&m);
  pair_functions(&m, WHOLE_NAME | FILE_NAME | FIRST_LINE | TURN);
  a->result->same_source = has_same_source(&m);
  if (a->result->same_source) /* What is left ran in only one of them. */
    return;
  pair_functions(&m, WHOLE_NAME | FILE_NAME | TURN);
  pair_functions(&m, WHOLE_NAME);
  pair_functions(&m, FILE_NAME);
  pair_functions(&m, FILE_NAME | FIRST_LINE);
  follow_functions(&m);
  pair_renamed(&m);
}
