/* notes.c: what a reader must know before trusting a comparison. */
#include "ctxsan/diff/render.h"

#include "common/report/names.h"

enum { SHOWN_RENAMES = 4 };

static void add_note(struct ctx_diff_report *report, const char *text) {
  *CTX_PUSH(report->diff.arena, report->notes.list, report->notes.count) =
      (struct ctx_note){.text = text};
}

static void note_limits(struct ctx_diff_report *report, enum ctx_side side) {
  const struct ctx_diff *diff = &report->diff;
  const struct ctx_view *v = &diff->views[side];
  const char *path = report->paths[side];
  for (const struct ctx_selection *s = v->selections; s < v->selections + v->selection_count; s++) {
    uint32_t i = 0;
    while (i < diff->analysis_count && diff->analyses[i].sides[side] != s)
      i++;
    if (i == diff->analysis_count)
      add_note(report, ctx_arena_format(diff->arena,
                                        "%s of %s is left out: the other profile lacks "
                                        "it, or has other metrics.",
                                        s->name, path));
  }
  for (uint32_t i = 0; i < v->profile->loss_count; i++)
    add_note(report, ctx_arena_format(diff->arena, "%s is not exact (%s: %'lu).", path,
                                      v->profile->strings[v->profile->losses[i].name],
                                      v->profile->losses[i].count));
  struct ctx_notes notes = ctx_notes_of(&v->tree);
  for (uint32_t i = 0; i < notes.count; i++)
    add_note(report, ctx_arena_format(diff->arena, "%s: %s", path, notes.list[i].text));
}

static void note_renames(struct ctx_diff_report *report) {
  struct ctx_arena *arena = report->diff.arena;
  const struct ctx_alignment *al = &report->diff.alignment;
  const struct ctx_profile *before = al->profiles[CTX_BEFORE], *after = al->profiles[CTX_AFTER];
  const char *text = "Taken as renamed, since their lines and callers are the same:";
  uint32_t shown = al->renamed_count < SHOWN_RENAMES ? al->renamed_count : SHOWN_RENAMES;
  for (uint32_t i = 0; i < shown; i++) {
    uint32_t old = al->renamed[i], now = al->functions[old];
    text = ctx_arena_format(arena, "%s%s %s -> %s", text, i ? "," : "",
                            ctx_short_name(arena, before->strings[before->functions[old].name]),
                            ctx_short_name(arena, after->strings[after->functions[now].name]));
  }
  if (shown)
    add_note(report, ctx_arena_format(arena, shown < al->renamed_count ? "%s and %'u more." : "%s.",
                                      text, al->renamed_count - shown));
}

void ctx_diff_take_notes(struct ctx_diff_report *report) {
  const struct ctx_diff *diff = &report->diff;
  const struct ctx_profile *const *profiles = diff->alignment.profiles;
  for (enum ctx_side side = 0; side < CTX_SIDES; side++)
    note_limits(report, side);
  if (profiles[CTX_BEFORE]->processes != profiles[CTX_AFTER]->processes)
    add_note(report,
             ctx_arena_format(diff->arena, "They are sums of %'u and of %'u processes.",
                              profiles[CTX_BEFORE]->processes, profiles[CTX_AFTER]->processes));
  note_renames(report);
  if (diff->other_add_ons)
    add_note(report, "An add-on that only one of the runs had is left out.");
  if (diff->other_arguments && !diff->two_inputs)
    add_note(report, "The two runs had different arguments, so a change may come from the input.");
}
