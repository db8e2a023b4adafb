/* sharing.h: which thread last wrote each line, and which of its bytes.
 *
 * A line has a new version whenever a thread writes it without owning it, and a read by another
 * thread ends the ownership. A copy of an older version is invalid. Its holder finds that out when
 * it next looks, so no thread touches another's cache, and a hit takes no lock. */
#ifndef CTX_COMMON_MODEL_SHARING_H
#define CTX_COMMON_MODEL_SHARING_H

#include "common/model/level.h"

struct ctx_sharing {
  _Alignas(32) uint64_t state; /* The version, above the owner's number or 0. */
  uint64_t written;            /* In this version: a bit for each part of the line. */
  ctx_who takers[2];           /* The stores that began the last even and the last odd version. */
};

struct ctx_directory {
  struct ctx_sparse lines; /* Of struct ctx_sharing. */
  struct ctx_sparse pasts; /* For each part of a line, the last earlier version that wrote it. */
};

static inline uint64_t ctx_sharing_state(const struct ctx_sharing *sharing) {
  return __atomic_load_n(&sharing->state, __ATOMIC_ACQUIRE);
}

static inline uint32_t ctx_version_of(uint64_t state) { return state >> 32; }

static inline uint64_t ctx_owned_by(uint32_t owner, uint32_t version) {
  return (uint64_t)version << 32 | owner;
}

static inline uint64_t ctx_parts(unsigned first, unsigned last) {
  return (UINT64_MAX << first) & (UINT64_MAX >> (CTX_PARTS - 1 - last));
}

/* Ends any other thread's ownership, and returns the version. */
uint32_t ctx_sharing_read(struct ctx_sharing *sharing, uint32_t reader);

/* These two need the lock. The first begins a version, and returns it. */
uint32_t ctx_sharing_take(struct ctx_directory *directory, const struct ctx_memory *memory,
                          uint64_t line, struct ctx_sharing *sharing, uint32_t owner, ctx_who who);

/* Whether any of these parts was written after a version. */
bool ctx_sharing_changed(struct ctx_directory *directory, const struct ctx_memory *memory,
                         uint64_t line, const struct ctx_sharing *sharing, uint32_t version,
                         uint64_t parts);

/* The store that ended a version. If that is long ago, one that ended a later version. */
static inline ctx_who ctx_sharing_taker(const struct ctx_sharing *sharing, uint32_t version) {
  return sharing->takers[(version + 1) % 2];
}

#endif
