/* align_bodies.c: what a function is known by if it has been renamed: the text of its lines, and
 * its callers. A line that may hold a changed name is left out, so a function that is all on one
 * line has nothing to be known by. */
#include "ctxsan/diff/aligner.h"

#include "ctxsan/fingerprints.h"

enum part { LINE = 1, CALLER };

struct reader {
  struct ctx_aligner *aligner;
  enum ctx_side side;
  const uint32_t *pairs;
  struct ctx_map seen, naming_lines;
};

/* Parts are summed, so that their order does not count, and each is taken once. */
static uint64_t once(struct reader *r, uint32_t function, enum part part, uint32_t value) {
  uint64_t hash = ctx_hash(ctx_hash(0, part), value);
  return (*ctx_map_at(r->aligner->arena, &r->seen, ctx_hash(hash, function)))++ ? 0 : hash;
}

static void find_naming_lines(struct reader *r, const struct ctx_profile *p) {
  for (uint32_t i = 1; i < p->context_count; i++) {
    const struct ctx_profile_context *call = &p->contexts[p->contexts[i].parent];
    if (r->pairs[p->contexts[i].function] == CTX_UNALIGNED)
      *ctx_map_at(r->aligner->arena, &r->naming_lines, ctx_pair(call->file, call->line)) = true;
  }
}

/* 0 if it is not known, or says nothing. */
static uint32_t text_at(struct reader *r, const struct ctx_profile *p,
                        const struct ctx_profile_context *c) {
  if (!c->line || c->line == p->functions[c->function].line ||
      ctx_map_get(&r->naming_lines, ctx_pair(c->file, c->line)))
    return 0;
  uint32_t fingerprint = ctx_source_fingerprint(&r->aligner->sources[r->side], c->file, c->line);
  uint32_t text = fingerprint & ~CTXSAN_FINGERPRINT_INDENT;
  return text == ctxsan_line_fingerprint("}", 1) ? 0 : text;
}

uint64_t *ctx_hash_bodies(struct ctx_aligner *a, enum ctx_side side, const uint32_t *pairs) {
  const struct ctx_profile *p = a->result->profiles[side];
  struct reader r = {.aligner = a, .side = side, .pairs = pairs};
  uint64_t *bodies = CTX_NEW(a->arena, uint64_t, p->function_count);
  uint64_t *callers = CTX_NEW(a->arena, uint64_t, p->function_count);
  find_naming_lines(&r, p);
  for (const struct ctx_profile_context *c = p->contexts; c < p->contexts + p->context_count; c++) {
    if (pairs[c->function] != CTX_UNALIGNED)
      continue;
    uint32_t text = text_at(&r, p, c);
    bodies[c->function] += text ? once(&r, c->function, LINE, text) : 0;
    callers[c->function] += once(&r, c->function, CALLER, pairs[p->contexts[c->parent].function]);
  }
  for (uint32_t i = 0; i < p->function_count; i++)
    bodies[i] += bodies[i] ? callers[i] : 0;
  ctx_map_free(a->arena, &r.seen);
  ctx_map_free(a->arena, &r.naming_lines);
  return bodies;
}
