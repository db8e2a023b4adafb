// The peeled first step of an inner loop loads from an address that the outer loop does not change.
// That must not make the whole line an invariant load. `scale` has a true one, as the control.
// RUN: %clang_ctx -O2 -g %s -o %t && %run %t
// RUN: ctxsan report --all --analysis=redundant-load %t.prof | tr -s ' \n' ' ' | FileCheck %s
// CHECK:     in a loop of scale {{.*}} Each iteration of the loop at {{.*}} reloads
// CHECK:     in a loop of smooth
// CHECK-NOT: each iteration reloads it

int in[100], out[100];

__attribute__((noinline)) void smooth(int *to, const int *from, int count, int rounds) {
  for (int round = 0; round < rounds; round++)
#pragma clang loop vectorize(disable)
    for (int i = 0; i < count; i++) {
      int value = from[i];
      if (i == 0)
        to[count] = value - round;
      else
        to[i] = value + round;
    }
}

__attribute__((noinline)) void scale(int *to, const int *count) {
  for (int i = 0; i < *count; i++)
    to[i] = i;
}

int main(int argc, char **argv) {
  in[0] = 98 + argc;
  for (int round = 0; round < 10; round++)
    scale(out, in);
  smooth(out, in, in[0], 10 + argc);
  return !argv;
}
