/* aligner.h: what the steps of ctx_align share. */
#ifndef CTX_CTXSAN_DIFF_ALIGNER_H
#define CTX_CTXSAN_DIFF_ALIGNER_H

#include "common/report/source.h"
#include "ctxsan/diff/align.h"

struct ctx_aligner {
  struct ctx_alignment *result;
  struct ctx_arena *arena;
  const struct ctx_profile *before, *after;
  struct ctx_sources sources[CTX_SIDES];
};

/* In order. Each needs the results of those before. */
void ctx_align_functions(struct ctx_aligner *aligner);
void ctx_align_lines(struct ctx_aligner *aligner);

/* For each function, a hash of its lines and callers; or 0. `pairs` takes a function to AFTER's
 * number for it, and only those that it takes to CTX_UNALIGNED get a hash. */
uint64_t *ctx_hash_bodies(struct ctx_aligner *aligner, enum ctx_side side, const uint32_t *pairs);

/* Whether two files, one of each profile, are known to have the same text. */
bool ctx_same_text(struct ctx_aligner *aligner, uint32_t before, uint32_t after);

/* An array in which only 0 is aligned. */
uint32_t *ctx_unaligned(struct ctx_arena *arena, uint32_t count);

/* Notes that a thing, numbered from 1, has a key. */
void ctx_enter_key(struct ctx_arena *arena, struct ctx_map *keys, uint64_t key, uint32_t thing);

/* AFTER's thing for an entry of BEFORE's keys, if each is alone with that key; else 0. */
uint32_t ctx_sole_partner(const struct ctx_map keys[CTX_SIDES], uint32_t entry);

#endif
