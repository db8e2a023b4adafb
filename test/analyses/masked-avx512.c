// AVX-512's scatters, gathers, compressing, expanding and narrowing accesses touch only some lanes.
// REQUIRES: avx512
// RUN: %clang_ctx -O1 -march=x86-64-v4 %s -o %t && %run %t && %expect --labelled
#include "Inputs/access.h"
#include <immintrin.h>

#define HIDE(vector) ({ __auto_type lanes = (vector); __asm__ volatile("" : "+v"(lanes)); lanes; })
long scattered[8], packed[8], narrowed[8], bytes[8];

int main(void) {
  __m512i zero = HIDE(_mm512_setzero_si512()), indices = HIDE(_mm512_setr_epi64(5, 1, 5, 0, 0, 0, 0, 0));

  FENCED(_mm512_mask_i64scatter_epi64(scattered, OPAQUE(7), indices, zero, 8)); // @a
  // dead-store: wasted=8 main@a | main@a
  // silent-store: wasted=8 main@a | main@a
  HIDE(_mm512_mask_i64gather_epi64(zero, OPAQUE(2), indices, scattered, 8));
  FENCED(memset(scattered, 1, 64)); // @b
  // dead-store: wasted=8 main@b | main@a

  FENCED(_mm512_mask_compressstoreu_epi64(packed, OPAQUE(0x91), zero)); // @c
  HIDE(_mm512_maskz_expandloadu_epi64(OPAQUE(0x80), packed));
  FENCED(memset(packed, 0, 64)); // @d
  // dead-store: wasted=16 main@d | main@c
  // silent-store: wasted=24 main@d | main@c

  FENCED(_mm512_mask_cvtepi64_storeu_epi16(narrowed, OPAQUE(0x0F), zero)); // @e
  FENCED(_mm512_mask_cvtusepi64_storeu_epi8(narrowed + 1, OPAQUE(0xFF), HIDE(_mm512_set1_epi64(-256)))); // @f
  FENCED(_mm512_mask_cvtsepi64_storeu_epi32(narrowed + 2, OPAQUE(0x03), HIDE(_mm512_set1_epi64(1L << 40)))); // @g
  STORE(long, narrowed, 0), STORE(long, narrowed + 1, -1), STORE(long, narrowed + 2, 0x7FFFFFFF7FFFFFFF); // @h
  // dead-store: wasted=8 main@h | main@e
  // dead-store: wasted=8 main@h | main@f
  // dead-store: wasted=8 main@h | main@g
  // silent-store: wasted=8 main@h | main@e
  // silent-store: wasted=8 main@h | main@f
  // silent-store: wasted=8 main@h | main@g

  FENCED(_mm512_mask_storeu_epi8(bytes, OPAQUE(0x8000000000000001), zero)); // @i
  FENCED(_mm512_mask_storeu_epi8(bytes, OPAQUE(0xC000000000000000), zero)); // @j: half of it is new.
  // dead-store: wasted=1 main@j | main@i
}
