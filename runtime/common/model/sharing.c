#include "common/model/sharing.h"

static uint32_t *past_of(struct ctx_directory *directory, const struct ctx_memory *memory,
                         uint64_t line) {
  return ctx_sparse_at(&directory->pasts, memory, line * sizeof(uint32_t[CTX_PARTS]));
}

uint32_t ctx_sharing_read(struct ctx_sharing *sharing, uint32_t reader) {
  uint64_t state = ctx_sharing_state(sharing);
  while ((uint32_t)state && (uint32_t)state != reader &&
         !__atomic_compare_exchange_n(&sharing->state, &state,
                                      ctx_owned_by(0, ctx_version_of(state)), false,
                                      __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
    ;
  return ctx_version_of(state);
}

uint32_t ctx_sharing_take(struct ctx_directory *directory, const struct ctx_memory *memory,
                          uint64_t line, struct ctx_sharing *sharing, uint32_t owner, ctx_who who) {
  uint32_t old = ctx_version_of(ctx_sharing_state(sharing)), version = old + 1;
  __atomic_store_n(&sharing->state, ctx_owned_by(owner, version), __ATOMIC_RELEASE);
  uint64_t written = __atomic_exchange_n(&sharing->written, 0, __ATOMIC_RELAXED);
  uint32_t *past = written ? past_of(directory, memory, line) : NULL;
  for (; past && written; written &= written - 1)
    past[__builtin_ctzll(written)] = old;
  sharing->takers[version % 2] = who;
  return version;
}

bool ctx_sharing_changed(struct ctx_directory *directory, const struct ctx_memory *memory,
                         uint64_t line, const struct ctx_sharing *sharing, uint32_t version,
                         uint64_t parts) {
  if (__atomic_load_n(&sharing->written, __ATOMIC_RELAXED) & parts)
    return true;
  uint32_t between = ctx_version_of(ctx_sharing_state(sharing)) - version - 1;
  const uint32_t *past = between ? past_of(directory, memory, line) : NULL;
  for (; past && parts; parts &= parts - 1)
    if (past[__builtin_ctzll(parts)] - version - 1 < between)
      return true;
  return false;
}
