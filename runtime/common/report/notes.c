#include "common/report/notes.h"

#include "common/profile/metric.h"
#include "common/support/out.h"
#include "common/support/sort.h"

#include <string.h>

/* The share of the instrumented code's time in functions with a flag. With nothing counted, all or
 * none. */
static double share_with(const struct ctx_tree *tree, uint32_t flag) {
  const struct ctx_profile *p = tree->profile;
  uint64_t time = 0, whole = 0;
  bool has_any = false;
  for (uint32_t i = 1; i < p->context_count; i++) {
    uint32_t flags = p->functions[p->contexts[i].function].flags;
    uint64_t own = tree->time && !(flags & CTX_FUNCTION_UNINSTRUMENTED) ? tree->own_time[i] : 0;
    whole = ctx_add(whole, own);
    time = ctx_add(time, flags & flag ? own : 0);
    has_any |= (flags & flag) != 0;
  }
  return whole ? ctx_share(time, whole) : has_any;
}

/* A sum of runs that differ in their margins has none. */
static const char *sampling_note(struct ctx_arena *arena, const struct ctx_profile *p) {
  const char *margin = ctx_profile_property(p, CTX_SAMPLE_MARGIN);
  const char *reach = ctx_profile_property(p, CTX_SAMPLE_REACH);
  const char *waste = ctx_profile_property(p, CTX_SAMPLE_WASTE);
  const char *rest =
      *margin && *reach
          ? ctx_arena_format(arena,
                             ". The totals of bytes may be off by %s. Waste may be higher than "
                             "shown, since pairs are undercounted the further apart they lie, and "
                             "missed beyond %s of the run%s%s.",
                             margin, reach, *waste ? ". The true shares are: " : "", waste)
          : " and distant pairs are missed.";
  return ctx_arena_format(
      arena,
      "The run was sampled: about 1/%u of it was watched, so the counts are scaled estimates%s",
      p->sample, rest);
}

struct ctx_notes ctx_notes_of(const struct ctx_tree *tree) {
  struct ctx_arena *arena = tree->arena;
  struct ctx_notes notes = {0};
  double unoptimized = share_with(tree, CTX_FUNCTION_UNOPTIMIZED);
  if (unoptimized >= 0.01)
    *CTX_PUSH(arena, notes.list, notes.count) = (struct ctx_note){
        "unoptimized",
        unoptimized >= 0.99
            ? "This program was built at -O0, and most of these findings would vanish at -O2."
            : ctx_arena_format(arena,
                               "%.0f%% of the instrumented code's time was in code built at -O0, "
                               "where most findings would vanish at -O2.",
                               100 * unoptimized)};
  if (share_with(tree, CTX_FUNCTION_LTO) > 0)
    *CTX_PUSH(arena, notes.list, notes.count) = (struct ctx_note){
        "lto", "Accesses were counted before link-time optimisation (LTO), which may remove some "
               "of them from a normal build."};
  if (tree->profile->sample > 1)
    *CTX_PUSH(arena, notes.list, notes.count) =
        (struct ctx_note){"sampled", sampling_note(arena, tree->profile)};
  if (*ctx_profile_property(tree->profile, CTX_SAMPLED_PAIRS))
    *CTX_PUSH(arena, notes.list, notes.count) = (struct ctx_note){
        CTX_SAMPLED_PAIRS,
        "For the hottest accesses, a redundant load's earlier load, and any object, were sampled. "
        "Each access's own totals are not affected. CTXSAN_OPTIONS=exact_pairs=1 counts every "
        "pair."};
  return notes;
}

static int most_called_first(const void *a, const void *b, void *strings) {
  const struct ctx_profile_blind_spot *x = a, *y = b;
  int order = CTX_ORDER(y->calls, x->calls);
  return order ? order
               : strcmp(((const char **)strings)[x->name], ((const char **)strings)[y->name]);
}

struct ctx_profile_blind_spot *ctx_ranked_blind_spots(struct ctx_arena *arena,
                                                      const struct ctx_profile *profile) {
  uint32_t count = profile->blind_spot_count;
  struct ctx_profile_blind_spot *spots = CTX_NEW(arena, struct ctx_profile_blind_spot, count);
  for (uint32_t i = 0; i < count; i++)
    spots[i] = profile->blind_spots[i];
  ctx_sort(spots, count, sizeof *spots, most_called_first, (void *)profile->strings);
  return spots;
}
