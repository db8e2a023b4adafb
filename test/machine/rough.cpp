// Threads that race, handlers that jump out of the models, forks beside running threads, virtual
// calls that throw: the program must not notice.
// RUN: %clangxx_ctx -fsanitize-ctx-analyses=cache,reuse,branch -O2 -pthread %s -o %t
// RUN: %run_with(cache=1K/2,4K/4,16K/8:cache_line=64:prefetch=1) %t
// RUN: %rows %t.prof branch --in dispatch | FileCheck %s --check-prefix=CALLS
// RUN: %rows %t.prof cache --by=function --in bump | FileCheck %s
// RUN: %run_with(analyses=cache:cache=1K/2,16K/8:cache_line=64) %t
// RUN: %rows %t.prof cache --by=function --in bump | FileCheck %s
#include <csetjmp>
#include <csignal>
#include <pthread.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 4,
       STEPS = 20000,
       WORDS = 1 << 14,
       JUMPS = 50 };

alignas(64) volatile long counters[8];
volatile long table[WORDS];

// However the threads interleave, none touches another's counter.
// CHECK:     losses
// CHECK-NOT: true_sharing
// CHECK:     writes=80000
// CHECK-NOT: true_sharing
__attribute__((noinline)) void bump(long thread) { counters[thread] = 1; }

__attribute__((noinline)) void scatter(unsigned long step) { table[step * 2654435761u % WORDS] = 1; }

static void *work(void *thread) {
  for (long step = 0; step < STEPS; step++) {
    bump((long)thread);
    scatter(step);
  }
  return nullptr;
}

struct Quiet {
  virtual void act() {}
};
struct Loud : Quiet {
  void act() override { throw 1; }
};

// CALLS-DAG: branches=30 {{.*}} | Quiet::act
// CALLS-DAG: branches=10 {{.*}} | Loud::act
__attribute__((noinline)) int dispatch(Quiet *volatile object) {
  try {
    object->act();
  } catch (int thrown) {
    return thrown;
  }
  return 0;
}

static sigjmp_buf out;

static void jump_out_of_scatter() {
  signal(SIGALRM, [](int) { siglongjmp(out, 1); });
  for (volatile int jumps = 0; jumps < JUMPS; jumps = jumps + 1) {
    if (sigsetjmp(out, 1))
      continue;
    itimerval soon = {{0, 0}, {0, 300}};
    setitimer(ITIMER_REAL, &soon, nullptr);
    for (unsigned long step = 0;; step++)
      scatter(step);
  }
}

int main() {
  pthread_t threads[THREADS];
  for (long i = 0; i < THREADS; i++)
    pthread_create(&threads[i], nullptr, work, (void *)i);
  if (!fork()) {
    for (long step = 0; step < STEPS; step++)
      scatter(step);
    raise(SIGKILL); // It leaves no profile.
  }
  int status = 0, thrown = 0;
  wait(&status);
  for (pthread_t thread : threads)
    pthread_join(thread, nullptr);
  Quiet quiet;
  Loud loud;
  for (int i = 0; i < 40; i++)
    thrown += dispatch(i % 4 ? &quiet : &loud);
  jump_out_of_scatter();
  return thrown != 10 || WTERMSIG(status) != SIGKILL;
}
