/* tallies.h: the commonest values of a context, from samples. A thread's record keeps them for all
 * the threads that use it. */
#ifndef CTX_CORE_CLIENTS_TALLIES_H
#define CTX_CORE_CLIENTS_TALLIES_H

#include "core/base/common.h"
#include "ctxsan/client.h"

struct ctx_paths;

enum { CTX_CANDIDATES = 3 };

struct ctx_tally {
  uint8_t lane, size;
  uint64_t stretches; /* For an analysis that has no count of its own to sample by. */
  struct ctx_candidate {
    uint64_t bits;
    uint64_t weight, inherited; /* From those that it displaced. */
  } candidates[CTX_CANDIDATES];
};

/* Null if there is no memory. */
struct ctx_tally *ctx_tally_of(unsigned analysis, uint32_t handle, uint8_t operand);
void ctx_tally_add(struct ctx_tally *tally, uint64_t bits, uint64_t weight);

/* Call these with the lock held. */
void ctx_tallies_collect(struct ctx_paths *paths, uint64_t analyses);
void ctx_tallies_reset(void);

#endif
