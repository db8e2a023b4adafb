#include "lifecycle/output/blind_spots.h"

#include "core/calls/callee.h"
#include "core/contexts/tree.h"
#include "platform/symbolize.h"

/* A key is a target's number, or the address of a direct callee's symbol, which is far larger. */
void ctx_blind_spots_add(struct ctx_arena *arena, struct ctx_map *calls, uint32_t handle,
                         uint32_t target, uint64_t count) {
  const struct ctxsan_unit *unit;
  const struct ctxsan_site *site = target ? NULL : ctx_site_of(handle, &unit);
  uint64_t key = site ? (uintptr_t)ctx_unit_string(unit, site->callee) : target;
  if (key)
    *ctx_map_at(arena, calls, key) += count;
}

void ctx_blind_spots_collect(struct ctx_builder *builder, const struct ctx_map *calls) {
  uint32_t target_count = ctx_targets ? ctx_targets->number : 0;
  const struct ctxsan_callee **targets =
      CTX_NEW(builder->arena, const struct ctxsan_callee *, target_count + 1);
  for (const struct ctx_target *target = ctx_targets; target; target = target->next)
    targets[target->number] = &target->callee;
  for (uint32_t i = 0; i < calls->count; i++) {
    struct ctx_map_entry entry = calls->entries[i];
    const char *symbol =
        entry.key <= target_count ? targets[entry.key]->symbol : (const char *)entry.key;
    struct ctx_symbol found = {.name = symbol ? ctx_demangle(builder->arena, symbol) : NULL};
    if (!symbol)
      ctx_symbolize(builder->arena, (uintptr_t)targets[entry.key]->address, false, &found);
    ctx_builder_blind_spot(builder, found.name, entry.value);
  }
}
