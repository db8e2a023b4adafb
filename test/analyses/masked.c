// A lane that is off is no access, in x86's own intrinsics.
// REQUIRES: avx2
// RUN: %clang_ctx -O1 -mavx2 %s -o %t && %run %t && %expect --labelled
// RUN: %run_with(vector_bytes=16) %t && %expect --labelled
#include "Inputs/access.h"
#include <immintrin.h>
#include <sys/mman.h>

#define HIDE(vector) ({ __auto_type lanes = (vector); __asm__ volatile("" : "+x"(lanes)); lanes; })
int loaded[8], stored[8], gathered[8], bytes[4];

int main(void) {
  __m256i three = HIDE(_mm256_setr_epi32(-1, -1, 0, -1, 0, 0, 0, 0)), zero = HIDE(_mm256_setzero_si256());

  FENCED(memset(loaded, 0, 32)); // @a
  HIDE(_mm256_maskload_epi32(loaded, three)); // @b
  FENCE();
  HIDE(_mm256_maskload_epi32(loaded, three)); // @c
  FENCED(memset(loaded, 1, 32)); // @d
  // redundant-load: wasted=12 main@c | main@b
  // dead-store: wasted=20 main@d | main@a

  FENCED(memset(stored, 0, 32)); // @e
  FENCED(_mm256_maskstore_epi32(stored, three, zero)); // @f
  // dead-store: wasted=12 main@f | main@e
  // silent-store: wasted=12 main@f | main@e

  FENCED(memset(gathered, 0, 32)); // @g
  HIDE(_mm256_mask_i32gather_epi32(zero, gathered, HIDE(_mm256_setr_epi32(7, 2, 0, 7, 1, 1, 1, 1)), three, 4)); // @h
  FENCED(memset(gathered, 1, 32)); // @i
  // redundant-load: wasted=4 main@h | main@h
  // dead-store: wasted=24 main@i | main@g

  FENCED(memset(bytes, 1, 16)); // @j
  FENCED(_mm_maskmoveu_si128(_mm256_castsi256_si128(zero), HIDE(_mm_setr_epi32(0x80, 0, 0x8000, 0)), (char *)bytes)); // @k
  // dead-store: wasted=2 main@k | main@j

  // The lanes that are off may lie in a page that is not there.
  char *pages = mmap(NULL, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  munmap(pages + 4096, 4096);
  FENCED(_mm256_maskstore_epi32((int *)(pages + 4096 - 16), three, zero));
  HIDE(_mm256_maskload_epi32((int *)(pages + 4096 - 16), three));
  // redundant-load: total bytes=48
}
