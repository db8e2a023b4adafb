#include "analyses/waste/short.h"

/* A bit for each of eight handles that equals this one. */
CTX_INLINE unsigned equal_to(ctx_words4 low, ctx_words4 high, uint32_t handle) {
  typedef bool flags __attribute__((ext_vector_type(8)));
  return __builtin_bit_cast(
      uint8_t,
      __builtin_convertvector(
          __builtin_shufflevector(low == handle, high == handle, 0, 1, 2, 3, 4, 5, 6, 7), flags));
}

/* The handles of four bytes. Only those that have a 1 in `chosen` need be right. */
CTX_INLINE ctx_words4 handles_of(struct ctx_chunk *chunk, uint64_t offset, uint32_t classes,
                                 uint32_t chosen, enum ctx_side side) {
  if ((classes & chosen * 0xFF) == chosen * ctx_class_of(1))
    return *(const ctx_words4 *)ctx_handle_at(chunk, side, ctx_class_of(1), offset);
  ctx_words4 handles;
#pragma unroll
  for (unsigned i = 0; i < 4; i++) {
    unsigned class = (classes >> 8 * i) & CTX_STORE_CLASS;
    handles[i] = ctx_handle_of(chunk, side, class ? class : ctx_class_of(8), offset + i);
  }
  return handles;
}

void ctx_blame_bytes(struct ctx_chunk *chunk, uint64_t offset, uint64_t classes, uint64_t chosen,
                     enum ctx_side side, uint64_t key) {
  chosen >>= 7;
  ctx_words4 low = handles_of(chunk, offset, classes, chosen, side), high = low;
  if (chosen >> 32)
    high = handles_of(chunk, offset + 4, classes >> 32, chosen >> 32, side);
  uint32_t gathered[8];
  *(ctx_words4 *)gathered = low;
  *(ctx_words4 *)(gathered + 4) = high;
  for (unsigned left = ctx_gather_bits(chosen); left;) {
    uint32_t earlier = gathered[__builtin_ctz(left)];
    unsigned alike = equal_to(low, high, earlier) & left;
    ctx_count_by_key(key | ctx_count_key(0, earlier, 0), ctx_count_bits(alike));
    left &= ~alike;
  }
}
