// An uninstrumented object file in the same link can name any variable that is not static.
// RUN: %clang -O1 -DLIBRARY -c %s -o %t.o && %clang_ctx -O1 %s %t.o -o %t && %run %t && %expect
// RUN: %clang_ctx -O1 -static %s %t.o -o %t && %run %t && %expect
#ifdef LIBRARY
extern long *pointer;
extern _Thread_local long per_thread;
long run(void) { return *pointer + per_thread; }
#else
#include "Inputs/access.h"

#define AROUND(cell) (STORE(long, cell, 1), FENCED(run()), STORE(long, cell, 2), LOAD(long, cell))

long run(void);
static long target, own;
static _Thread_local long own_per_thread;
long *pointer = &target;
_Thread_local long per_thread;

int main(void) {
  AROUND(&target), AROUND(&per_thread);
  AROUND(&own), AROUND(&own_per_thread); // @own
  // dead-store: wasted=16 main@own | main@own
}
#endif
