// The loads of a macro have one place in the source, as those of a Fortran statement do. Their stride
// is still the row's length. An argument puts the loops in the healthy order.
// RUN: python=%python; . %S/Inputs/helpers.sh
// RUN: for row in 520 512; do %clang_ctx -O1 -DROW=$row %s -o app && \
// RUN:   record slow.prof '' ./app && verdicts splice slow.prof && \
// RUN:   record fast.prof '' ./app healthy && verdicts splice fast.prof; done | FileCheck %s
// CHECK:      layout confirmed model smooth static grid | Interchange the loops, {{.*}} steps 4160 bytes
// CHECK-NEXT: {{^}}end
// CHECK-NEXT: {{^}}end
// CHECK-NEXT: conflict confirmed model smooth static grid | Pad each row of static grid by 64 bytes, from 4096 to 4160.
// CHECK-NEXT: {{^}}end
// CHECK-NEXT: {{^}}end
#ifndef ROW
#define ROW 512
#endif
#define AROUND(at) (grid[(at) - 1] + grid[(at) + 1] + grid[(at) - ROW] + grid[(at) + ROW])

enum { SIDE = 512 };
_Alignas(64) volatile long grid[SIDE * ROW];

__attribute__((noinline)) long smooth(int outer_step, int inner_step) {
  long sum = 0;
  for (int i = 1; i < SIDE - 1; i++)
    for (int j = 1; j < SIDE - 1; j++)
      sum += AROUND(i * outer_step + j * inner_step);
  return sum;
}

int main(int argc, char **argv) {
  (void)argv;
  return (argc > 1 ? smooth(ROW, 1) : smooth(1, ROW)) != 0;
}
