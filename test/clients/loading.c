// Several clients run at once, each kind of metric combines, and a mistake is named.
// DEFINE: %{client} = %clang -O1 -shared -fPIC -I%prefix/include %S/Inputs/counter.c
// RUN: %{client} -DRUDE -o one.so && %{client} -DNAME='"second"' -o two.so
// RUN: %clang_ctx -O1 -pthread %s -o %t -lm && %run_with(client=./one.so,./two.so) %t
// RUN: %rows %t.prof counter --by=function --in put | FileCheck %s
// RUN: %rows %t.prof second --by=function --in put | FileCheck %s
// CHECK:      losses: none
// CHECK-NEXT: stores=42 widest=40 bytes=84 mean=2{{(\.0*)?}} touched=40 put:
// RUN: %rows %t.prof second --by=function --in put --thread=7 | FileCheck %s --check-prefix=THREAD
// THREAD: stores=1 widest=1 bytes=1
//
// A library that the program is linked with needs no option.
// RUN: %clang_ctx -O1 -pthread %s -Wl,--no-as-needed ./two.so -o linked -lm && %run_with(analyses=second) ./linked
// RUN: %rows %t.prof second --by=function --in put | FileCheck %s
//
// A suppression may name a client, but only one that is loaded.
// RUN: echo counter:put >put.supp
// RUN: %run_with(client=./one.so:analyses=counter:top=3:suppressions=put.supp) %t 2>&1 | FileCheck %s --check-prefix=HIDDEN --implicit-check-not='put loading.c'
// HIDDEN: {{^ +}}1 {{.*}} main loading.c
// RUN: not %run_with(client=./two.so:suppressions=put.supp) %t 2>&1 | FileCheck %s --check-prefix=UNLOADED
// UNLOADED: put.supp:1: unknown analysis 'counter'
//
// RUN: not %run_with(client=./absent.so) %t 2>&1 | FileCheck %s --check-prefix=ABSENT
// ABSENT: ctxsan: client=./absent.so: {{.*}}No such file
// RUN: echo 'int nothing;' | %clang -shared -x c - -o empty.so
// RUN: not %run_with(client=./empty.so) %t 2>&1 | FileCheck %s --check-prefix=EMPTY
// EMPTY: client=./empty.so: the library registers no client
// RUN: not %run_with(client=./one.so:analyses=countre) %t 2>&1 | FileCheck %s --check-prefix=NEAR
// NEAR: unknown analysis 'countre'; did you mean 'counter'?
// RUN: %{client} -DNAME='"footprint"' -o clash.so && not %run_with(client=./clash.so) %t 2>&1 | FileCheck %s --check-prefix=CLASH
// CLASH: two analyses are named 'footprint'
// RUN: %{client} -DABI=99 -o newer.so && not %run_with(client=./newer.so) %t 2>&1 | FileCheck %s --check-prefix=ABI
// ABI: a client has abi = 99
// RUN: %{client} -DCALLS -o calls.so && not %run_with(client=./calls.so) %t 2>&1 | FileCheck %s --check-prefix=HOOKS
// HOOKS: loading.c was built without the hooks for 'counter'; rebuild it with -fsanitize-ctx-events=calls{{$}}
// RUN: not %clang_ctx -fsanitize-ctx-events=cals %s 2>&1 | FileCheck %s --check-prefix=EVENTS
// EVENTS: unknown events 'cals' in -fsanitize-ctx-events; did you mean 'calls'?
#include <errno.h>
#include <fenv.h>
#include <pthread.h>
#include <string.h>

char buffer[64];

__attribute__((noinline)) void *put(void *size) {
  return memset(buffer, 1, (size_t)size);
}

int main(void) {
  errno = 0;
  put((void *)40);
  put((void *)4);
  if (errno || fetestexcept(FE_DIVBYZERO))
    return 1;
  for (int i = 0; i < 40; i++) {
    pthread_t thread;
    pthread_create(&thread, NULL, put, (void *)1);
    pthread_join(thread, NULL);
  }
}
