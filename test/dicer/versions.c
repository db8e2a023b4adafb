// A vector loop does more in an iteration than the scalar one that it is compared with.
// RUN: python=%python; . %S/Inputs/helpers.sh
// RUN: %clang_ctx -fsanitize-ctx-analyses=trace -O2 -g -DSUMS=1 %s -o slow && record slow.prof '' ./slow
// RUN: %clang_ctx -fsanitize-ctx-analyses=trace -O2 -g -DSUMS=8 %s -o fast && record fast.prof '' ./fast
// RUN: verdicts compare fast.prof slow.prof | FileCheck %s
// CHECK: ports confirmed model total {{.*}}Break the chain
// RUN: test $(verdicts compare slow.prof fast.prof) = end
#ifndef SUMS
#define SUMS 1
#endif

double values[1024];

__attribute__((noinline)) double total(void) {
  double sums[SUMS] = {0}, all = 0;
  for (int i = 0; i < 1024; i += SUMS)
    for (int j = 0; j < SUMS; j++)
      sums[j] += values[i + j];
  for (int j = 0; j < SUMS; j++)
    all += sums[j];
  return all;
}

int main(void) {
  double all = 0;
  for (int round = 0; round < 200; round++) {
    values[round] = round;
    all += total();
  }
  return all < 1;
}
