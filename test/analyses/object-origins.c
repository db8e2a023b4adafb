// A block goes by its struct and by the first frame outside the allocator's wrappers, and a variable
// by its declaration.
// RUN: %clang_ctx -O1 -g %s -o %t
// RUN: %run_with(analyses=dead-store,objects:output=%t.prof) %t
// RUN: ctxsan merge -o %t.merged %t.prof
// RUN: ctxsan report --analysis=dead-store --by=object %t.merged | FileCheck %s
#include <stdlib.h>

#define APART __attribute__((noinline, disable_tail_calls)) static

struct header {
  long kind;
};
struct pair {
  long kind, left, right;
};
struct cell {
  long kind, value;
};

void *volatile kept;

APART void *xmalloc(size_t size) { return kept = malloc(size); }

// It is a wrapper only by the types that come through it.
APART void *make(size_t size) {
  volatile struct header *made = xmalloc(size);
  made->kind = 1;
  return (void *)made;
}

APART void new_pair(void) {
  // CHECK-DAG: heap pair from new_pair object-origins.c:[[#@LINE+1]]{{$}}
  volatile struct pair *pair = make(sizeof *pair);
  pair->left = pair->right = 1;
  pair->left = 2;
}

APART void new_cell(void) {
  // CHECK-DAG: heap cell from new_cell object-origins.c:[[#@LINE+1]]{{$}}
  volatile struct cell *cell = make(sizeof *cell);
  cell->value = 1;
  cell->value = 2;
}

// The control: this is no wrapper.
APART void test_allocation(void) {
  // CHECK-DAG: heap object from test_allocation object-origins.c:[[#@LINE+1]]{{$}}
  volatile long *number = kept = malloc(sizeof *number);
  *number = 1;
  *number = 2;
}

// A jump past a declaration leaves the variable with no marker of its lifetime.
APART void bypass(int count) {
  if (count > 5)
    goto late;
  // CHECK-DAG: stack scratch from bypass object-origins.c:[[#@LINE+1]]{{$}}
  volatile long scratch[4];
late:
  scratch[count] = 1;
  scratch[count] = 2;
}

int main(int argc, char **argv) {
  new_pair();
  new_cell();
  test_allocation();
  bypass(argc);
}
