/* tallies.c: each tally has a few candidates, and a new value displaces the weakest (the
 * Space-Saving algorithm). One with more than a third of the weight is sure to be among them. */
#include "core/clients/tallies.h"

#include "core/base/watch.h"
#include "core/clients/clients.h"
#include "core/contexts/budget.h"
#include "core/contexts/tree.h"
#include "core/paths/paths.h"

#include <string.h>

enum { OPERAND_SHIFT = 32, ANALYSIS_SHIFT = 40 };

struct ctx_tally *ctx_tally_of(unsigned analysis, uint32_t handle, uint8_t operand) {
  struct ctx_thread *thread = ctx_thread();
  uint64_t key = (uint64_t)analysis << ANALYSIS_SHIFT | (uint64_t)operand << OPERAND_SHIFT | handle;
  struct ctx_tally *tally = (struct ctx_tally *)ctx_table_get(&thread->tallies, key);
  if (!tally && handle && (tally = ctx_pool_take(&thread->pool, sizeof *tally))) {
    ctx_budget_charge(sizeof *tally + CTX_ENTRY_BYTES + 2 * sizeof(struct ctx_profile_tally));
    ctx_table_set(&thread->tallies, key, (uintptr_t)tally);
  }
  return tally;
}

void ctx_tally_add(struct ctx_tally *tally, uint64_t bits, uint64_t weight) {
  struct ctx_candidate *weakest = tally->candidates;
  for (struct ctx_candidate *each = weakest; each < tally->candidates + CTX_CANDIDATES; each++) {
    if (each->bits == bits) {
      each->weight += weight;
      return;
    }
    weakest = each->weight < weakest->weight ? each : weakest;
  }
  *weakest = (struct ctx_candidate){bits, weakest->weight + weight, weakest->weight};
}

void ctxsan_tally(struct ctxsan_self *self, ctxsan_context context, unsigned operand,
                  struct ctxsan_value value, uint64_t weight) {
  struct ctx_tally *tally = ctx_tally_of(ctx_listener_of(self)->analysis, context, operand);
  if (!tally)
    return;
  tally->lane = value.lane;
  tally->size = value.size;
  ctx_tally_add(tally, value.bits, weight);
}

void ctxsan_tally_operands(struct ctxsan_self *self, const struct ctxsan_operation *operation,
                           uint64_t weight) {
  struct ctxsan_operator op = operation->op;
  for (unsigned i = 0; i < op.count; i++)
    if (!ctxsan_is_constant(op, i))
      ctxsan_tally(
          self, operation->context, i + 1,
          (struct ctxsan_value){operation->operands[i].bits, op.operand_lane, op.operand_size},
          weight);
}

void ctxsan_tally_operation(struct ctxsan_self *self, const struct ctxsan_operation *operation,
                            uint64_t weight) {
  struct ctxsan_operator op = operation->op;
  ctxsan_tally(self, operation->context, op.count ? 0 : op.position,
               (struct ctxsan_value){operation->result.bits, op.lane, op.size}, weight);
  ctxsan_tally_operands(self, operation, weight);
}

/* ---- Into a profile ------------------------------------------------------------------------ */

static void collect(struct ctx_paths *paths, uint64_t key, const struct ctx_tally *tally) {
  enum { MINOR = 16 }; /* A value with less than one part in this many goes with the rest. */
  uint64_t rest = 0;
  for (unsigned i = 0; i < CTX_CANDIDATES; i++)
    rest += tally->candidates[i].weight;
  if (!rest)
    return;
  struct ctx_profile_tally found = {
      .analysis = ctx_builder_string(paths->builder, ctx_analyses[key >> ANALYSIS_SHIFT].name),
      .context = ctx_paths_site(paths, (uint32_t)key),
      .operand = (uint8_t)(key >> OPERAND_SHIFT)};
  /* A wider value is known only by a digest. */
  for (uint64_t i = 0, least = rest / MINOR; i < CTX_CANDIDATES && tally->size <= 8; i++) {
    struct ctx_profile_tally value = found;
    value.lane = tally->lane;
    value.size = tally->size;
    value.bits = tally->candidates[i].bits;
    value.weight = tally->candidates[i].weight - tally->candidates[i].inherited;
    if (value.weight > least && value.weight <= rest) {
      ctx_builder_tally(paths->builder, value);
      rest -= value.weight;
    }
  }
  found.weight = rest;
  ctx_builder_tally(paths->builder, found);
}

void ctx_tallies_collect(struct ctx_paths *paths, uint64_t analyses) {
  for (const struct ctx_thread *thread = ctx_threads; thread; thread = thread->next)
    for (uint64_t i = 0; i < ctx_table_capacity(&thread->tallies); i++) {
      struct ctx_entry entry = thread->tallies.entries[i];
      if (entry.value && analyses >> (entry.key >> ANALYSIS_SHIFT) & 1)
        collect(paths, entry.key, (const struct ctx_tally *)entry.value);
    }
}

void ctx_tallies_reset(void) {
  for (const struct ctx_thread *thread = ctx_threads; thread; thread = thread->next)
    for (uint64_t i = 0; i < ctx_table_capacity(&thread->tallies); i++) {
      struct ctx_tally *tally = (struct ctx_tally *)thread->tallies.entries[i].value;
      if (tally) {
        tally->stretches = 0;
        memset(tally->candidates, 0, sizeof tally->candidates);
      }
    }
}
