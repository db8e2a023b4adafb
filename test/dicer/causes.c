// Other forms of the causes, mostly in a default build. The argument chooses the case, and a second
// one its healthy twin.
// RUN: python=%python; . %S/Inputs/helpers.sh
// RUN: %clang_ctx -O1 %s -o default && %clang_ctx -fsanitize-ctx-analyses=trace -O1 %s -o traced
// RUN: try() { record slow.prof '' ./$1 $2; record fast.prof '' ./$1 $2 healthy; \
// RUN:   verdicts splice slow.prof; test $(verdicts splice fast.prof) = end; }
// RUN: { for case in rows columns list; do try default $case; done; try traced chain; \
// RUN:   try default sweep; verdicts compare fast.prof slow.prof; } | FileCheck %s
// RUN: ctxsan dice splice slow.prof | FileCheck %s --check-prefix=NOTE
// NOTE: note: Branches and ports were not tested: they need a build with
#include <stdlib.h>

#define APART __attribute__((noinline))

_Alignas(64) volatile long matrix[1 << 17];
volatile double sink;

// CHECK:      conflict confirmed model walk static matrix | Pad each row of static matrix by 64 bytes, from 4096 to 4160.
// CHECK-NEXT: {{^}}end
// CHECK-NEXT: layout confirmed model walk static matrix | Interchange the loops, {{.*}} steps 832 bytes
// CHECK-NEXT: {{^}}end
APART static void walk(int outer, int outer_step, int inner, int inner_step) {
  for (int round = 0; round < 4; round++)
    for (int i = 0; i < outer; i++)
      for (int j = 0; j < inner; j++)
        matrix[i * outer_step + j * inner_step];
}

enum { NODES = 1 << 15 };
struct node {
  struct node *next;
  long unused[7];
} nodes[NODES];

// CHECK-NEXT: latency confirmed model chase static nodes | {{.*}} store the nodes in the order
// CHECK-NEXT: {{^}}end
APART static void chase(unsigned factor) {
  for (unsigned i = 0; i < NODES; i++)
    nodes[i].next = &nodes[(i * factor + 1) % NODES];
  struct node *node = nodes;
  for (int i = 0; i < 4 * NODES; i++)
    node = node->next;
  sink = !node;
}

// CHECK-NEXT: ports confirmed model one_chain | Break the chain
// CHECK-NEXT: {{^}}end
APART static double one_chain(double factor) {
  double a = 1;
  for (int i = 0; i < 40000; i++)
    a = a * factor + 1;
  return a;
}

APART static double two_chains(double factor, double other) {
  double a = 1, b = 2;
  for (int i = 0; i < 20000; i++) {
    a = a * factor + 1;
    b = b * other + 2;
  }
  return a + b;
}

int main(int argc, char **argv) {
  int is_healthy = argc > 2;
  if (argv[1][0] == 'r')
    walk(512, 1, 32, is_healthy ? 520 : 512);
  else if (argv[1][0] == 'l')
    chase(is_healthy ? 1 : 12345 * 4 + 1);
  else if (argv[1][1] == 'o')
    is_healthy ? walk(1000, 104, 104, 1) : walk(104, 1, 1000, 104);
  else if (argv[1][1] == 'h')
    sink = is_healthy ? two_chains(sink, sink) : one_chain(sink);
  else // To sweep a large array is no fault, unless another run shows that a small one will do.
    is_healthy ? walk(32, 0, 2048, 1) : walk(1, 0, 65536, 1);
  // CHECK-NEXT: {{^}}end
  // CHECK-NEXT: capacity confirmed model walk static matrix local | Work on static matrix in blocks of 16,384 bytes
  // CHECK-NEXT: {{^}}end
  return EXIT_SUCCESS;
}
