// A program may have the kernel fault any reading of the cycle counter. Calls keep their frames.
// REQUIRES: x86_64
// RUN: %clang_ctx -O1 %s -o %t && %run %t && %python %S/Inputs/time_facts.py %s %t.prof
// time: getppid == 10
#include <sys/prctl.h>
#include <unistd.h>

int main(void) {
  if (prctl(PR_SET_TSC, PR_TSC_SIGSEGV))
    return 1;
#pragma clang loop unroll(disable)
  for (int i = 0; i < 10; i++)
    getppid();
}
