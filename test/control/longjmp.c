// Every form of jump leaves the path right, a million times over, in constant memory.
// RUN: for flags in -O0 -O2 '-O2 -D_FORTIFY_SOURCE=2' '-O2 -static'; do \
// RUN:   %build_both $flags %s && %run_both && %dead_stores --in put | %check || exit; done
#include "../harness/cell.h"
#include "../harness/memory.h"

#include <errno.h>
#include <setjmp.h>

#ifndef __x86_64__ /* Clang has these two for few processors. */
#define __builtin_setjmp(unused) _setjmp(buffer)
#define __builtin_longjmp(unused, value) _longjmp(buffer, value)
#endif

enum form { PLAIN,
            UNDERSCORE,
            WITH_MASK,
            WITHOUT_MASK,
            BUILTIN };
static sigjmp_buf buffer;
static void *builtin_buffer[5];

NOINLINE static void leap(enum form form) {
  put();
  errno = EDOM;
  if (form == PLAIN)
    longjmp(buffer, 7);
  if (form == UNDERSCORE)
    _longjmp(buffer, 7);
  if (form == BUILTIN)
    __builtin_longjmp(builtin_buffer, 1);
  siglongjmp(buffer, 7);
}

NOINLINE static void descend(enum form form) { leap(form); }

#define REPEAT(count, set, form)             \
  for (volatile int i = 0; i < (count); i++) \
    if (!(set))                              \
      descend(form);                         \
    else                                     \
      put(), get(), assert(errno == EDOM)

NOINLINE static void builtin(void) { REPEAT(500, __builtin_setjmp(builtin_buffer), BUILTIN); }

int main(void) {
  long before = megabytes("VmHWM");
  // CHECK: losses: none
  // CHECK-NEXT: wasted=16000000 put < main@underscore | put < leap < descend < main@underscore
  REPEAT(2000000, _setjmp(buffer), UNDERSCORE); // @underscore
  // CHECK-NEXT: wasted=8000000 put < main@plain | put < leap < descend < main@plain
  REPEAT(1000000, setjmp(buffer), PLAIN); // @plain
  // CHECK-NEXT: wasted=80000 put < main@mask | put < leap < descend < main@mask
  REPEAT(10000, sigsetjmp(buffer, 1), WITH_MASK); // @mask
  // CHECK-NEXT: wasted=8000 put < main@no_mask | put < leap < descend < main@no_mask
  REPEAT(1000, sigsetjmp(buffer, 0), WITHOUT_MASK); // @no_mask
  // CHECK-NEXT: wasted=4000 put < builtin < main | put < leap < descend < builtin < main
  builtin();
  // CHECK-NEXT: end
  assert(megabytes("VmHWM") - before < 4);
}
