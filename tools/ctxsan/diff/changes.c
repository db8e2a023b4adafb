/* changes.c: which findings were fixed, are new or grew.
 *
 * A finding is a loop or a line, and the optimiser decides which loops there are, so findings of
 * two builds need not pair one to one. Each wasteful line therefore goes to one change, which
 * findings join by their lines or their loop, and a change adds up its lines on both sides. */
#include "ctxsan/diff/diff.h"

#include "common/profile/metric.h"
#include "common/support/sort.h"

#include <math.h>

/* A finding does not hold where its wasted share is under this part of what it is elsewhere. */
#define HOLDS 0.1

struct gatherer {
  struct ctx_diff *diff;
  struct ctx_changes *changes;
  uint32_t analysis, first; /* The analysis at hand, and its first change. */
};

/* Equal for one line on both sides. */
static uint64_t line_of(const struct ctx_diff *diff, enum ctx_side side, uint32_t context) {
  const struct ctx_profile_context *own = &diff->views[side].profile->contexts[context];
  if (side == CTX_AFTER)
    return ctx_place(own, false);
  struct ctx_profile_context now = ctx_aligned_frame(&diff->alignment, context);
  return now.line == CTX_UNALIGNED ? ~ctx_place(own, false) : ctx_place(&now, false);
}

static uint64_t loop_of(const struct ctx_diff *diff, enum ctx_side side, uint32_t loop) {
  return ctx_hash(line_of(diff, side, loop), CTXSAN_CONTEXT_LOOP);
}

uint32_t ctx_change_at(const struct ctx_changes *changes, const struct ctx_diff *diff,
                       uint32_t analysis, enum ctx_side side, uint32_t context) {
  return (uint32_t)ctx_map_get(&changes->owners[analysis],
                               line_of(diff, side, diff->views[side].tree.sites[context]));
}

static struct ctx_change *numbered(const struct gatherer *g, uint64_t number) {
  return &g->changes->list[g->first + number - 1];
}

static uint32_t change_to_join(const struct gatherer *g, enum ctx_side side,
                               const struct ctx_finding *finding) {
  uint32_t number = 0, tried = side == CTX_AFTER ? 1 : finding->site_count;
  for (uint32_t i = 0; i < tried && !number; i++)
    number = ctx_change_at(g->changes, g->diff, g->analysis, side, finding->sites[i].context);
  if (number || !finding->loop || side == CTX_AFTER)
    return number;
  return (uint32_t)ctx_map_get(&g->changes->owners[g->analysis],
                               loop_of(g->diff, side, finding->loop));
}

static uint64_t claim(const struct gatherer *g, uint64_t key, uint32_t number) {
  uint64_t *owner = ctx_map_at(g->diff->arena, &g->changes->owners[g->analysis], key);
  return *owner = *owner ? *owner : number;
}

static void add_finding(const struct gatherer *g, enum ctx_side side,
                        const struct ctx_finding *finding) {
  uint32_t number = change_to_join(g, side, finding);
  if (!number) {
    number = g->changes->count - g->first + 1;
    *CTX_PUSH(g->diff->arena, g->changes->list, g->changes->count) =
        (struct ctx_change){.analysis = g->analysis, .number = number};
  }
  if (!numbered(g, number)->findings[side])
    numbered(g, number)->findings[side] = finding;
  if (finding->loop)
    claim(g, loop_of(g->diff, side, finding->loop), number);
  for (uint32_t i = 0; i < finding->site_count; i++) {
    const struct ctx_finding_site *site = &finding->sites[i];
    numbered(g, claim(g, line_of(g->diff, side, site->context), number))->scores[side] +=
        site->score;
  }
}

static void add_usage(const struct gatherer *g, enum ctx_side side,
                      const struct ctx_assessor *assessor) {
  for (uint32_t context = 0; context < assessor->selection->profile->context_count; context++) {
    const struct ctx_usage *usage = &assessor->usage[context];
    if (!usage->base && !usage->waste[CTXSAN_WASTE_PLAIN] && !usage->waste[CTXSAN_WASTE_WEAK])
      continue;
    uint32_t number = ctx_change_at(g->changes, g->diff, g->analysis, side, context);
    if (number)
      ctx_add_usage(&numbered(g, number)->usage[side], usage);
  }
}

