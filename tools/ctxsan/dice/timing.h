/* timing.h: times two versions of something against each other, on the real machine. */
#ifndef CTX_DICE_TIMING_H
#define CTX_DICE_TIMING_H

#include "ctxsan/dice/dicer.h"

struct ctx_contest {
  /* Version 0 is the original. `prepare` may be null, and is not timed. False ends the contest. */
  bool (*prepare)(void *data, unsigned version);
  bool (*run)(void *data, unsigned version);
  void *data;
};

/* Runs each version that many times, in turns. It counts the cycles of this process and its
 * children if the machine has a counter, and otherwise their CPU time. */
bool ctx_time_contest(struct ctx_contest contest, uint32_t runs, struct ctx_timing *timing);

/* From the logarithms of at least two ratios, changed over original. */
void ctx_timing_from(const double *logarithms, uint32_t count, struct ctx_timing *timing);

/* Confirmed if the whole interval lies above `least`, and rejected if all of it is below. */
enum ctx_verdict ctx_timing_verdict(const struct ctx_timing *timing, double least);

/* The two ways to time a hypothesis. Each returns null, or why it could not: "" if it never can. */
struct ctx_rebuilder;
struct ctx_rebuilder *ctx_rebuilder_new(struct ctx_dicer *dicer);
const char *ctx_time_program(struct ctx_rebuilder *rebuilder, struct ctx_hypothesis *hypothesis);
const char *ctx_time_addresses(struct ctx_dicer *dicer, struct ctx_hypothesis *hypothesis);

/* The result of a changed program that prints something else, or fails. */
extern const char ctx_output_differs[];

#endif
