#include "ctxsan/dice/dicer.h"

#include "lib/command/cli.h"
#include "lib/command/load.h"

#include <string.h>

const char *const ctx_cause_names[] = {"capacity", "conflict", "latency",
                                       "layout",   "branch",   "ports"};
const char *const ctx_verdict_names[] = {"confirmed", "inconclusive", "rejected"};

const struct ctx_dice_options ctx_dice_defaults = {
    .chunks = 64, .window = 1 << 20, .seed = 1, .runs = 10, .threshold = 0.05, .cpu = "native"};

const char *ctx_dicer_init(struct ctx_dicer *dicer, struct ctx_arena *arena,
                           const struct ctx_profile *profile, const char *path,
                           const struct ctx_dice_options *options) {
  static const struct ctx_report_options plain;
  *dicer = (struct ctx_dicer){.options = options,
                              .arena = arena,
                              .random = options->seed,
                              .view = {.arena = arena, .profile = profile, .options = &plain}};
  ctx_tree_init(&dicer->view.tree, arena, profile);
  ctx_printer_init(&dicer->printer, &dicer->view);
  struct ctx_survey *survey = &dicer->survey;
  const char *error = ctx_trace_open(&survey->trace, arena, profile, path);
  if (error || (error = ctx_survey_run(survey, &dicer->view.tree, options->chunks)))
    return ctx_arena_format(arena, "%s: %s", survey->trace.path ? survey->trace.path : path, error);
  dicer->window = ctx_window_new(survey, options->window);
  dicer->cycles = ctx_cycles(&survey->total);
  return NULL;
}

struct ctx_dicer *ctx_dicer_open(struct ctx_arena *arena, const char *path,
                                 const struct ctx_dice_options *options) {
  struct ctx_dicer *dicer = CTX_NEW(arena, struct ctx_dicer, 1);
  const char **files = NULL;
  size_t count = 0;
  ctx_add_profile_paths(arena, &files, &count, path, NULL);
  const char *error = ctx_dicer_init(dicer, arena, ctx_load_profiles(arena, files, count),
                                     count == 1 ? files[0] : path, options);
  if (error)
    ctx_fail("%s", error);
  return dicer;
}

void ctx_dicer_note(struct ctx_dicer *dicer, const char *note) {
  for (uint32_t i = 0; i < dicer->note_count; i++)
    if (!strcmp(dicer->notes[i], note))
      return;
  *CTX_PUSH(dicer->arena, dicer->notes, dicer->note_count) = note;
}

uint32_t ctx_dicer_random(struct ctx_dicer *dicer, uint32_t limit) {
  dicer->random = ctx_hash(dicer->random + 1, 0);
  return (dicer->random >> 32) % limit;
}

const char *ctx_dicer_place(struct ctx_dicer *dicer, uint32_t context) {
  context = dicer->view.tree.sites[context];
  return ctx_arena_format(dicer->arena, "%s %s", ctx_function_name(&dicer->printer, context),
                          ctx_short_place(&dicer->printer, context));
}

uint32_t ctx_costly_regions(const struct ctx_dicer *dicer, ctx_region_cost *cost,
                            uint32_t regions[CTX_MOST_REGIONS]) {
  enum { REGIONS_FOR_ONE_CHANGE = 4 }; /* Together, smaller ones may cross the threshold. */
  const struct ctx_region *all = dicer->survey.regions;
  double least = dicer->cycles * dicer->options->threshold / REGIONS_FOR_ONE_CHANGE;
  uint32_t count = 0;
  for (uint32_t i = 1; i < dicer->survey.region_count; i++) {
    double own = cost(&all[i].work);
    if (own <= least || (count == CTX_MOST_REGIONS && own <= cost(&all[regions[count - 1]].work)))
      continue;
    uint32_t at = count < CTX_MOST_REGIONS ? count++ : count - 1;
    for (; at && cost(&all[regions[at - 1]].work) < own; at--)
      regions[at] = regions[at - 1];
    regions[at] = i;
  }
  return count;
}
