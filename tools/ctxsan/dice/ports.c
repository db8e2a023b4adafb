#include "ctxsan/dice/ports.h"

#include "config.h"
#include "ctxsan/dice/scratch.h"
#include "ctxsan/dice/variations.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ITERATIONS = 200, SLOWEST_INSTRUCTION = 4 /* In cycles, over a whole loop. */ };

/* A loop that runs more instructions a cycle than this is healthy, whatever would be faster yet. */
static const double healthy_rate = 1.8;
/* llvm-mca's figures are rough, so only a large change counts. */
static const double least_local_gain = 0.4;

double ctx_loop_bound(const struct ctx_work *work) {
  double most = (double)work->instructions * SLOWEST_INSTRUCTION;
  return most > ctx_cycles(work) ? (double)work->instructions : 0;
}

static double figure_after(const char **at, const char *label) {
  *at = *at ? strstr(*at, label) : NULL;
  return *at ? strtod(*at += strlen(label), NULL) : 0;
}

/* One run of llvm-mca for them all. */
static bool schedule(struct ctx_dicer *dicer, const struct ctx_variation *loops, uint32_t count,
                     struct ctx_schedule *schedules) {
  struct ctx_arena *arena = dicer->arena;
  const char *text = "";
  for (uint32_t i = 0; i < count; i++)
    text = ctx_arena_format(arena, "%s# LLVM-MCA-BEGIN\n%s# LLVM-MCA-END\n", text, loops[i].text);
  const char *program = CTX_LLVM_BINDIR "/llvm-mca";
  const char *command[] = {program,
                           ctx_arena_format(arena, "-mcpu=%s", dicer->options->cpu),
                           ctx_arena_format(arena, "-iterations=%d", ITERATIONS),
                           "-instruction-info=false",
                           "-resource-pressure=false",
                           ctx_scratch_file(arena, "loop.s", text, strlen(text)),
                           NULL};
  int status;
  const char *output = ctx_scratch_run(arena, command, &status), *at = output;
  for (uint32_t i = 0; i < count; i++) {
    schedules[i].cycles = figure_after(&at, "Total Cycles:") / ITERATIONS;
    schedules[i].port_bound = figure_after(&at, "Block RThroughput:");
  }
  if (status || !at)
    ctx_dicer_note(dicer,
                   ctx_arena_format(arena, "Ports were not tested in every loop: llvm-mca: %.*s",
                                    (int)strcspn(output, "\n"), output));
  return !status && at;
}

/* Misses and computing overlap, so a loop takes as long as the slower of the two. */
static double cycles_with(const struct ctx_dicer *dicer, const struct ctx_loop_study *study,
                          struct ctx_schedule schedule) {
  return fmax(schedule.cycles * study->iterations,
              ctx_cycles(&dicer->survey.regions[study->region].work));
}

bool ctx_study_loop(struct ctx_dicer *dicer, uint32_t region, struct ctx_loop_study *study) {
  const struct ctx_region *loop = &dicer->survey.regions[region];
  *study = (struct ctx_loop_study){.region = region};
  if (!ctx_loop_code(dicer, loop->context, &study->code) ||
      !schedule(dicer, &(struct ctx_variation){.text = ctx_loop_text(dicer->arena, &study->code)},
                1, &study->schedule))
    return false;
  study->iterations = (double)loop->work.instructions / study->code.length;
  study->cycles = cycles_with(dicer, study, study->schedule);
  dicer->cycles += study->cycles - ctx_cycles(&loop->work);
  return true;
}

static const struct {
  const char *change, *trial;
} words[] = {
    [CTX_VARY_CHAIN] = {"Break the chain in which each iteration waits for the one before: keep "
                        "several accumulators, or interleave independent streams of work.",
                        "Without its dependency chain"},
    [CTX_VARY_DIVIDE] = {"Take the load off the divider: multiply by a reciprocal that is computed "
                         "once, or make the divisor a constant.",
                         "With multiplications for its divisions"},
    [CTX_VARY_MULTIPLY] = {"Take the load off the multiplier's port: replace products with running "
                           "sums or shifts, or let the loop be vectorised.",
                           "With additions for its multiplications"},
};

void ctx_test_ports(struct ctx_dicer *dicer, const struct ctx_loop_study *study,
                    const struct ctx_loop_study *fast) {
  struct ctx_arena *arena = dicer->arena;
  struct ctx_schedule own = study->schedule;
  /* In a comparison, the fast run has shown what is healthy. */
  if (!fast && study->code.line_count > healthy_rate * own.cycles)
    return;
  struct ctx_variation *variations;
  uint32_t count = ctx_vary_loop(arena, &study->code, &variations), best = 0;
  struct ctx_schedule *schedules = CTX_NEW(arena, struct ctx_schedule, count);
  if (!count || !schedule(dicer, variations, count, schedules))
    return;
  double least = (fast ? least_local_gain / 2 : least_local_gain) * study->cycles, saved = 0;
  for (uint32_t i = 0; i < count && saved < least; i++) {
    double gain = study->cycles - cycles_with(dicer, study, schedules[i]);
    bool applies = variations[i].kind != CTX_VARY_MULTIPLY || own.port_bound > 0.85 * own.cycles;
    if (applies && gain > saved) {
      saved = gain;
      best = i;
    }
  }
  struct ctx_hypothesis *hypothesis = CTX_PUSH(arena, dicer->hypotheses, dicer->hypothesis_count);
  *hypothesis = (struct ctx_hypothesis){
      .cause = CTX_CAUSE_PORTS,
      .verdict = saved >= least ? CTX_CONFIRMED : CTX_REJECTED,
      .region = study->region,
      .context = dicer->survey.regions[study->region].context,
      .change = words[variations[best].kind].change,
      .state = fast ? "local" : NULL,
      .saved = fast ? fmin(saved, study->cycles - fast->cycles) : saved,
      .evidence = ctx_arena_format(
          arena,
          "llvm-mca gives its %u instructions %.1f cycles an iteration, of which its busiest port "
          "needs %.1f. %s it takes %.1f, and with its misses %s less time.",
          study->code.line_count, own.cycles, own.port_bound, words[variations[best].kind].trial,
          schedules[best].cycles, ctx_percent(arena, ctx_ratio(saved, study->cycles)))};
}
