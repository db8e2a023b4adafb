// What a sampled run must still get right: totals on threads and on short runs, pairs that lie far
// apart, and blocks that outlive any burst.
// RUN: %clang_ctx -O2 %s -o %t
// DEFINE: %{near} = %python -c 'import json, sys; \
// DEFINE:   found = json.load(sys.stdin)["analyses"]["dead-store"]["totals"][sys.argv[1]]; \
// DEFINE:   print(found); sys.exit(not eval(sys.argv[2]) <= found <= eval(sys.argv[3]))'
// DEFINE: %{json} = ctxsan report --format=json %t.prof

// RUN: %run_with(sample=100) %t threads && %{json} | %{near} bytes 0.85*640e6 1.15*640e6

// The run has only a few bursts. The report says that such a total may be far off.
// RUN: %run_with(sample=10) %t short && %{json} | %{near} bytes 0.85*1.6e6 1.15*1.6e6
// RUN: ctxsan report %t.prof | tr -s '\n ' ' ' | FileCheck %s --check-prefix=SHORT
// SHORT: The totals of bytes may be off by {{([5-9]|[1-9][0-9])[0-9]}}%.

// Each store is killed 1/1000 of the run later, which is many short bursts' length.
// RUN: %run_with(sample=100) %t far && %{json} >far && %{near} bytes 0.95*800e6 1.05*800e6 <far
// RUN: %{near} wasted 0.25*800e6 800e6 <far
// RUN: ctxsan report %t.prof | tr -s '\n ' ' ' | FileCheck %s --check-prefix=FAR
// FAR: The totals of bytes may be off by {{[12]?[0-9]}}%. Waste may be higher
// FAR-SAME: missed beyond 1/{{[1-3][0-9][0-9]}} of the run

// All the stores are in a fiftieth of the work, so only a few of the many bursts meet them.
// RUN: %run_with(sample=100) %t phases
// RUN: ctxsan report %t.prof | tr -s '\n ' ' ' | FileCheck %s --check-prefix=PHASES
// PHASES: The totals of bytes may be off by {{([3-9]|[1-9][0-9])[0-9]}}%.

// No burst holds a pair here, but 95% of the stores are dead, and the report's range allows for it.
// RUN: %run_with(sample=100) %t apart && %{json} | %{near} wasted 0 0
// RUN: ctxsan report %t.prof | tr -s '\n ' ' ' | FileCheck %s --check-prefix=APART
// APART: The true shares are: dead-store 0% to 100%,

// The control: with pairs close together, the range is no wider than chance makes it.
// RUN: %run_with(sample=10) %t near && ctxsan report %t.prof | tr -s '\n ' ' ' \
// RUN:   | FileCheck %s --check-prefix=NEAR
// NEAR: The true shares are: dead-store {{4[0-9]}}% to {{(5[1-9]|60)}}%,

// Long copies count exactly, be they too few for any burst to meet, or nearly all of the run.
// RUN: %run_with(sample=100) %t copies 3 && %{json} | %{near} bytes 3*800e3 3*800e3
// RUN: %run_with(sample=100) %t copies 5000 && %{json} >copies && %{near} bytes 4e9-1 4e9+1 <copies
// RUN: %{near} wasted 0.5*4e9 4e9 <copies

// RUN: %run_with(sample=100) %t blocks && %rows %t.prof allocation | FileCheck %s --check-prefix=BLOCKS
// BLOCKS: total blocks=50 bytes=50000 wasted=49

// Another thread reads each store, whether or not a burst begins or ends meanwhile.
// RUN: %run_with(sample=2) %t turns && %{json} | %{near} wasted 0 0
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>

enum { LENGTH = 100000,
       WIDE = 2000000 };
static volatile long frame[LENGTH], cells[2][64];
static void *volatile block;

__attribute__((noinline)) static void sweep(volatile long *cells, long length, long rounds) {
  for (long round = 0; round < rounds; round++)
    for (long i = 0; i < length; i++)
      cells[i] = round;
}

__attribute__((noinline)) static void fill(int rounds) {
  for (int round = 0; round < rounds; round++) {
    memset((void *)frame, round, sizeof frame);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
  }
}

static void *sweep_own(void *own) {
  sweep(own, 8, 5000000);
  return NULL;
}

enum { TURNS = 2000,
       SHARED = 300 };
static sem_t filled, emptied;

static void *read_each(void *unused) {
  for (int turn = 0; turn < TURNS; turn++) {
    sem_wait(&filled);
    for (int i = 0; i < SHARED; i++)
      (void)frame[i];
    sem_post(&emptied);
  }
  return unused;
}

int main(int argc, char **argv) {
  pthread_t other;
  if (argc < 2)
    return 2;
  if (strcmp(argv[1], "threads") == 0) {
    pthread_create(&other, NULL, sweep_own, (void *)cells[1]);
    sweep_own((void *)cells[0]);
    pthread_join(other, NULL);
  } else if (strcmp(argv[1], "short") == 0) {
    sweep(frame, 100, 2000);
  } else if (strcmp(argv[1], "far") == 0) {
    sweep(frame, LENGTH, 1000);
  } else if (strcmp(argv[1], "phases") == 0) {
    for (int i = 0; i < 200; i++) {
      sweep(frame, 10000, 1);
      for (int step = 0; step < 500000; step++)
        __asm__ volatile("" : "+r"(argc));
    }
  } else if (strcmp(argv[1], "apart") == 0) {
    sweep(calloc(WIDE, sizeof(long)), WIDE, 20);
  } else if (strcmp(argv[1], "near") == 0) {
    for (int i = 0; i < 1000000; i++) {
      sweep(frame, 8, 2);
      for (int cell = 0; cell < 8; cell++)
        (void)frame[cell];
    }
  } else if (strcmp(argv[1], "copies") == 0) {
    fill(argc > 2 ? (int)strtol(argv[2], NULL, 10) : 0);
  } else if (strcmp(argv[1], "blocks") == 0) {
    for (int i = 0; i < 50; i++) {
      block = malloc(1000);
      sweep(frame, LENGTH, 1);
      free(block);
    }
  } else {
    sem_init(&filled, 0, 0);
    sem_init(&emptied, 0, 0);
    pthread_create(&other, NULL, read_each, NULL);
    for (int turn = 0; turn < TURNS; turn++) {
      sweep(frame, SHARED, 1);
      sem_post(&filled);
      sem_wait(&emptied);
    }
    pthread_join(other, NULL);
  }
}
