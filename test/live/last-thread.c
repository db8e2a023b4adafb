// After pthread_exit in main, exit runs in the last of the program's threads, never in the
// channel's, which has none of its files.
// RUN: %clang_ctx -O1 -pthread %s -o dynamic && %clang_ctx -O1 -static %s -o static
// RUN: for program in dynamic static; do %run_with(control=1) ./$program | %check || exit; done
// CHECK:      child: exit ran in the thread that forked
// CHECK-NEXT: parent: exit ran in a worker
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WORKERS = 8 };

static const char *process = "parent";
static _Thread_local const char *role = "a thread of the runtime";
static pthread_t first;
static pthread_barrier_t together;

static void tell(void) { printf("%s: exit ran in %s\n", process, role); }

static void *work(void *unused) {
  role = "a worker";
  pthread_barrier_wait(&together);
  return unused;
}

static void *outlive_main(void *unused) {
  pthread_join(first, NULL);
  if (!fork()) {
    process = "child";
    role = "the thread that forked";
    return unused;
  }
  wait(NULL);
  pthread_t thread;
  pthread_attr_t impossible;
  pthread_attr_init(&impossible);
  pthread_attr_setstacksize(&impossible, (size_t)1 << 60);
  if (!pthread_create(&thread, &impossible, work, NULL))
    abort();
  pthread_barrier_init(&together, NULL, WORKERS);
  for (int i = 1; i < WORKERS; i++)
    pthread_create(&thread, NULL, work, NULL);
  return work(unused);
}

int main(void) {
  atexit(tell);
  first = pthread_self();
  pthread_t thread;
  pthread_create(&thread, NULL, outlive_main, NULL);
  pthread_exit(NULL);
}
