/* print_text.c: the Dicer's timeline and hypotheses, for a terminal. */
#include "ctxsan/dice/dicer.h"

#include <math.h>

enum { LABEL = 17, COLUMNS = 64, LETTERS = 26, INDENT = 3, DETAIL = 13 };

typedef double measure(const struct ctx_chunk *chunk);

/* The chunks on one line of the timeline. */
struct row {
  const struct ctx_chunk *begin, *end;
};

static void print_bars(struct ctx_dicer *dicer, struct row row, const char *label, measure *value) {
  static const char *const bars[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  struct ctx_printer *p = &dicer->printer;
  bool is_reuse = value == ctx_reuse_potential; /* It spans orders of magnitude. */
  double most = 0;
  for (uint32_t i = 0; i < dicer->survey.chunk_count; i++)
    most = fmax(most, value(&dicer->survey.chunks[i]));
  ctx_print(p, CTX_STRONG, "%s", label);
  ctx_print_to(p, LABEL);
  for (const struct ctx_chunk *chunk = row.begin; chunk < row.end; chunk++) {
    double share =
        is_reuse ? ctx_ratio(log1p(value(chunk)), log1p(most)) : ctx_ratio(value(chunk), most);
    ctx_print(p, CTX_PLAIN, "%s", bars[(size_t)ceil(8 * fmin(share, 1))]);
  }
  if (is_reuse)
    ctx_print(p, CTX_FAINT, "  up to %'lu\n", (unsigned long)(most + 0.5));
  else
    ctx_print(p, CTX_FAINT, "  up to %s\n", ctx_percent(dicer->arena, most));
}

struct legend {
  uint32_t count;
  struct phase {
    uint32_t region;
    struct ctx_chunk sum;
  } phases[LETTERS];
};

static char letter_of(const struct ctx_dicer *dicer, struct legend *legend,
                      const struct ctx_chunk *chunk) {
  uint32_t region = dicer->survey.region_of[chunk->context], i = 0;
  while (i < legend->count && legend->phases[i].region != region)
    i++;
  if (i == LETTERS)
    return '.';
  legend->count += i == legend->count;
  legend->phases[i].region = region;
  legend->phases[i].sum.accesses += chunk->accesses;
  legend->phases[i].sum.misses += chunk->misses;
  return (char)('A' + i);
}

static void print_callers(struct ctx_dicer *dicer, uint32_t context) {
  enum { FRAMES = 3 };
  const struct ctx_tree *tree = &dicer->view.tree;
  context = tree->sites[context];
  for (unsigned depth = 0; context && depth < FRAMES; depth++) {
    ctx_print(&dicer->printer, CTX_MARGIN, "%s", depth ? " < " : "");
    ctx_print_frame(&dicer->printer, context);
    context = tree->sites[tree->profile->contexts[context].parent];
  }
  ctx_print(&dicer->printer, CTX_FAINT, "%s\n", context ? " < ..." : "");
}

static void print_timeline(struct ctx_dicer *dicer) {
  const struct ctx_survey *survey = &dicer->survey;
  struct ctx_printer *p = &dicer->printer;
  struct legend legend = {0};
  for (uint32_t first = 0; first < survey->chunk_count; first += COLUMNS) {
    uint32_t end = first + COLUMNS < survey->chunk_count ? first + COLUMNS : survey->chunk_count;
    struct row row = {survey->chunks + first, survey->chunks + end};
    ctx_print(p, CTX_PLAIN, "\n");
    print_bars(dicer, row, "L1 misses", ctx_miss_ratio);
    if (survey->total.branches)
      print_bars(dicer, row, "mispredictions", ctx_misprediction_ratio);
    print_bars(dicer, row, "reuse potential", ctx_reuse_potential);
    ctx_print(p, CTX_STRONG, "mostly in");
    ctx_print_to(p, LABEL);
    for (const struct ctx_chunk *chunk = row.begin; chunk < row.end; chunk++)
      ctx_print(p, CTX_MARGIN, "%c", letter_of(dicer, &legend, chunk));
    ctx_print(p, CTX_PLAIN, "\n");
  }
  for (uint32_t i = 0; i < legend.count; i++) {
    if (!i)
      ctx_print(p, CTX_PLAIN, "\n");
    ctx_print(p, CTX_MARGIN, "  %c", 'A' + i);
    ctx_print(p, CTX_PLAIN, " %6s miss  ",
              ctx_percent(dicer->arena, ctx_miss_ratio(&legend.phases[i].sum)));
    print_callers(dicer, survey->regions[legend.phases[i].region].context);
  }
}

static void print_heading(struct ctx_printer *p, const char *heading) {
  ctx_print_to(p, INDENT);
  ctx_print(p, CTX_STRONG, "%s", heading);
  ctx_print_to(p, DETAIL + INDENT);
}

static void print_hypothesis(struct ctx_dicer *dicer, const struct ctx_hypothesis *h) {
  struct ctx_printer *p = &dicer->printer;
  ctx_print(p, CTX_PLAIN, "\n");
  ctx_print(p, h->verdict == CTX_CONFIRMED ? CTX_FAULT : CTX_WARNING, "%s: %s",
            ctx_cause_names[h->cause], ctx_verdict_names[h->verdict]);
  ctx_print(p, CTX_STRONG, " %s the %s", h->verdict == CTX_INCONCLUSIVE ? "on" : "by",
            h->timing.subject ? "hardware" : "model");
  if (h->verdict == CTX_CONFIRMED)
    ctx_print(p, CTX_STRONG, "; the change saves %s of the run",
              ctx_percent(dicer->arena, h->gain));
  ctx_print(p, CTX_PLAIN, "\n");
  print_heading(p, "in");
  print_callers(dicer, h->context);
  if (h->other) {
    print_heading(p, "evicted by");
    print_callers(dicer, h->other);
  }
  if (h->state) {
    print_heading(p, "the cause is");
    ctx_print(p, CTX_PLAIN, "%s\n", h->state);
  }
  print_heading(p, "evidence");
  ctx_print_wrapped(p, h->evidence);
  if (h->timing.subject) {
    print_heading(p, "timed");
    ctx_print(p, CTX_PLAIN,
              "The %s, %u times each: a gain in %s of %.1f%% (99%% interval: %.1f%% to %.1f%%).\n",
              h->timing.subject, h->timing.runs, h->timing.clock, 100 * h->timing.gain,
              100 * h->timing.low, 100 * h->timing.high);
  }
  print_heading(p, "change");
  ctx_print_wrapped(p, h->change);
}

static void print_hypotheses(struct ctx_dicer *dicer) {
  struct ctx_printer *p = &dicer->printer;
  const struct ctx_hypothesis *all = dicer->hypotheses;
  uint32_t hidden = 0;
  if (!dicer->hypothesis_count || all->verdict != CTX_CONFIRMED) {
    ctx_print(p, CTX_PLAIN, "\n");
    ctx_print(p, CTX_STRONG, "No cause was confirmed.\n");
  }
  for (const struct ctx_hypothesis *h = all; h < all + dicer->hypothesis_count; h++)
    if (h->verdict != CTX_REJECTED || h->timing.subject || dicer->options->all)
      print_hypothesis(dicer, h);
    else
      hidden++;
  if (hidden) {
    ctx_print(p, CTX_PLAIN, "\n");
    ctx_print(p, CTX_FAINT, "The model rejected %u hypothes%s, which --all shows.\n", hidden,
              hidden == 1 ? "is" : "es");
  }
}

void ctx_dicer_print_text(struct ctx_dicer *dicer) {
  const struct ctx_survey *survey = &dicer->survey;
  const struct ctx_profile *profile = dicer->view.profile;
  struct ctx_printer *p = &dicer->printer;
  char cache[CTX_GEOMETRY_TEXT];
  ctx_geometry_format(&survey->trace.geometry, cache);
  ctx_print(p, CTX_STRONG, "%'lu accesses and %'lu branches in %u chunk%s", survey->total.accesses,
            survey->total.branches, survey->chunk_count, ctx_plural(survey->chunk_count));
  ctx_print(p, CTX_PLAIN, ", replayed with cache=%s\n", cache);
  print_timeline(dicer);
  for (uint32_t i = 0; i < dicer->difference_count; i++) {
    const struct ctx_difference *difference = &dicer->differences[i];
    if (!i) {
      ctx_print(p, CTX_PLAIN, "\n");
      ctx_print(p, CTX_STRONG, "%15s %15s  region\n", "fast cycles", "slow cycles");
    }
    ctx_print(p, CTX_PLAIN, "%'15lu %'15lu  ", (unsigned long)difference->fast,
              (unsigned long)difference->slow);
    print_callers(dicer, difference->context);
  }
  print_hypotheses(dicer);
  for (uint32_t i = 0; i < profile->loss_count; i++)
    ctx_print_remark(p, CTX_WARNING, "note",
                     ctx_arena_format(dicer->arena, "%s (%'lu)",
                                      profile->strings[profile->losses[i].advice],
                                      profile->losses[i].count));
  for (uint32_t i = 0; i < dicer->note_count; i++)
    ctx_print_remark(p, CTX_WARNING, "note", dicer->notes[i]);
}
