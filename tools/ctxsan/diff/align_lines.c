/* align_lines.c: pairs the lines of each function whose file has changed, and then their sites.
 *
 * A profile knows only the lines that ran, and has their fingerprints in place of their text. A
 * line whose text is unique in both pairs at once, wherever it went. The rest keep their order, and
 * pair by their text, what they call, their columns and their distance from their neighbours.
 * Last, a line that was both edited and moved pairs if no other makes the same calls. */
#include "ctxsan/diff/aligner.h"

#include "common/support/sort.h"
#include "ctxsan/diff/sequences.h"
#include "ctxsan/fingerprints.h"

#include <stddef.h>
#include <string.h>

/* What the contexts at one place have in common. */
struct site {
  uint32_t function, file; /* As AFTER has them. */
  uint32_t line, column, is_loop;
  uint32_t callee; /* A hash, or 0. It and the rest are no part of its identity. */
  uint32_t context, id;
};
enum { IDENTITY = offsetof(struct site, callee) };

struct line {
  struct ctx_span sites;
  uint32_t number, text, indent;
  uint32_t above, below;     /* The distances to its neighbours. */
  uint32_t callees, columns; /* Hashes, or 0. */
  bool has_loop, has_call;
  uint32_t partner; /* Its index on the other side, plus one. */
};

struct side {
  struct site *sites;
  struct line *lines;
  uint32_t *site_of; /* For each context: an id, or 0. */
  uint32_t site_count, line_count;
};

struct matcher {
  struct ctx_aligner *aligner;
  struct side sides[CTX_SIDES];
  struct ctx_position *positions;   /* For each id of BEFORE. */
  const struct line *at[CTX_SIDES]; /* The lines whose sites are being paired. */
};

static bool site_matches(const void *sites, uint32_t id, const void *key) {
  return !memcmp((const struct site *)sites + id - 1, key, IDENTITY);
}

static void add_site(struct ctx_arena *arena, struct side *side, struct ctx_index *index,
                     uint32_t context, const struct ctx_profile_context *c) {
  struct site site = {
      c->function,         c->file, c->line, c->column, c->flags & CTXSAN_CONTEXT_LOOP, 0, context,
      side->site_count + 1};
  side->site_of[context] = ctx_index_intern(arena, index, ctx_hash_bytes(&site, IDENTITY),
                                            site_matches, side->sites, &site, site.id);
  if (side->site_of[context] == site.id)
    side->sites[side->site_count++] = site;
}

/* A function of the program outranks one of libc, and of several the same one wins on each side. */
static void note_callees(struct matcher *m, enum ctx_side which) {
  const struct ctx_alignment *al = m->aligner->result;
  const struct ctx_profile *p = al->profiles[which];
  const struct side *side = &m->sides[which];
  for (uint32_t i = 1; i < p->context_count; i++) {
    const struct ctx_profile_context *c = &p->contexts[i];
    uint32_t note = which == CTX_BEFORE ? al->strings[c->note] : c->note;
    uint32_t function = which == CTX_BEFORE ? al->functions[c->function] : c->function;
    uint32_t ids[] = {c->flags & CTXSAN_CONTEXT_LOOP ? 0 : side->site_of[i],
                      side->site_of[c->parent]};
    uint32_t callees[] = {note & INT32_MAX, function | 1u << 31};
    for (int j = 0; j < 2; j++)
      if (ids[j] && callees[j] > side->sites[ids[j] - 1].callee)
        side->sites[ids[j] - 1].callee = callees[j];
  }
}

static uint64_t owner_of(const struct site *site) { return ctx_pair(site->function, site->file); }

static int in_source_order(const void *a, const void *b, void *unused) {
  (void)unused;
  const struct site *x = a, *y = b;
  int order = CTX_ORDER(owner_of(x), owner_of(y));
  if (!order)
    order = CTX_ORDER(ctx_pair(x->line, x->column), ctx_pair(y->line, y->column));
  return order ? order : CTX_ORDER(x->is_loop, y->is_loop);
}

