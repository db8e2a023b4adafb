// OpenMP's constructs order threads, and leaving one out is a race.
// RUN: for level in -O0 -O2; do %clang_ctx -fopenmp $level %s -o ours && \
// RUN:   env OMP_WAIT_POLICY=passive %cases ./ours || exit; done
// RUN: %cases ./ours --analysis sync --only phases
// REQUIRES: openmp
#include "Inputs/cases.h"

#include <omp.h>
#include <unistd.h>

enum { COUNT = 600 };
long cell, cells[COUNT];
static _Thread_local volatile long sink;
KEPT void store(void) { cell = 1; }   // @store
KEPT void load(void) { sink = cell; } // @load
KEPT void add(long *to, long value) { *to += value; }

CASE(loops) {
  for (int round = 0; round < 3; round++) {
#pragma omp parallel num_threads(3)
    {
#pragma omp for
      for (int i = 0; i < COUNT; i++)
        add(&cells[i], 1);
#pragma omp for schedule(dynamic)
      for (int i = 0; i < COUNT; i++)
        add(&cells[COUNT - 1 - i], cell);
#pragma omp single
      store();
      load();
    }
    store();
  }
}

// race(nowait): races=1 @load | @store
CASE(nowait) {
#pragma omp parallel num_threads(2)
  {
#pragma omp for nowait schedule(static)
    for (int i = 0; i < 2; i++)
      if (!i)
        store(), pass();
    if (omp_get_thread_num())
      await(1), load();
  }
}

CASE(exclusion) {
  omp_lock_t lock;
  omp_init_lock(&lock);
#pragma omp parallel for ordered schedule(static, 1) num_threads(3)
  for (int i = 0; i < COUNT; i++) {
#pragma omp critical
    add(&cells[0], 1);
    omp_set_lock(&lock);
    add(&cells[1], 1);
    omp_unset_lock(&lock);
#pragma omp atomic
    cells[2]++;
#pragma omp ordered
    add(&cells[3], 1);
  }
#pragma omp parallel for ordered(1) schedule(static, 1) num_threads(3)
  for (int i = 1; i < 50; i++) {
#pragma omp ordered depend(sink : i - 1)
    add(&cells[i], cells[i - 1]);
#pragma omp ordered depend(source)
  }
}

// race(two_criticals): races=1 @load | @store
CASE(two_criticals) {
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num()) {
#pragma omp critical(one)
    store();
    pass();
  } else {
    await(1);
#pragma omp critical(other)
    load();
  }
}

#pragma omp declare reduction(plus:long : add(&omp_out, omp_in)) initializer(omp_priv = 0)

// A small team reduces with atomics or a lock, and a large one in a tree.
CASE(reductions) {
  for (int threads = 2; threads <= 10; threads += 4) {
    long sum = 0, custom = 0, last = 0;
#pragma omp parallel num_threads(threads) reduction(plus : custom)
    {
#pragma omp for reduction(+ : sum) lastprivate(last)
      for (int i = 0; i < COUNT; i++)
        sum += last = i;
      long chosen;
#pragma omp single copyprivate(chosen)
      chosen = sum + last;
      custom += chosen;
    }
    REQUIRE(custom == threads * (COUNT * (COUNT - 1L) / 2 + COUNT - 1));
  }
}

static long fibonacci(int n) {
  long a, b;
  if (n < 2)
    return n;
#pragma omp task shared(a)
  a = fibonacci(n - 1);
#pragma omp task shared(b)
  b = fibonacci(n - 2);
#pragma omp taskwait
  return a + b;
}

CASE(tasks) {
#pragma omp parallel num_threads(3)
  {
#pragma omp single
    {
      REQUIRE(fibonacci(15) == 610);
      long sum = 0;
#pragma omp taskloop reduction(+ : sum) grainsize(4)
      for (int i = 0; i < COUNT; i++)
        sum += ++cells[i];
      REQUIRE(sum == COUNT);
      for (int i = 0; i < COUNT; i++) {
#pragma omp task depend(inout : cell)
        store();
#pragma omp task depend(in : cell)
        load(), add(&cells[i], 1);
      }
#pragma omp taskwait depend(inout : cell)
      store();
    }
    sink = cells[7];
  }
}

// A task may go on in another thread. These stay apart from tied tasks that wait, since libomp can
// deadlock on that mixture.
CASE(untied_tasks) {
#pragma omp parallel num_threads(3)
#pragma omp single
  {
    for (int i = 0; i < 100; i++) {
#pragma omp task untied
      {
        add(&cells[i], 1);
#pragma omp taskyield
        add(&cells[i], 1);
      }
    }
#pragma omp taskwait
    for (int i = 0; i < 100; i++)
      REQUIRE(cells[i] == 2);
  }
}

