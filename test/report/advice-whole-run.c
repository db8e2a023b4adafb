// Only a profile of the whole run can show that a store is never needed.
// DEFINE: %{advice} = ctxsan report --format=json --all --analysis=dead-store
// RUN: %clang_ctx -O2 %s -o %t
// RUN: %run %t && mv %t.prof whole.prof && %{advice} whole.prof | grep 'Drop the zeroing'
// RUN: %run %t stop && mv %t.prof stopped.prof && %{advice} stopped.prof | FileCheck %s
// RUN: %run_with(start=0) %t && %{advice} %t.prof | FileCheck %s
// RUN: %{advice} whole.prof stopped.prof | FileCheck %s
// RUN: %{advice} stopped.prof whole.prof | FileCheck %s
// RUN: CTXSAN_OPTIONS=top=0:output=fork.%%p.prof %t fork && %{advice} fork.*.prof | FileCheck %s
// CHECK-NOT: Drop
// CHECK: Most of the zeroing {{.*}} The profile is incomplete, so some may be needed.
// CHECK-NOT: Drop
#include <ctxsan/ctxsan.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

char buffer[256];
__attribute__((noinline)) void clear(void) { memset(buffer, 0, sizeof buffer); }
__attribute__((noinline)) void fill(void) { memset(buffer, 1, sizeof buffer); }

int main(int argc, char **argv) {
  if (argc > 1 && *argv[1] == 's')
    ctxsan_stop();
  if (argc > 1 && *argv[1] == 'f' && fork())
    return wait(NULL) < 0;
  ctxsan_start();
  clear();
  fill();
}
