#include "common/report/overlap.h"

#include "common/report/evidence.h"
#include "common/support/sort.h"

#include <string.h>

enum { LONGEST_WALK = 64 };

/* A cause leads its symptoms, whose gains are rougher, unless they promise far more. */
#define CAUSE_WEIGHT 3.0
#define MOST 0.5
/* A loop has room for several problems, so a finding inside it needs more to explain them all. */
#define MOST_OF_LOOP 0.7
/* Unless the loop is its partner: then its fix is a change to the whole loop. */
#define MUCH_OF_LOOP 0.25
/* A higher call leads if it is this heavy beside the finding under it. */
#define NEARLY_AS_HEAVY 0.75

/* A line of the user's source or a loop, on one path. */
struct region {
  uint32_t heaviest; /* A finding, plus one. */
  double weight, score, needed_share;
  uint64_t time;
};

/* How much of a finding's score lies in a region, or where another finding explains it. */
struct sum {
  uint32_t finding, other, last_blame;
  double score;
};

struct sums {
  struct ctx_map ids;
  struct sum *list;
  uint32_t count;
};

struct search {
  const struct ctx_tree *tree;
  struct ctx_finding *findings;
  struct ctx_map region_ids;
  struct region *regions;
  uint32_t region_count;
  /* For each context: the finding that explains it with all under it, plus one; and the nearest
   * context above it that has one. */
  uint32_t *holders, *above;
  struct sums explained;
};

static struct sum *sum_at(struct ctx_arena *arena, struct sums *sums, uint32_t finding,
                          uint32_t other) {
  uint64_t *id = ctx_map_at(arena, &sums->ids, ctx_pair(finding, other));
  if (!*id) {
    *CTX_PUSH(arena, sums->list, sums->count) = (struct sum){finding, other, UINT32_MAX, 0};
    *id = sums->count;
  }
  return &sums->list[*id - 1];
}

static void free_sums(struct ctx_arena *arena, struct sums *sums) {
  ctx_map_free(arena, &sums->ids);
  ctx_arena_release_grown(sums->list);
}

static double weigh(const struct ctx_finding *finding, double score) {
  return finding->selection->advisor->is_symptom ? score : CAUSE_WEIGHT * score;
}

static uint64_t line_key(const struct ctx_profile_context *c) {
  return ctx_hash(ctx_place(c, false), c->parent);
}

static uint64_t user_line_key(const struct search *s, uint32_t context) {
  return line_key(&s->tree->profile->contexts[s->tree->sites[context]]);
}

static struct region *region_at(const struct search *s, uint64_t key) {
  uint64_t id = ctx_map_get(&s->region_ids, key);
  return id ? &s->regions[id - 1] : NULL;
}

static void add_to_region(struct search *s, struct sums *sums, uint64_t key,
                          const struct ctx_blame *blame, double needed_share) {
  struct ctx_arena *arena = s->tree->arena;
  uint64_t *id = ctx_map_at(arena, &s->region_ids, key);
  if (!*id) {
    (void)CTX_PUSH(arena, s->regions, s->region_count);
    *id = s->region_count;
  }
  struct region *region = &s->regions[*id - 1];
  double score = sum_at(arena, sums, blame->finding, (uint32_t)*id)->score += blame->score;
  double weight = weigh(&s->findings[blame->finding], score);
  if (weight > region->weight)
    *region = (struct region){blame->finding + 1, weight, score, needed_share, 0};
}

static bool is_loop(const struct search *s, uint32_t context) {
  return s->tree->profile->contexts[context].flags & CTXSAN_CONTEXT_LOOP;
}

/* A loop's key is its context. */
static void gather_regions(struct search *s, const struct ctx_blame *blames, uint32_t count) {
  struct sums sums = {0};
  for (const struct ctx_blame *b = blames; b < blames + count; b++) {
    add_to_region(s, &sums, user_line_key(s, b->context), b, MOST);
    uint32_t loop = ctx_tree_user_loop(s->tree, b->context, false);
    if (is_loop(s, b->context))
      add_to_region(s, &sums, b->context, b, MOST);
    else if (loop)
      add_to_region(s, &sums, loop, b,
                    ctx_finding_row(&s->findings[b->finding])->earlier == loop ? MUCH_OF_LOOP
                                                                               : MOST_OF_LOOP);
  }
  free_sums(s->tree->arena, &sums);
}

static void find_holders(struct search *s) {
  const struct ctx_tree *tree = s->tree;
  const struct ctx_profile *p = tree->profile;
  for (uint32_t i = 1; i < p->context_count; i++) {
    uint64_t time = ctx_add(is_loop(s, i) ? 0 : tree->own_time[i], tree->inner_time[i]);
    struct region *region = time ? region_at(s, is_loop(s, i) ? i : line_key(&p->contexts[i])) : 0;
    if (!region)
      continue;
    region->time = ctx_add(region->time, time);
    s->holders[i] = (uint32_t)(region - s->regions) + 1; /* Until its time is complete. */
  }
  double run = ctx_run_nanoseconds(tree);
  for (uint32_t i = 1; i < p->context_count; i++) {
    if (!s->holders[i])
      continue;
    const struct region *region = &s->regions[s->holders[i] - 1];
    bool holds = region->score >= region->needed_share * ctx_share(region->time, tree->time) * run;
    s->holders[i] = holds ? region->heaviest : 0;
  }
  for (uint32_t i = 1; i < p->context_count; i++) {
    const struct ctx_profile_context *c = &p->contexts[i];
    /* Code that is inlined into a loop names it, though its caller's line does not. */
    bool is_in_loop = p->contexts[c->loop].parent == c->parent
                          ? c->loop && (c->loop < i || s->holders[c->loop])
                          : s->holders[c->loop] && !s->holders[c->parent];
    uint32_t next = is_in_loop ? c->loop : c->parent;
    s->above[i] = s->holders[next] ? next : s->above[next];
  }
}

