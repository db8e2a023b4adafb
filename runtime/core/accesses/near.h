/* near.h: whether two floating-point values are within fp_tolerance of the larger one.
 * It uses integers alone, so the program's exception flags stay as they are and no trap fires. */
#ifndef CTX_CORE_ACCESSES_NEAR_H
#define CTX_CORE_ACCESSES_NEAR_H

#include "core/base/common.h"

CTX_INLINE bool ctx_near_bits(uint64_t a, uint64_t b, unsigned exponent_bits,
                              unsigned fraction_bits, uint64_t tolerance) {
  uint64_t one = UINT64_C(1) << fraction_bits, sign = one << exponent_bits;
  uint64_t high = ctx_max(a & (sign - 1), b & (sign - 1));
  uint64_t low = ctx_min(a & (sign - 1), b & (sign - 1));
  uint64_t high_exponent = ctx_max(high >> fraction_bits, 1);
  uint64_t low_exponent = ctx_max(low >> fraction_bits, 1);
  /* Significands, with the leading bit of a normal number, at the top of a word. */
  unsigned up = 63 - fraction_bits;
  uint64_t larger = (high - (high_exponent - 1) * one) << up;
  uint64_t smaller = (low - (low_exponent - 1) * one) << up;
  smaller >>= ctx_min(high_exponent - low_exponent, 63);
  uint64_t allowed = (unsigned __int128)larger * tolerance >> 64;
  bool comparable = (((a ^ b) & sign) == 0) & (high < sign - one);
  return (comparable & (larger - smaller < allowed)) | ((high == 0) & (tolerance != 0));
}

/* The bytes that one value of a lane takes in memory; 0 if it is not floating point. */
CTX_INLINE unsigned ctx_float_size(unsigned lane) {
  return lane == CTXSAN_LANE_HALF       ? 2
         : lane == CTXSAN_LANE_BFLOAT   ? 2
         : lane == CTXSAN_LANE_FLOAT    ? 4
         : lane == CTXSAN_LANE_DOUBLE   ? 8
         : lane == CTXSAN_LANE_EXTENDED ? 10
         : lane == CTXSAN_LANE_QUAD     ? 16
                                        : 0;
}

/* The leading 64 bits of a long double: sign, 15 bits of exponent and 48 of fraction. */
CTX_INLINE uint64_t ctx_leading_bits(const char *value, unsigned lane) {
  return lane == CTXSAN_LANE_QUAD ? ctx_read(value + 8, 8)
                                  : ctx_read(value + 8, 2) << 48 | ctx_read(value, 8) << 1 >> 16;
}

/* For the lanes of up to 8 bytes at the bottom of two words. Equal bits are near, even NaNs. */
CTX_INLINE bool ctx_near(uint64_t a, uint64_t b, unsigned size, unsigned lane, uint64_t tolerance) {
  unsigned width = 8 * ctx_float_size(lane);
  unsigned exponent = lane == CTXSAN_LANE_HALF ? 5 : lane == CTXSAN_LANE_DOUBLE ? 11 : 8;
  bool near = true;
#pragma clang loop vectorize(disable) /* Where the lane varies, that takes 4 KB of stack. */
  for (unsigned at = 0; at < 8 * size; at += width) {
    uint64_t x = (a >> at) & ctx_low_bits(width), y = (b >> at) & ctx_low_bits(width);
    near &= ctx_near_bits(x, y, exponent, width - exponent - 1, tolerance) |
            (width < 8 * size && x == y);
  }
  return near;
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
