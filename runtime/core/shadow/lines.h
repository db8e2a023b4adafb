/* lines.h: the states of 64 bytes at a time, as a bit for each. */
#ifndef CTX_CORE_SHADOW_LINES_H
#define CTX_CORE_SHADOW_LINES_H

#include "core/base/lock.h"
#include "core/shadow/shadow.h"

/* A bit for each of a line's bytes that has one of these bits. */
CTX_INLINE uint64_t ctx_bytes_with(const void *line, uint8_t bits) {
  typedef uint8_t bytes __attribute__((ext_vector_type(CTX_LINE), aligned(1)));
  typedef bool flags __attribute__((ext_vector_type(CTX_LINE)));
  return __builtin_bit_cast(uint64_t,
                            __builtin_convertvector((*(const bytes *)line & bits) != 0, flags));
}

/* Other threads may be using other bytes of the line. */
static inline void ctx_clear_states(uint8_t *line, uint64_t chosen, uint8_t bits) {
  for (unsigned at; chosen; chosen &= ~(UINT64_C(0xFF) << at)) {
    at = ctx_round_down(__builtin_ctzll(chosen), 8);
    uint64_t *states = (uint64_t *)(line + at), kept = ~(ctx_spread_bits(chosen >> at) * bits);
    if (ctx_is_only_thread())
      *states &= kept;
    else
      __atomic_fetch_and(states, kept, __ATOMIC_RELAXED);
  }
}

#endif
