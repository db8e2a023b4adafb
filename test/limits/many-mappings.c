// The shadow does not come between the program's mappings. If it did, each would need shadow of its
// own, and the kernel could not merge them and would run out.
// RUN: %build_both -O2 %s
// RUN: %run_both 2000 1048576 && %dead_stores --in twice | %check -D#COUNT=2000
// RUN: (ulimit -v 2097152 && %run_both 40 1048576) && %dead_stores --in twice | %check -D#COUNT=40
// CHECK:      losses: none
// CHECK-NEXT: wasted=[[#COUNT]] twice < main | twice < main
// CHECK-NEXT: end
#include "../harness/cell.h"
#include "../harness/memory.h"

#include <sys/mman.h>

NOINLINE static void twice(volatile char *byte) {
  assert(byte != MAP_FAILED);
  *byte = 1, *byte = 2;
}

int main(int argc, char **argv) {
  for (long i = strtol(argv[1], NULL, 10); i > 0; i--)
    twice(mmap(NULL, strtol(argv[2], NULL, 10), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  FILE *maps = fopen("/proc/self/maps", "r");
  int lines = 0;
  for (int c; (c = getc(maps)) != EOF;)
    lines += c == '\n';
  assert(lines < 100);
}
