// L1 has 8 sets of 2 lines, and L2 has 32 sets of 8. Each function has memory of its own.
// RUN: %clang_ctx -O1 %s -o %t
// RUN: %run_with(analyses=cache:cache=1K/2,16K/8:cache_line=64) %t
// RUN: %sums cache 'reads|writes|cycles|l._(cold|capacity|conflict|write_backs)' > sums
// RUN: %sums cache 'l._(unused|even)_bytes' >> sums
// RUN: %check < sums
// RUN: %rows %t.prof cache --by=function --in skewed | FileCheck %s --check-prefix=RATIO
// RUN: ctxsan report --all %t.prof | tr -s ' \n' ' ' | FileCheck %s --check-prefix=TEXT

// A build for the cache counts the same. With one level of 16 ways, nothing is a conflict.
// RUN: %clang_ctx -fsanitize-ctx-analyses=cache -O1 %s -o %t
// RUN: %run_with(cache=1K/2,16K/8:cache_line=64) %t
// RUN: %sums cache 'reads|writes|cycles|l._(cold|capacity|conflict|write_backs)' > again
// RUN: %sums cache 'l._(unused|even)_bytes' >> again && diff sums again
// RUN: %run_with(cache=1K/16:cache_line=64) %t
// RUN: %sums cache '.*conflict|l2.*' | FileCheck %s --check-prefix=NONE --implicit-check-not==
// NONE: end

// Two of these lines are one of 128 bytes.
// RUN: %run_with(cache=1K/2:cache_line=128) %t
// RUN: %sums cache 'l1_(misses|unused_bytes)' | FileCheck %s --check-prefix=WIDE
// WIDE: stream: l1_misses=64 l1_unused_bytes=7168
#include "Inputs/lines.h"
#include <string.h>

LINES(written, 32);
LINES(small, 16);
LINES(large, 64);
LINES(rivals, 17);
LINES(uneven, 1);
LINES(pair, 2);
_Alignas(64) char cleared[4 * 64];

// 4 lines, which are still dirty at exit.
// CHECK: bulk: writes=4 cycles=800 l1_cold=4 l2_cold=4
KEPT void bulk(void) { memset(cleared, 1, sizeof cleared); }

// The second store to a line is no miss, and fits() pushes out the last 16.
// CHECK-NEXT: dirty: writes=64 cycles=6400 l1_cold=32 l1_write_backs=32 l2_cold=32
KEPT void dirty(void) {
  for (int line = 0; line < 32; line++)
    written[line][0] = written[line][1] = 1;
}

// CHECK-NEXT: fits: reads=384 cycles=3200 l1_cold=16 l2_cold=16
KEPT void fits(void) {
  for (int i = 0; i < 3 * 16 * 8; i++)
    small[i / 8 % 16][i % 8];
}

// Three lines take turns in a set of two. Each is pushed out by the one that comes before it.
// CHECK-NEXT: pang: reads=1 cycles=200 l1_cold=1 l2_cold=1
// CHECK-NEXT: pang | pong: reads=9 cycles=90 l1_conflict=9
// CHECK-NEXT: ping: reads=1 cycles=200 l1_cold=1 l2_cold=1
// CHECK-NEXT: ping | pang: reads=9 cycles=90 l1_conflict=9
// CHECK-NEXT: pong: reads=1 cycles=200 l1_cold=1 l2_cold=1
// CHECK-NEXT: pong | ping: reads=9 cycles=90 l1_conflict=9
KEPT void ping(void) { rivals[0][0]; }
KEPT void pong(void) { rivals[8][0]; }
KEPT void pang(void) { rivals[16][0]; }

// 8 bytes are read 5 times and 56 once: (40 + 56)^2 / (200 + 56) is 36 of 64.
// CHECK-NEXT: skewed: reads=12 cycles=200 l1_cold=1 l2_cold=1
// RATIO: l1_homogeneity=0.56
KEPT void skewed(void) {
  for (int i = 0; i < 12; i++)
    uneven[0][i < 8 ? i : 0];
}

// CHECK-NEXT: straddle: reads=1 cycles=400 l1_cold=2 l2_cold=2
KEPT void straddle(void) {
  typedef long unaligned __attribute__((aligned(1)));
  *(volatile unaligned *)((volatile char *)pair + 60);
}

// The second pass misses in L1 and hits in L2.
// CHECK-NEXT: stream: reads=128 cycles=13440 l1_cold=64 l1_capacity=64 l2_cold=64
// CHECK-NEXT: end
KEPT void stream(void) {
  for (int i = 0; i < 2 * 64; i++)
    large[i % 64][0];
}

// CHECK-NEXT: bulk: l1_even_bytes=256 l2_even_bytes=256
// CHECK-NEXT: dirty: l1_unused_bytes=1536 l1_even_bytes=512 l2_unused_bytes=1536 l2_even_bytes=512
// CHECK-NEXT: fits: l1_even_bytes=1024 l2_even_bytes=1024
// CHECK-NEXT: pang: l1_unused_bytes=560 l1_even_bytes=80 l2_unused_bytes=56 l2_even_bytes=8
// CHECK:      skewed: l1_even_bytes=36 l2_even_bytes=36
// CHECK-NEXT: straddle: l1_unused_bytes=120 l1_even_bytes=8 l2_unused_bytes=120 l2_even_bytes=8
// CHECK-NEXT: stream: l1_unused_bytes=7168 l1_even_bytes=1024 l2_unused_bytes=3584 l2_even_bytes=512

// TEXT-DAG: 87% of each line that is fetched for this access goes unused.
// TEXT-DAG: These are first uses
// TEXT-DAG: L1 has room, but the lines of this data conflict
// TEXT-DAG: cache by level (cache=1K/2,16K/8:cache_line=64:prefetch=0) L1 L2 misses 213 122 cold 122 122 capacity 64 0 conflict 27 0
int main(void) {
  dirty();
  fits();
  stream();
  for (int round = 0; round < 10; round++) {
    ping();
    pong();
    pang();
  }
  skewed();
  straddle();
  bulk();
}
