#include "core/base/analyses.h"

struct ctx_known_analysis ctx_analyses[CTX_MOST_ANALYSES];
unsigned ctx_analysis_count;

uint64_t ctx_analyses_of_kind(enum ctxsan_analysis_kind kind) {
  uint64_t mask = 0;
  for (unsigned i = 0; i < ctx_analysis_count; i++)
    mask |= (uint64_t)((ctx_analyses[i].kind & kind) == kind) << i;
  return mask;
}

uint64_t ctx_guest_analyses(void) {
  uint64_t mask = 0;
  for (unsigned i = 0; i < ctx_analysis_count; i++)
    mask |= (uint64_t)ctx_analyses[i].is_guest << i;
  return mask;
}
