// Groups of a real run, and a diff of runs that have other threads or add-ons.
// RUN: %clang_ctx -O1 -fsanitize-ctx-analyses=dead-store,objects,scope %s -o app -pthread
// RUN: run() { env CTXSAN_OPTIONS=top=0:output=$1:analyses=dead-store$2 ./app ${3-}; }
// RUN: run plain '' && run tagged ,objects,scope && run threaded '' thread

// RUN: ctxsan report --by=module plain | FileCheck %s --check-prefix=MODULE
// RUN: ctxsan report --by=module --format=json plain | grep -F '"module": "./app"'
// MODULE: 72 100% 80 ./app

// RUN: ctxsan report --by=object --inclusive --earlier tagged >both
// RUN: ctxsan report --by=object tagged | cmp - both && grep cell both

// RUN: ctxsan diff --format=json plain tagged | FileCheck %s --check-prefix=ADD-ONS
// ADD-ONS: "warnings": ["An add-on that only one of the runs had is left out."]
// ADD-ONS: "row_count": 0

// RUN: ctxsan diff --thread=1 --format=json plain threaded | FileCheck %s --check-prefix=THREAD
// RUN: not ctxsan diff --thread=2 plain threaded 2>&1 | grep 'It has no thread 2'
// THREAD: "totals": {"bytes": 80, "wasted": 80,
#include <pthread.h>

volatile long cell;

static void *fill(void *unused) {
#pragma nounroll
  for (int i = 0; i < 10; i++)
    cell = i;
  return unused;
}

int main(int argc, char **argv) {
  pthread_t thread;
  fill(argv);
  return argc > 1 && (pthread_create(&thread, NULL, fill, NULL) || pthread_join(thread, NULL));
}