/* The kind of waste that gave the higher score. */
static enum ctxsan_waste scored_kind(const struct ctx_change *c) {
  const struct ctx_finding *before = c->findings[CTX_BEFORE], *after = c->findings[CTX_AFTER];
  if (before && (!after || c->scores[CTX_BEFORE] > c->scores[CTX_AFTER]))
    return before->sites->best_kind;
  return after ? after->sites->best_kind : CTXSAN_WASTE_PLAIN;
}

static enum ctx_side where_it_holds(const struct ctx_change *c) {
  bool has_bases = c->usage[CTX_BEFORE].base && c->usage[CTX_AFTER].base;
  double shares[CTX_SIDES];
  for (enum ctx_side side = 0; side < CTX_SIDES; side++) {
    uint64_t waste = c->usage[side].waste[c->kind];
    shares[side] = has_bases ? ctx_share(waste, c->usage[side].base) : waste > 0;
  }
  for (enum ctx_side side = 0; side < CTX_SIDES; side++)
    if (c->findings[side] && shares[!side] < HOLDS * shares[side])
      return side;
  return CTX_SIDES;
}

static void judge(struct ctx_change *c, bool two_inputs) {
  const uint64_t *before = c->usage[CTX_BEFORE].waste, *after = c->usage[CTX_AFTER].waste;
  enum ctxsan_waste scored = scored_kind(c);
  bool only_other_changed = before[scored] == after[scored] && before[!scored] != after[!scored];
  enum ctxsan_waste kind = c->kind = only_other_changed ? !scored : scored;
  c->only = where_it_holds(c);
  c->status = ctx_status_of((double)before[kind], (double)after[kind],
                            CTX_ORDER(after[kind], before[kind]));
  c->weight = fmax(c->scores[CTX_BEFORE], c->scores[CTX_AFTER]);
  if (two_inputs || c->status == CTX_UNCHANGED)
    return;
  /* A small change in one kind must not borrow the score of much unchanged waste of the other. */
  uint64_t most = before[kind] > after[kind] ? before[kind] : after[kind];
  c->weight *= ctx_share(ctx_distance(before[kind], after[kind]),
                         before[scored] > most ? before[scored] : most);
}

static void gather(struct gatherer *g) {
  struct ctx_diff *diff = g->diff;
  struct ctx_assessor assessors[CTX_SIDES];
  for (enum ctx_side side = CTX_SIDES; side--;) { /* AFTER's findings shape the changes. */
    const struct ctx_selection *s = diff->analyses[g->analysis].sides[side];
    ctx_assessor_init(&assessors[side], s, &diff->views[side].tree);
    struct ctx_findings findings = ctx_findings_in(&assessors[side]);
    for (uint32_t i = 0; i < findings.count; i++)
      add_finding(g, side, &findings.list[i]);
  }
  for (enum ctx_side side = 0; side < CTX_SIDES; side++) {
    add_usage(g, side, &assessors[side]);
    ctx_assessor_free(&assessors[side]);
  }
}

static int weightiest_first(const void *a, const void *b, void *unused) {
  (void)unused;
  const struct ctx_change *x = a, *y = b;
  int order = CTX_ORDER(y->weight, x->weight);
  return order ? order
               : CTX_ORDER(ctx_pair(x->analysis, x->number), ctx_pair(y->analysis, y->number));
}

void ctx_find_changes(struct ctx_changes *changes, struct ctx_diff *diff) {
  *changes =
      (struct ctx_changes){.owners = CTX_NEW(diff->arena, struct ctx_map, diff->analysis_count)};
  for (uint32_t i = 0; i < diff->analysis_count; i++)
    if (ctx_diff_has_findings(&diff->analyses[i]))
      gather(&(struct gatherer){diff, changes, i, changes->count});
  uint32_t kept = 0;
  for (uint32_t i = 0; i < changes->count; i++) {
    judge(&changes->list[i], diff->two_inputs);
    if (diff->two_inputs || changes->list[i].status != CTX_UNCHANGED)
      changes->list[kept++] = changes->list[i];
  }
  changes->count = kept;
  ctx_sort(changes->list, kept, sizeof *changes->list, weightiest_first, NULL);
}
