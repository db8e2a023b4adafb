/* predictor.h: a branch predictor in the manner of TAGE. Tables are indexed by a branch and ever
 * more of the outcomes before it, and the longest history that has been seen decides.
 *
 * It starts zeroed and holds no pointers, so assignment copies it. */
#ifndef CTX_COMMON_MODEL_PREDICTOR_H
#define CTX_COMMON_MODEL_PREDICTOR_H

#include <stdbool.h>
#include <stdint.h>

enum { CTX_PREDICTOR_TABLES = 5, CTX_PREDICTOR_BITS = 12, CTX_MISPREDICTION_CYCLES = 15 };

struct ctx_predictor {
  uint64_t history;
  struct ctx_guess {
    uint32_t outcome;
    uint16_t tag;
    uint8_t confidence;
    bool is_useful; /* It was right where a shorter history was wrong. */
  } tables[CTX_PREDICTOR_TABLES][1 << CTX_PREDICTOR_BITS];
};

/* Each learns from one jump, and returns whether it was mispredicted. `branch` is any number that
 * tells the jumps apart, and `target` any that tells one jump's destinations apart. */
bool ctx_predict_conditional(struct ctx_predictor *predictor, uint64_t branch, bool is_taken);
bool ctx_predict_indirect(struct ctx_predictor *predictor, uint64_t branch, uint64_t target);

#endif
