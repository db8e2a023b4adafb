// A suppressions file in UTF-16 is converted with no library loaded into the program, and no child
// left for it to wait for.
// RUN: echo 'dead-store:twice # 😀' | iconv -f UTF-8 -t UTF-16 > rules && head -c 9 rules > cut
// RUN: for flags in -O1 '-O1 -static'; do %clang_ctx $flags %s -o %t && \
// RUN:   %run_with(top=1:suppressions=rules) %t 2>&1 | FileCheck %s || exit; done
// CHECK: Suppressions hid 1 row of dead-store: 8 bytes wasted
// RUN: not %run_with(suppressions=cut) %t 2>&1 | grep -x 'ctxsan: cut: Not valid UTF-16'
#include <assert.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

static volatile long cell;

__attribute__((noinline)) static void twice(void) {
  cell = 1;
  cell = 2;
}

int main(void) {
  twice();
  assert(waitpid(-1, NULL, __WALL | WNOHANG) < 0);
  FILE *maps = fopen("/proc/self/maps", "r");
  assert(maps);
  for (char line[512]; fgets(line, sizeof line, maps);)
    assert(!strstr(line, "gconv"));
  return fclose(maps);
}