static struct line *start_line(struct matcher *m, enum ctx_side which, uint32_t index) {
  const struct ctx_profile *p = m->aligner->result->profiles[which];
  struct side *side = &m->sides[which];
  const struct site *site = &side->sites[index];
  const struct ctx_profile_context *c = &p->contexts[site->context];
  uint32_t fingerprint =
      c->line ? ctx_source_fingerprint(&m->aligner->sources[which], c->file, c->line) : 0;
  struct line *line = CTX_PUSH(m->aligner->arena, side->lines, side->line_count);
  *line = (struct line){.sites = {index, index},
                        .number = site->line,
                        .text = fingerprint & ~CTXSAN_FINGERPRINT_INDENT,
                        .indent = fingerprint & CTXSAN_FINGERPRINT_INDENT,
                        .above = site->line - p->functions[c->function].line};
  if (index && owner_of(site - 1) == owner_of(site))
    line->above = line[-1].below = site->line - line[-1].number;
  return line;
}

static void gather_lines(struct matcher *m, enum ctx_side which) {
  struct side *side = &m->sides[which];
  note_callees(m, which);
  ctx_sort(side->sites, side->site_count, sizeof *side->sites, in_source_order, NULL);
  struct line *line = NULL;
  for (uint32_t i = 0; i < side->site_count; i++) {
    const struct site *site = &side->sites[i];
    if (!line || line->number != site->line || owner_of(site - 1) != owner_of(site))
      line = start_line(m, which, i);
    line->sites.end++;
    line->has_loop |= site->is_loop != 0;
    line->has_call |= site->callee > INT32_MAX;
    if (site->callee)
      line->callees = (uint32_t)ctx_hash(line->callees, site->callee);
    if (site->column)
      line->columns = (uint32_t)ctx_hash(line->columns, site->column - line->indent);
  }
}

/* Contexts in a file that has not changed stay where they are, and need no site. */
static void gather_sites(struct matcher *m) {
  struct ctx_aligner *a = m->aligner;
  struct ctx_index indexes[CTX_SIDES] = {0};
  bool *is_wanted = CTX_NEW(a->arena, bool, a->after->function_count);
  for (uint32_t i = 1; i < a->before->context_count; i++) {
    const struct ctx_profile_context *c = &a->before->contexts[i];
    a->result->positions[i] = (struct ctx_position){c->line, c->column};
    struct ctx_profile_context frame = ctx_aligned_frame(a->result, i);
    if (ctx_same_text(a, c->file, frame.file))
      continue;
    a->result->positions[i] = (struct ctx_position){CTX_UNALIGNED, CTX_UNALIGNED};
    if (frame.function == CTX_UNALIGNED)
      continue;
    is_wanted[frame.function] = true;
    add_site(a->arena, &m->sides[CTX_BEFORE], &indexes[CTX_BEFORE], i, &frame);
  }
  for (uint32_t i = 1; i < a->after->context_count; i++)
    if (is_wanted[a->after->contexts[i].function])
      add_site(a->arena, &m->sides[CTX_AFTER], &indexes[CTX_AFTER], i, &a->after->contexts[i]);
  for (enum ctx_side side = 0; side < CTX_SIDES; side++)
    ctx_index_free(a->arena, &indexes[side]);
}

static void pair_lines(void *matcher, uint32_t i, uint32_t j) {
  struct matcher *m = matcher;
  m->sides[CTX_BEFORE].lines[i].partner = j + 1;
  m->sides[CTX_AFTER].lines[j].partner = i + 1;
}

static uint64_t owner_of_line(const struct side *side, uint32_t line) {
  return owner_of(&side->sites[side->lines[line].sites.begin]);
}

static uint32_t text_of(const struct line *line) { return line->text; }
static uint32_t calls_of(const struct line *line) { return line->has_call ? line->callees : 0; }

static void pair_unique_lines(struct matcher *m, uint32_t (*key_of)(const struct line *)) {
  struct ctx_arena *arena = m->aligner->arena;
  struct ctx_map keys[CTX_SIDES] = {0};
  for (enum ctx_side which = 0; which < CTX_SIDES; which++) {
    const struct side *side = &m->sides[which];
    for (uint32_t i = 0; i < side->line_count; i++)
      if (!side->lines[i].partner && key_of(&side->lines[i]))
        ctx_enter_key(arena, &keys[which],
                      ctx_hash(ctx_hash(0, owner_of_line(side, i)), key_of(&side->lines[i])),
                      i + 1);
  }
  for (uint32_t i = 0; i < keys[CTX_BEFORE].count; i++) {
    uint32_t partner = ctx_sole_partner(keys, i);
    if (partner)
      pair_lines(m, (uint32_t)keys[CTX_BEFORE].entries[i].value - 1, partner - 1);
  }
}