/* `by` is a finding plus one, or 0. */
static void explain(struct search *s, const struct ctx_blame *blames, uint32_t index, uint32_t by) {
  if (!by || by - 1 == blames[index].finding)
    return;
  struct sum *sum = sum_at(s->tree->arena, &s->explained, blames[index].finding, by - 1);
  sum->score += sum->last_blame == index ? 0 : blames[index].score;
  sum->last_blame = index;
}

static bool is_of(const struct ctx_finding *finding, const char *analysis) {
  return !strcmp(finding->selection->name, analysis);
}

/* A walk's repeated steps are the redundant loads of its loop, however little a better one saves.
 * Returns that finding plus one, or 0. */
static uint32_t walk_behind(const struct search *s, const struct ctx_blame *blame) {
  if (!is_of(&s->findings[blame->finding], "redundant-load"))
    return 0;
  const struct region *loop = region_at(s, ctx_tree_user_loop(s->tree, blame->context, false));
  bool is_walk = loop && loop->heaviest && is_of(&s->findings[loop->heaviest - 1], "repeated-walk");
  return is_walk ? loop->heaviest : 0;
}

/* The least findings choose first, and each tries the best lead first. */
static int in_order_of_choice(const void *a, const void *b, void *list) {
  const struct sum *x = a, *y = b;
  const struct ctx_finding *findings = list, *f = &findings[x->finding], *g = &findings[y->finding];
  int order = CTX_ORDER(weigh(f, f->score), weigh(g, g->score));
  if (!order)
    order = CTX_ORDER(y->finding, x->finding);
  return order ? order : CTX_ORDER(x->other, y->other);
}

/* Reusing a block leaves any other cause in place, such as the copy that fills it. And a table of a
 * search's results helps less than a better search, which serves new keys too. */
static bool may_explain(const struct search *s, const struct ctx_finding *lead,
                        const struct ctx_finding *finding) {
  if (lead->selection == finding->selection && lead->selection->advisor->is_by_function)
    return false; /* Each function has misses of its own, whatever line or loop they share. */
  if (is_of(lead, "repeated-call") && is_of(finding, "repeated-walk"))
    return !(s->tree->profile->contexts[ctx_finding_row(finding)->context].flags &
             CTXSAN_CONTEXT_SEARCH) ||
           finding->score < NEARLY_AS_HEAVY * lead->score;
  return !is_of(lead, "allocation") || finding->selection->advisor->is_symptom ||
         finding->selection == lead->selection;
}

static void choose_leads(struct search *s) {
  struct sums *sums = &s->explained;
  ctx_sort(sums->list, sums->count, sizeof *sums->list, in_order_of_choice, s->findings);
  double by_walks = 0; /* Several searches may share a comparator, and explain it between them. */
  for (uint32_t i = 0; i < sums->count; i++) {
    struct ctx_finding *finding = &s->findings[sums->list[i].finding];
    struct ctx_finding *other = &s->findings[sums->list[i].other];
    if (i && sums->list[i].finding != sums->list[i - 1].finding)
      by_walks = 0;
    double explained = sums->list[i].score;
    if (finding->selection->advisor->is_symptom && is_of(other, "repeated-walk"))
      explained = by_walks += explained;
    if (!finding->lead && explained > MOST * finding->score &&
        weigh(other, other->score) >= NEARLY_AS_HEAVY * weigh(finding, finding->score) &&
        may_explain(s, other, finding) && ctx_lead_of(other) != finding)
      finding->lead = other;
  }
  /* A cause that stands alone, and saves about all that a finding around it would, leads that. */
  for (uint32_t i = sums->count; i--;) {
    struct ctx_finding *inner = &s->findings[sums->list[i].finding];
    struct ctx_finding *outer = &s->findings[sums->list[i].other];
    if (!inner->lead && !outer->lead && !inner->selection->advisor->is_symptom &&
        sums->list[i].score >= NEARLY_AS_HEAVY * outer->score)
      outer->lead = inner;
  }
}

uint32_t *ctx_find_overlaps(const struct ctx_tree *tree, struct ctx_finding *findings,
                            const struct ctx_blame *blames, uint32_t blame_count) {
  uint32_t count = tree->profile->context_count;
  struct search s = {.tree = tree,
                     .findings = findings,
                     .holders = CTX_NEW_DENSE(tree->arena, uint32_t, count),
                     .above = CTX_NEW_DENSE(tree->arena, uint32_t, count)};
  gather_regions(&s, blames, blame_count);
  if (s.regions)
    find_holders(&s);
  for (uint32_t i = 0; i < blame_count; i++) {
    explain(&s, blames, i, region_at(&s, user_line_key(&s, blames[i].context))->heaviest);
    explain(&s, blames, i, walk_behind(&s, &blames[i]));
    uint32_t context = blames[i].context;
    for (int step = 0; context && step < LONGEST_WALK; step++, context = s.above[context])
      explain(&s, blames, i, s.holders[context]);
  }
  choose_leads(&s);
  for (uint32_t i = 1; i < count; i++)
    if (s.above[i])
      s.holders[i] = s.holders[s.above[i]];
  free_sums(tree->arena, &s.explained);
  ctx_map_free(tree->arena, &s.region_ids);
  ctx_arena_release_grown(s.regions);
  ctx_arena_release(tree->arena, s.above, count, sizeof *s.above);
  return s.holders;
}