// OpenMP need not give a task to the other thread, so a round in which it does not is made again.
// race(sibling_tasks): races=1 @load | @store
CASE(sibling_tasks) {
  for (int round = 0, has_loaded = 0; !has_loaded; round++) {
    REQUIRE(round < 1000);
    turn = 0;
#pragma omp parallel num_threads(2)
    if (!omp_get_thread_num()) {
#pragma omp task depend(in : cell)
      if (omp_get_thread_num())
        store(), pass();
      for (int i = 0; i < 100 && !has_loaded; i++) {
        usleep(100);
        has_loaded = __atomic_load_n(&turn, __ATOMIC_RELAXED);
      }
#pragma omp task depend(in : cell) if (0)
      if (has_loaded)
        load();
    }
  }
}

/* Runs the step in a team whose other thread is too busy to take any task. */
static void on_one_thread(void (*step)(void)) {
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num()) {
    await(1);
  } else {
#pragma omp taskgroup
    step();
    pass();
  }
}

static void make_siblings(void) {
#pragma omp task
  store();
#pragma omp task
  store();
}
// race(siblings_on_one_thread): races=1 @store | @store
CASE(siblings_on_one_thread) { on_one_thread(make_siblings); }

static void make_cousins(void) {
  for (int i = 0; i < 2; i++) {
#pragma omp task
    {
#pragma omp task depend(inout : cell)
      store();
    }
  }
}
// race(cousins): races=1 @store | @store
CASE(cousins) { on_one_thread(make_cousins); }

// One wait for dependences runs a task that has another.
static void nest_waits(void) {
#pragma omp task depend(out : cell)
  {
#pragma omp task depend(out : cell)
    store();
#pragma omp taskwait depend(in : cell)
  }
#pragma omp taskwait depend(in : cell)
  load();
}
CASE(nested_waits) { on_one_thread(nest_waits); }

// So does a worker that has come to the end of its region.
CASE(wait_at_the_end) {
#pragma omp parallel num_threads(2)
  if (!omp_get_thread_num()) {
#pragma omp task
    nest_waits(), pass();
    await(1);
  }
}

// Tasks may share what belongs to the thread that runs them.
static _Thread_local long *own_cell;
static pthread_key_t key;
static void use_what_is_the_threads(void) {
  own_cell = &cells[2];
  REQUIRE(!pthread_key_create(&key, NULL) && !pthread_setspecific(key, &cells[3]));
  long sum = 0;
#pragma omp taskgroup task_reduction(+ : sum)
  for (int i = 0; i < 20; i++) {
#pragma omp task
    add(&cells[omp_get_thread_num()], 1);
#pragma omp task
    add(own_cell, 1);
#pragma omp task
    add(pthread_getspecific(key), 1);
#pragma omp task in_reduction(+ : sum)
    add(&sum, 1);
#pragma omp task
    {
      long local = 0;
      add(&local, 1);
      long *block = calloc(1, sizeof *block);
      add(block, local);
      free(block);
    }
    add(own_cell, 1);
  }
  REQUIRE(sum == 20);
}
CASE(data_of_the_thread) { on_one_thread(use_what_is_the_threads); }

// A taskloop's pattern leaves its memory to later tasks.
static void make_loops(void) {
  for (int round = 0; round < 20; round++) {
#pragma omp task
    {
#pragma omp taskloop num_tasks(3)
      for (int i = 0; i < 6; i++)
        add(&cells[6 * round + i], round);
    }
  }
}
CASE(loops_in_tasks) { on_one_thread(make_loops); }

CASE(nested) {
  omp_set_max_active_levels(2);
#pragma omp parallel for num_threads(2)
  for (int i = 0; i < 4; i++) {
#pragma omp parallel for num_threads(2)
    for (int j = 0; j < 8; j++)
      add(&cells[8 * i + j], 1);
    add(&cells[8 * i + 7], 1);
  }
}

// sync(phases): wasted=2 @needless
// sync(phases): operations=4 in all
CASE(phases) {
#pragma omp parallel num_threads(2)
  {
    int own = omp_get_thread_num();
    add(&cells[own], 1);
#pragma omp barrier // @needed
    add(&cells[2 + own], cells[1 - own]);
#pragma omp barrier // @needless
    add(&cells[2 + own], 1);
  }
  sink = cells[2] + cells[3];
}
