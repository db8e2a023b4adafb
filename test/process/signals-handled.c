// A program whose own handler falls back on the default action still gets its profile.
// RUN: %clang_ctx -O1 %s -o dynamic && %clang_ctx -O1 %s -o static -static
// RUN: for program in dynamic static; do for way in reraise one-shot abort recover; do \
// RUN:   rm -f %t.prof; echo $way $(%status %run ./$program $way) $(%wasted %t.prof); \
// RUN: done | FileCheck %s || exit; done
// CHECK:      reraise killed by SIGTERM {{.*}} ended=SIGTERM stores=11 end
// CHECK-NEXT: one-shot killed by SIGSEGV {{.*}} ended=SIGSEGV stores=11 end
// CHECK-NEXT: abort killed by SIGABRT {{.*}} ended=SIGABRT stores=11 end
// CHECK-NEXT: recover exited with 0 {{.*}} ended=exit stores=111 end
#include "Inputs/waste.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

static int *volatile null;

static void just_return(int number) { waste(10); }

static void reraise(int number) {
  waste(10);
  signal(number, SIG_DFL);
  raise(number);
}

int main(int argc, char **argv) {
  waste(1);
  if (!strcmp(argv[1], "reraise")) {
    signal(SIGTERM, reraise);
    raise(SIGTERM);
  } else if (!strcmp(argv[1], "one-shot")) {
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = just_return, .sa_flags = SA_RESETHAND}, 0);
    *null = 1;
  } else {
    signal(SIGABRT, just_return);
    if (!strcmp(argv[1], "abort"))
      abort();
    raise(SIGABRT);
  }
  waste(100);
}
