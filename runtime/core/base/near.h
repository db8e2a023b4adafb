/* near.h: whether two floating-point values are within fp_tolerance of the larger one.
 * It uses integers alone, so the program's exception flags stay as they are and no trap fires. */
#ifndef CTX_CORE_BASE_NEAR_H
#define CTX_CORE_BASE_NEAR_H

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

#endif