/* Positive if both have the same thing, negative if they differ, and 0 if neither has one. */
static int agreement(uint32_t a, uint32_t b) { return a == b ? a != 0 : -1; }

static int score_lines(const void *matcher, uint32_t i, uint32_t j) {
  enum { CERTAIN = 16 };
  const struct matcher *m = matcher;
  const struct line *a = &m->sides[CTX_BEFORE].lines[i], *b = &m->sides[CTX_AFTER].lines[j];
  if (a->partner || b->partner)
    return a->partner == j + 1 ? CERTAIN : 0;
  int score = 2 * (a->above == b->above) + 2 * (a->below == b->below);
  score += 3 * agreement(a->callees, b->callees) + 3 * agreement(a->has_loop, b->has_loop);
  if (!a->text || !b->text)
    return score + (a->columns == b->columns ? 4 : -1);
  return score + (a->columns == b->columns) + (a->text == b->text ? CERTAIN / 2 : -2);
}

static int score_sites(const void *matcher, uint32_t i, uint32_t j) {
  const struct matcher *m = matcher;
  const struct site *a = &m->sides[CTX_BEFORE].sites[i], *b = &m->sides[CTX_AFTER].sites[j];
  if (a->is_loop != b->is_loop || (!a->is_loop && !a->column != !b->column))
    return 0;
  bool same_column =
      !a->column || a->column - m->at[CTX_BEFORE]->indent == b->column - m->at[CTX_AFTER]->indent;
  return 1 + 4 * same_column + 2 * agreement(a->callee, b->callee);
}

static void pair_sites(void *matcher, uint32_t i, uint32_t j) {
  struct matcher *m = matcher;
  m->positions[m->sides[CTX_BEFORE].sites[i].id].column = m->sides[CTX_AFTER].sites[j].column;
}

/* The lines from `begin` on that belong to one function and file. */
static struct ctx_span lines_of(const struct side *side, uint32_t begin, uint64_t owner) {
  while (begin < side->line_count && owner_of_line(side, begin) < owner)
    begin++;
  uint32_t end = begin;
  while (end < side->line_count && owner_of_line(side, end) == owner)
    end++;
  return (struct ctx_span){begin, end};
}

static void pair_all(struct matcher *m) {
  const struct side *before = &m->sides[CTX_BEFORE], *after = &m->sides[CTX_AFTER];
  struct ctx_sequences lines = {m->aligner->arena, score_lines, pair_lines, m};
  struct ctx_sequences sites = {m->aligner->arena, score_sites, pair_sites, m};
  pair_unique_lines(m, text_of);
  for (struct ctx_span a = {0}, b = {0}; a.end < before->line_count;) {
    uint64_t owner = owner_of_line(before, a.end);
    a = lines_of(before, a.end, owner);
    b = lines_of(after, b.end, owner);
    ctx_pair_sequences(&lines, a, b);
  }
  pair_unique_lines(m, calls_of);
  for (uint32_t i = 0; i < before->line_count; i++) {
    const struct line *line = m->at[CTX_BEFORE] = &before->lines[i];
    const struct line *now = m->at[CTX_AFTER] =
        line->partner ? &after->lines[line->partner - 1] : NULL;
    for (uint32_t site = line->sites.begin; site < line->sites.end; site++)
      m->positions[before->sites[site].id] =
          (struct ctx_position){now ? now->number : CTX_UNALIGNED, CTX_UNALIGNED};
    if (now)
      ctx_pair_sequences(&sites, line->sites, now->sites);
  }
}

void ctx_align_lines(struct ctx_aligner *a) {
  struct matcher m = {.aligner = a};
  for (enum ctx_side side = 0; side < CTX_SIDES; side++) {
    uint32_t count = a->result->profiles[side]->context_count;
    m.sides[side].site_of = CTX_NEW(a->arena, uint32_t, count);
    m.sides[side].sites = CTX_NEW(a->arena, struct site, count);
  }
  gather_sites(&m);
  for (enum ctx_side side = 0; side < CTX_SIDES; side++)
    gather_lines(&m, side);
  m.positions = CTX_NEW(a->arena, struct ctx_position, m.sides[CTX_BEFORE].site_count + 1);
  pair_all(&m);
  for (uint32_t i = 1; i < a->before->context_count; i++)
    if (m.sides[CTX_BEFORE].site_of[i])
      a->result->positions[i] = m.positions[m.sides[CTX_BEFORE].site_of[i]];
}
