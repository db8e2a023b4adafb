/* uses.h: how often each byte of a cached line was touched. */
#ifndef CTX_COMMON_MODEL_USES_H
#define CTX_COMMON_MODEL_USES_H

#include <stdint.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* How often each 64th of a line, or each byte of a smaller one, was touched, up to 255. */
enum { CTX_PARTS = 64, CTX_CHUNK = 16 };
typedef uint8_t ctx_chunk_uses __attribute__((vector_size(CTX_CHUNK)));
struct ctx_uses {
  ctx_chunk_uses chunks[CTX_PARTS / CTX_CHUNK];
};

/* How a line was used between its fetch and its eviction, in bytes. */
struct ctx_line_use {
  uint32_t unused;
  uint32_t even; /* (sum of uses)^2 / sum of uses^2: the whole line if its bytes were used alike. */
};

/* Counts a use of parts `first` to `last` of a chunk. Either may lie outside it, by up to a line.
 */
static inline void ctx_chunk_use(ctx_chunk_uses *chunk, long first, long last) {
#define CTX_ONES 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1
  static const uint8_t step[2 * CTX_PARTS] = {[CTX_PARTS] = CTX_ONES, CTX_ONES, CTX_ONES, CTX_ONES};
#undef CTX_ONES
  ctx_chunk_uses from, after;
  __builtin_memcpy(&from, step + CTX_PARTS - first, sizeof from);
  __builtin_memcpy(&after, step + CTX_PARTS - 1 - last, sizeof after);
  *chunk = __builtin_elementwise_add_sat(*chunk, from - after);
}

static inline void ctx_uses_count(struct ctx_uses *uses, long first, long last) {
  for (long i = first / CTX_CHUNK; i <= last / CTX_CHUNK; i++)
    ctx_chunk_use(&uses->chunks[i], first - i * CTX_CHUNK, last - i * CTX_CHUNK);
}

static inline void ctx_uses_add(struct ctx_uses *to, const struct ctx_uses *from) {
  for (unsigned i = 0; i < CTX_PARTS / CTX_CHUNK; i++)
    to->chunks[i] = __builtin_elementwise_add_sat(to->chunks[i], from->chunks[i]);
}

static inline struct ctx_line_use ctx_uses_summarize(const struct ctx_uses *uses,
                                                     unsigned line_shift, unsigned part_shift) {
  uint32_t used = 0, sum = 0, squares = 0;
#ifdef __SSE2__
  __m128i zero = _mm_setzero_si128(), marks = zero, sums = zero, products = zero;
  for (unsigned i = 0; i < CTX_PARTS / CTX_CHUNK; i++) {
    __m128i counts = (__m128i)uses->chunks[i];
    __m128i low = _mm_unpacklo_epi8(counts, zero), high = _mm_unpackhi_epi8(counts, zero);
    marks = _mm_add_epi8(marks, _mm_min_epu8(counts, _mm_set1_epi8(1)));
    sums += _mm_sad_epu8(counts, zero);
    products = _mm_add_epi32(products,
                             _mm_add_epi32(_mm_madd_epi16(low, low), _mm_madd_epi16(high, high)));
  }
  used = __builtin_reduce_add(_mm_sad_epu8(marks, zero));
  sum = __builtin_reduce_add(sums);
  squares = __builtin_reduce_add((__v4si)products);
#else
  for (const uint8_t *count = (const uint8_t *)uses; count < (const uint8_t *)(uses + 1); count++) {
    used += *count != 0;
    sum += *count;
    squares += *count * *count;
  }
#endif
  uint32_t even = squares ? (sum * sum + squares / 2) / squares : 0;
  return (struct ctx_line_use){(1u << line_shift) - (used << part_shift), even << part_shift};
}

#endif
