/* likeness.h: whether a value is the same as the one before it, near it, or different. */
#ifndef CTX_ANALYSES_WASTE_LIKENESS_H
#define CTX_ANALYSES_WASTE_LIKENESS_H

#include "core/base/near.h"

/* The leading 64 bits of a long double: sign, 15 bits of exponent and 48 of fraction. */
CTX_INLINE uint64_t ctx_leading_bits(const char *value, unsigned lane) {
  return lane == CTXSAN_LANE_QUAD ? ctx_read(value + 8, 8)
                                  : ctx_read(value + 8, 2) << 48 | ctx_read(value, 8) << 1 >> 16;
}

/* A quick test, of the first lane alone, that near values always pass: their bit patterns, read as
 * integers, are at most the tolerance's share of four whole exponent steps apart. */
CTX_INLINE bool ctx_may_be_near(uint64_t a, uint64_t b, unsigned lane, uint64_t tolerance) {
  unsigned width = 8 * ctx_float_size(lane), fraction = lane == CTXSAN_LANE_FLOAT ? 23 : 52;
  uint64_t reach = (tolerance >> (62 - fraction)) + 1;
  /* The signs are left out, for the sake of zero and minus zero. */
  uint64_t apart = (a - b + reach) & ctx_low_bits(width - 1);
  return apart <= 2 * reach || tolerance >> 63;
}

enum ctx_likeness { CTX_DIFFERENT, CTX_EQUAL, CTX_NEAR };

/* For a scalar or a piece, whose size and lane are constants. Equal values never read the
 * tolerance. */
CTX_INLINE unsigned ctx_likeness(uint64_t old, uint64_t new, unsigned size, unsigned lane,
                                 const uint64_t *tolerance) {
  if (old == new || !ctx_float_size(lane))
    return old == new ? CTX_EQUAL : CTX_DIFFERENT;
  return ctx_may_be_near(old, new, lane, *tolerance) && ctx_near(old, new, size, lane, *tolerance)
             ? CTX_NEAR
             : CTX_DIFFERENT;
}

/* As ctx_near, for a double or one or two floats, when only the run says which. */
CTX_INLINE bool ctx_near_piece(uint64_t a, uint64_t b, unsigned size, unsigned lane,
                               uint64_t tolerance) {
  return lane == CTXSAN_LANE_DOUBLE ? ctx_near(a, b, 8, CTXSAN_LANE_DOUBLE, tolerance)
         : size == 4                ? ctx_near(a, b, 4, CTXSAN_LANE_FLOAT, tolerance)
                                    : ctx_near(a, b, 8, CTXSAN_LANE_FLOAT, tolerance);
}

#endif
