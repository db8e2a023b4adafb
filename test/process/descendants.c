// Only the first instrumented process prints a report, and it says when there are more profiles.
// RUN: %clang_ctx -O1 %s -o program
// RUN: tally() { rm -f *.prof errors; ./program $1 2>&1 | cat > errors; echo $1 profiles=$(ls *.prof | wc -l) \
// RUN:   reports=$(grep -c '^CtxSan report' errors) notes=$(grep -c 'more profiles' errors); }
// RUN: for way in alone plain-child fork spawn shell orphan exec; do tally $way; done | %check
// CHECK:      alone profiles=1 reports=1 notes=0
// CHECK-NEXT: plain-child profiles=1 reports=1 notes=0
// CHECK-NEXT: fork profiles=2 reports=1 notes=1
// CHECK-NEXT: spawn profiles=2 reports=1 notes=1
// CHECK-NEXT: shell profiles=3 reports=1 notes=1
// CHECK-NEXT: orphan profiles=2 reports=1 notes=0
// CHECK-NEXT: exec profiles=2 reports=2 notes=0

// RUN: CTXSAN_OPTIONS=log_path=stderr tally shell | %check --check-prefix=ASKED
// ASKED: shell profiles=3 reports=3 notes=1

// RUN: env -i ONLY=this ./program environment 2>/dev/null | diff - <(echo ONLY=this)
// UNSUPPORTED: qemu
#include "Inputs/waste.h"

#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

static void spawn(char **arguments, char **environment) {
  assert(!posix_spawn(NULL, *arguments, NULL, NULL, arguments, environment) && wait(NULL) > 0);
}

int main(int argc, char **argv) {
  const char *way = argv[1];
  waste(1);
  if (!strcmp(way, "plain-child"))
    return system("true");
  if (!strcmp(way, "shell"))
    return system("./program alone && sh -c './program alone; true'");
  if (!strcmp(way, "orphan"))
    return system("(until grep -qs '^CtxSan report' errors; do sleep 0.01; done; ./program alone) &");
  if (!strcmp(way, "fork") && fork())
    wait(NULL);
  if (!strcmp(way, "spawn"))
    spawn((char *[]){"./program", "alone", NULL}, (char *[]){NULL});
  if (!strcmp(way, "environment"))
    spawn((char *[]){"/usr/bin/env", NULL}, environ);
  if (!strcmp(way, "exec"))
    execlp("env", "env", "./program", "alone", NULL);
}
