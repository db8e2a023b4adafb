// A heap of small objects with fields of several sizes takes under five times its own memory.
// UNSUPPORTED: qemu
// RUN: %build_both -O2 %s && %run_both && %dead_stores | %check
#include "../harness/memory.h"

struct cell {
  volatile struct cell *next;
  long weight;
  short row, column;
  char colour;
};

enum { CELLS = 1 << 21,
       HEAP_MEGABYTES = 64 };

// CHECK:      total bytes={{[0-9]+}} wasted=2097152 unread=0
// CHECK-NEXT: losses: none
// CHECK-NEXT: wasted=2097152 main@again | main@colour
// CHECK-NEXT: end
int main(void) {
  volatile struct cell *first = NULL;
#pragma nounroll
  for (int i = 0; i < CELLS; i++) {
    volatile struct cell *cell = malloc(sizeof *cell);
    cell->next = first;
    cell->weight = i;
    cell->row = (short)i;
    cell->column = 2;
    cell->colour = 0; // @colour
    first = cell;
  }
  for (volatile struct cell *cell = first; cell; cell = cell->next)
    cell->colour = (char)(cell->row + cell->column + cell->weight); // @again
  assert(megabytes("VmHWM") < 5L * HEAP_MEGABYTES);
}
