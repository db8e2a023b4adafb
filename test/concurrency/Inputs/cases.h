/* A program of small cases, of which cases.py runs each in a process of its own. */
#ifndef CASES_H
#define CASES_H

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

static struct test_case {
  const char *name;
  void (*run)(void);
} cases[64], *cases_end = cases;

#define CASE(case_name)                                             \
  static void case_##case_name(void);                               \
  __attribute__((constructor)) static void list_##case_name(void) { \
    cases_end->name = #case_name;                                   \
    cases_end++->run = case_##case_name;                            \
  }                                                                 \
  static void case_##case_name(void)

#define KEPT __attribute__((noinline)) static
#define REQUIRE(condition) ((condition) ? (void)0 : abort())

/* Turns put threads in order in time. Being relaxed, they make no happens-before. */
static int turn;

static inline void await(int wanted) {
  while (__atomic_load_n(&turn, __ATOMIC_RELAXED) < wanted)
    sched_yield();
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

static inline void pass(void) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  __atomic_fetch_add(&turn, 1, __ATOMIC_RELAXED);
}

static void *run_step(void *step) {
  ((void (*)(void))step)();
  return NULL;
}

static inline pthread_t spawn(void (*step)(void)) {
  pthread_t thread;
  REQUIRE(!pthread_create(&thread, NULL, run_step, (void *)step));
  return thread;
}

static inline void join(pthread_t thread) { REQUIRE(!pthread_join(thread, NULL)); }

static void *run_then_pass(void *step) {
  run_step(step);
  pass();
  return NULL;
}

/* Runs one step in a new thread, and when that is over, the other in this one. */
static inline void one_then_other(void (*first)(void), void (*second)(void)) {
  int next = __atomic_load_n(&turn, __ATOMIC_RELAXED) + 1;
  pthread_t thread;
  REQUIRE(!pthread_create(&thread, NULL, run_then_pass, (void *)first));
  await(next);
  second();
  join(thread);
}

static inline void together(int count, void (*step)(void)) {
  pthread_t threads[64];
  for (int i = 0; i < count; i++)
    threads[i] = spawn(step);
  for (int i = 0; i < count; i++)
    join(threads[i]);
}

/* NOLINTNEXTLINE(misc-definitions-in-headers): each program includes this once. */
int main(int count, char **arguments) {
  for (const struct test_case *at = cases; count == 2 && at < cases_end; at++)
    if (!strcmp(at->name, arguments[1])) {
      at->run();
      return 0;
    }
  return 2;
}

#endif
