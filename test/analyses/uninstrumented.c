// An object that is handed to uninstrumented code is taken as read, with those that it points to.
// RUN: %clang -O1 -DLIBRARY -shared -fPIC %s -o %t.so
// RUN: for level in 1 2; do %clang_ctx -O$level %s %t.so -o %t && %run %t && %expect || exit; done
// RUN: %run_with(analyses=dead-store) %t && %expect
// RUN: ctxsan report --format=json %t.prof | tr -d ' \n' | FileCheck %s --implicit-check-not='"function":"helper","calls"'
// CHECK: "uninstrumented":[{{.*}}"look"{{.*}}"by_pointer"
// RUN: ctxsan report %t.prof | FileCheck %s --check-prefix=TEXT
// TEXT: look
#ifdef LIBRARY
void look(const void *pointer) {}
void look_at(int count, ...) {}
void by_pointer(const void *pointer) {}
#else
#include "Inputs/access.h"
#include <sys/mman.h>

void look(const void *), look_at(int, ...), by_pointer(const void *);
NOINLINE void helper(const void *pointer) { look(pointer); }
NOINLINE void ours(const void *pointer) { (void)OPAQUE(pointer); }

// The first store is dead unless the statement may read it.
#define AROUND(cell, statement) (STORE(long, cell, 1), FENCED(statement), STORE(long, cell, 2), LOAD(long, cell))

struct stream {
  long *next;
  struct stream *inner;
};
long before[4], global[4], after[4];
_Thread_local long per_thread[4];

int main(void) {
  long *block = calloc(4, 8), *neighbour = calloc(4, 8), *large = calloc(1 << 20, 8);
  long *mapping = mmap(NULL, 1 << 16, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  long local[4] = {0}, other[4] = {0}, array[OPAQUE(4)], huge[10000];
  for (int i = 0; i < 4; i++)
    LOAD(long, local + i), LOAD(long, other + i);

  AROUND(block + 3, look(block));
  AROUND(block, look(block + 3));
  AROUND(block, look(block + 4)); // A cursor at the end may be read backwards.
  AROUND(large, look(large + 999999));
  AROUND(mapping, look(mapping + 8000));
  AROUND(global, look(global + 2));
  AROUND(per_thread, look(per_thread + 2));
  AROUND(local, helper(local + 2));
  AROUND(array, helper(array + 2));
  AROUND(huge, helper(huge + 9999));
  AROUND(block, look_at(8, 1.0, 2, 3, 4, 5, 6, 7, block));
  AROUND(block, look_at(1, (uintptr_t)block));
  AROUND(block, OPAQUE(&by_pointer)(block));

  struct stream inner = {large + 5}, stream = {block + 1, &inner};
  AROUND(block, look(&stream));
  AROUND(large, look(&stream));

  AROUND(neighbour, look(block)); // @heap
  AROUND(before + 3, look(global)), AROUND(after, look(global)); // @static
  AROUND(other, helper(local)); // @stack
  AROUND(neighbour, look(&stream)); // @held
  AROUND(block, OPAQUE(&ours)(block)); // @ours
  // dead-store: wasted=8 main@heap | main@heap
  // dead-store: wasted=16 main@static | main@static
  // dead-store: wasted=8 main@stack | main@stack
  // dead-store: wasted=8 main@held | main@held
  // dead-store: wasted=8 main@ours | main@ours
}
#endif
