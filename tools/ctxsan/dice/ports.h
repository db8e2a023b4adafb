/* ports.h: loops that wait for a busy execution port, or for a chain of their own results. */
#ifndef CTX_DICE_PORTS_H
#define CTX_DICE_PORTS_H

#include "ctxsan/dice/dicer.h"

/* One iteration, in AT&T syntax. */
struct ctx_loop_code {
  const char **lines;
  uint32_t line_count;
  uint32_t length; /* In the instructions that a profile counts. */
};

/* Compiles the uninstrumented code that a build for `trace` kept. It returns false, perhaps with a
 * note, if there is none for this loop. */
bool ctx_loop_code(struct ctx_dicer *dicer, uint32_t loop, struct ctx_loop_code *code);

/* What llvm-mca makes of an iteration, in cycles. */
struct ctx_schedule {
  double cycles;
  double port_bound; /* If no instruction waited for another. */
};

struct ctx_loop_study {
  uint32_t region;
  struct ctx_loop_code code;
  struct ctx_schedule schedule;
  double iterations;
  double cycles; /* Of them all, memory included. */
};

/* A region's instructions, if they could take longer than its misses do; else 0. */
ctx_region_cost ctx_loop_bound;

/* Also corrects the dicer's estimate of the whole run. */
bool ctx_study_loop(struct ctx_dicer *dicer, uint32_t region, struct ctx_loop_study *study);

/* In a comparison, `fast` is the fast run's counterpart. */
void ctx_test_ports(struct ctx_dicer *dicer, const struct ctx_loop_study *study,
                    const struct ctx_loop_study *fast);

#endif
