/* dicer.h: a profile under study, and the hypotheses about why its program is slow. */
#ifndef CTX_DICE_DICER_H
#define CTX_DICE_DICER_H

#include "common/report/printer.h"
#include "ctxsan/dice/remedy.h"

enum ctx_cause {
  CTX_CAUSE_CAPACITY,
  CTX_CAUSE_CONFLICT,
  CTX_CAUSE_LATENCY,
  CTX_CAUSE_LAYOUT,
  CTX_CAUSE_BRANCH,
  CTX_CAUSE_PORTS,
};
enum ctx_verdict { CTX_CONFIRMED, CTX_INCONCLUSIVE, CTX_REJECTED };
extern const char *const ctx_cause_names[], *const ctx_verdict_names[];

/* The share of the time that a change saved on the real machine, with its 99% interval. */
struct ctx_timing {
  const char *subject; /* "program" or "addresses"; null if nothing was timed. */
  const char *clock;
  uint32_t runs;
  double gain, low, high;
};

struct ctx_hypothesis {
  enum ctx_cause cause;
  enum ctx_verdict verdict; /* Until ctx_dicer_conclude: whether it helps its region. */
  uint32_t region, context, object;
  uint32_t other; /* The context of the phase that evicts this one. */
  const char *change, *evidence;
  const char *state; /* In a comparison, "local" or "inherited". */
  double saved;      /* In cycles. */
  double gain;       /* As a share of the run. */
  struct ctx_remedy remedy;
  struct ctx_timing timing;
};

enum { CTX_MOST_RUNS = 1000 };

struct ctx_dice_options {
  uint32_t chunks, window, seed, runs;
  double threshold; /* The least gain that is confirmed. */
  const char *cpu, *build, *run;
  bool on_hardware;
  bool all; /* The text shows rejected hypotheses too. */
};
extern const struct ctx_dice_options ctx_dice_defaults;

/* A region that costs more in the slow run of a comparison. */
struct ctx_difference {
  uint32_t context;
  double fast, slow; /* In cycles. */
};

struct ctx_dicer {
  const struct ctx_dice_options *options;
  struct ctx_arena *arena;
  struct ctx_view view;
  struct ctx_printer printer;
  struct ctx_survey survey;
  struct ctx_window *window;
  uint64_t random;
  double cycles; /* Of the whole trace. */
  struct ctx_hypothesis *hypotheses;
  struct ctx_difference *differences;
  const char **notes;
  uint32_t hypothesis_count, difference_count, note_count;
};

/* Reads a profile and surveys its trace. It fails on bad input. */
struct ctx_dicer *ctx_dicer_open(struct ctx_arena *arena, const char *path,
                                 const struct ctx_dice_options *options);

/* The same for a profile that is in memory. Returns null, or what is wrong with its trace. Close
 * the survey either way. */
const char *ctx_dicer_init(struct ctx_dicer *dicer, struct ctx_arena *arena,
                           const struct ctx_profile *profile, const char *path,
                           const struct ctx_dice_options *options);

/* The three commands. The last adds its hypotheses to the slow run. */
void ctx_dice_chunks(struct ctx_dicer *dicer);
void ctx_dice_splice(struct ctx_dicer *dicer);
void ctx_dice_compare(struct ctx_dicer *fast, struct ctx_dicer *slow);

/* Joins the hypotheses that one change would settle, applies the threshold, and sorts them. */
void ctx_dicer_conclude(struct ctx_dicer *dicer);

/* Lets the real machine decide those that the model has confirmed. */
void ctx_dicer_time(struct ctx_dicer *dicer);

/* These write to the view's `out`. */
void ctx_dicer_print_text(struct ctx_dicer *dicer);
void ctx_dicer_print_json(struct ctx_dicer *dicer);

/* Says, once, what could not be tested and why. */
void ctx_dicer_note(struct ctx_dicer *dicer, const char *note);

/* From 0 to limit - 1, as the seed decides. */
uint32_t ctx_dicer_random(struct ctx_dicer *dicer, uint32_t limit);

/* "sweep app.c:12" */
const char *ctx_dicer_place(struct ctx_dicer *dicer, uint32_t context);

enum { CTX_MOST_REGIONS = 12 };
typedef double ctx_region_cost(const struct ctx_work *work);

/* Lists the regions that cost most, if that is enough to matter, and returns their number. */
uint32_t ctx_costly_regions(const struct ctx_dicer *dicer, ctx_region_cost *cost,
                            uint32_t regions[CTX_MOST_REGIONS]);

#endif
