// Seeded schedules of accesses and locks: race finds a race in just those where a search of all
// pairs does. The schedule and the search have no hooks.
// RUN: %clang_ctx -O1 %s -o ours
// RUN: for seed in 1 2 3; do %run_with(analyses=race) ./ours $seed | sort > expected && \
// RUN:   %rows %t.prof race | grep -o 'trial_[0-9]*' | sort -u | diff expected - || exit; done
#include <linux/futex.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define UNSEEN __attribute__((disable_sanitizer_instrumentation, noinline)) static

enum { THREADS = 7,
       TRIALS = 40,
       STEPS = 24,
       LOCKS = 2,
       BYTES = 24 };

static struct step {
  int thread, lock; /* -1 for no lock. */
  int offset, size;
  bool stores;
  int clock[THREADS];
} steps[STEPS];

static pthread_mutex_t locks[LOCKS];
static _Alignas(8) char memory[TRIALS][BYTES];
static int turn;

__attribute__((always_inline)) static inline void touch(char *at, int size, bool stores) {
  static _Thread_local char own[BYTES];
  memcpy(stores ? at : own, stores ? own : at, size);
}

#define TEN(X, tens) X(tens##0) X(tens##1) X(tens##2) X(tens##3) X(tens##4) X(tens##5) X(tens##6) X(tens##7) X(tens##8) X(tens##9)
#define EACH_TRIAL(X) TEN(X, ) TEN(X, 1) TEN(X, 2) TEN(X, 3)
#define DEFINE(n) \
  static void trial_##n(int offset, int size, bool stores) { touch(memory[n] + offset, size, stores); }
#define LIST(n) trial_##n,
EACH_TRIAL(DEFINE)
static void (*const volatile trials[])(int, int, bool) = {EACH_TRIAL(LIST)};

static int trial;

UNSEEN void *follow(void *own) {
  for (int i = 0; i < STEPS; i++) {
    const struct step *step = &steps[i];
    if (step->thread != (long)own)
      continue;
    for (int now; (now = __atomic_load_n(&turn, __ATOMIC_ACQUIRE)) != i;)
      syscall(SYS_futex, &turn, FUTEX_WAIT_PRIVATE, now, NULL);
    if (step->lock >= 0)
      pthread_mutex_lock(&locks[step->lock]);
    trials[trial](step->offset, step->size, step->stores);
    if (step->lock >= 0)
      pthread_mutex_unlock(&locks[step->lock]);
    __atomic_store_n(&turn, i + 1, __ATOMIC_RELEASE);
    syscall(SYS_futex, &turn, FUTEX_WAKE_PRIVATE, THREADS);
  }
  return NULL;
}

/* Most steps take the first lock, so that a race hangs on one or two pairs. */
UNSEEN void make_steps(void) {
  int clocks[THREADS][THREADS] = {0}, released[LOCKS][THREADS] = {0};
  for (struct step *step = steps; step < steps + STEPS; step++) {
    step->thread = (int)(random() % THREADS);
    step->lock = random() % 8 ? 0 : random() % 2 ? 1
                                                 : -1;
    step->size = 1 + (int)(random() % (random() % 4 ? 3 : 12));
    step->offset = (int)(random() % (BYTES - step->size + 1));
    step->stores = random() % 4 == 0;
    int *clock = clocks[step->thread];
    clock[step->thread]++;
    for (int i = 0; step->lock >= 0 && i < THREADS; i++) {
      int *known = &released[step->lock][i];
      clock[i] = *known = clock[i] > *known ? clock[i] : *known;
    }
    memcpy(step->clock, clock, sizeof step->clock);
  }
}

UNSEEN bool has_race(void) {
  for (const struct step *b = steps; b < steps + STEPS; b++)
    for (const struct step *a = steps; a < b; a++)
      if ((a->stores || b->stores) && a->offset < b->offset + b->size &&
          b->offset < a->offset + a->size && a->clock[a->thread] > b->clock[a->thread])
        return true;
  return false;
}

__attribute__((disable_sanitizer_instrumentation)) int main(int count, char **arguments) {
  int racy = 0;
  srandom(strtol(arguments[count - 1], NULL, 10));
  for (trial = 0; trial < TRIALS; trial++) {
    pthread_t threads[THREADS];
    make_steps();
    turn = 0;
    for (long i = 0; i < THREADS; i++)
      pthread_create(&threads[i], NULL, follow, (void *)i);
    for (int i = 0; i < THREADS; i++)
      pthread_join(threads[i], NULL);
    if (has_race())
      racy += printf("trial_%d\n", trial) > 0;
  }
  return racy < 5 || racy > TRIALS - 5;
}
