// A failed assert leaves a profile, whatever the program does about SIGABRT.
// RUN: %clang_ctx -O1 %s -o dynamic && %clang_ctx -O1 %s -o static -static
// RUN: for program in dynamic static; do for way in ignore return once jump; do rm -f *.prof; \
// RUN:   echo $way $(%status ./$program $way 2>/dev/null) $(%wasted *.prof); \
// RUN:   done | FileCheck %s || exit; done
// CHECK:      ignore killed by SIGABRT {{[^ ]*}} ended=SIGABRT stores=1 end
// CHECK-NEXT: return killed by SIGABRT {{[^ ]*}} ended=SIGABRT stores=11 end
// CHECK-NEXT: once killed by SIGABRT {{[^ ]*}} ended=SIGABRT stores=11 end
// CHECK-NEXT: jump exited with 0 {{[^ ]*}} ended=exit stores=101 end
#define _GNU_SOURCE
#include "Inputs/waste.h"

#include <setjmp.h>
#include <signal.h>
#include <string.h>

static sigjmp_buf recovery;

static void come_back(int number) { waste(10); }
static void jump_away(int number) { siglongjmp(recovery, 1); }

int main(int argc, char **argv) {
  waste(1);
  if (sigsetjmp(recovery, 1)) {
    waste(100);
    return signal(SIGABRT, SIG_DFL) != jump_away;
  }
  struct sigaction action = {.sa_handler = come_back};
  if (!strcmp(argv[1], "ignore"))
    action.sa_handler = SIG_IGN;
  if (!strcmp(argv[1], "once"))
    action.sa_flags = SA_RESETHAND;
  if (!strcmp(argv[1], "jump"))
    action.sa_handler = jump_away;
  sigaction(SIGABRT, &action, NULL);
  assert(argc == 0);
}
