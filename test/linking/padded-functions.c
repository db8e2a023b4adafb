// A function is known to be instrumented whatever padding stands before it. One that replaces it
// at link time is not taken for it.
// RUN: %clang -O2 -DREPLACEMENT -c %s -o replacement.o
// RUN: for flags in -DATTRIBUTE -fpatchable-function-entry=5,2 -fpatchable-function-entry=40,40 \
// RUN:   '-fsanitize=function -fpatchable-function-entry=3,3' \
// RUN:   '-fpatchable-function-entry=5,2 -ffunction-sections -Wl,--gc-sections'; do \
// RUN:   %clang_ctx -O2 $flags -DCALLEE -c %s -o callee.o && \
// RUN:   %clang_ctx -O2 $flags -DMAIN %s callee.o replacement.o -o watched && \
// RUN:   %run ./watched && %dead_stores | %check || exit; done
void direct(volatile long *cell), indirect(volatile long *cell), replaced(volatile long *cell);

#ifdef ATTRIBUTE
#define PADDED __attribute__((patchable_function_entry(7, 3)))
#else
#define PADDED
#endif

#ifdef CALLEE
PADDED void direct(volatile long *cell) { *cell = 2; }
PADDED void indirect(volatile long *cell) { *cell = 3; }
PADDED __attribute__((weak)) void replaced(volatile long *cell) { *cell = 4; }
#endif

#ifdef REPLACEMENT
void replaced(volatile long *cell) { (void)*cell; }
#endif

#ifdef MAIN
// CHECK:      losses: none
// CHECK-DAG:  wasted=8 direct < main | main
// CHECK-DAG:  wasted=8 indirect < main | direct < main
// CHECK-NOT:  wasted={{.*}}
// CHECK:      end
int main(void) {
  static volatile long cell;
  static void (*volatile pointer)(volatile long *) = indirect;
  cell = 1;
  direct(&cell);
  pointer(&cell);
  replaced(&cell);
  cell = 5;
}
#endif
