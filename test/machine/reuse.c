// RUN: %clang_ctx -O1 %s -o %t && %run_with(analyses=reuse:cache_line=64) %t
// RUN: %sums reuse '.*' | %check
// RUN: ctxsan report %t.prof | FileCheck %s --check-prefix=TEXT
// RUN: %run_with(analyses=reuse,objects:cache_line=128) %t
// RUN: %sums reuse '.*' | FileCheck %s --check-prefix=WIDE
// RUN: ctxsan report --by=object %t.prof | FileCheck %s --check-prefix=OBJECT
#include "Inputs/lines.h"

LINES(first, 1024);
LINES(second, 1025);
LINES(third, 3);

// A pass over N lines has N - 1 others between two uses. These two lie either side of a bin's edge.
// CHECK:      above: cold=1025 distance_1024=1025
// CHECK-NEXT: below: cold=1024 distance_512=2048
// WIDE:       below: cold=512 distance_0=1536 distance_256=1024
KEPT void above(void) {
  for (int i = 0; i < 2 * 1025; i++)
    second[i % 1025][0];
}
KEPT void below(void) {
  for (int i = 0; i < 3 * 1024; i++)
    first[i % 1024][0] = i;
}

// A line that is used many times in between counts once.
// CHECK-NEXT: near: cold=3 distance_0=2 distance_1=1 distance_2=1
// CHECK-NEXT: end
KEPT void near(void) {
  third[0][0], third[1][0], third[1][1], third[1][2], third[0][7], third[2][0], third[1][0];
}

// Of 5,129 uses, 2,052 are cold. 1,024 lines hold all but those and 1,025 more.
// TEXT:      reuse >99.9% 5,125 of 5,129 uses are cold, or at a distance of 512 or more
// TEXT:      reuse by distance, in cache lines
// TEXT:      512 2,048 40% ######## 32K >99.9% ####################
// TEXT-NEXT: 1K 1,025 20% #### 64K 60% ############
// TEXT-NEXT: cold 2,052 40% ######## 128K 40% ########
// TEXT:      far uses 0 16 512 cold context
// TEXT-NEXT: 3,072 3,072 | 7 | 3 below
// TEXT-NEXT: 2,050 2,050 | 5 | 5 above
// OBJECT:    1,026 2,050 |5 3 | 3 {{.*}}second
int main(void) {
  below();
  above();
  near();
}
