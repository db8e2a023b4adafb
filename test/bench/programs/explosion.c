// explosion SHAPE: more calling contexts than any profile could hold. It writes the seconds that
// main took to stderr, so that the rest of the run is known to be the exit.
//   narrow  visits each of 4^12 paths once, through functions that do next to nothing
//   wide    goes down 25,000 random paths, through functions with many accesses to one table
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { CELLS = 1 << 16,
       DESCENTS = 25000 };

static volatile long cells[CELLS];
static uint64_t state = 1;

typedef void step(uint64_t path);
static step *const narrow_0[4], *const wide_0[4];

__attribute__((always_inline)) static inline void visit_all(step *const below[4]) {
  if (!below[0]) {
    cells[0] = 1;
    return;
  }
  below[0](0);
  below[1](0);
  below[2](0);
  below[3](0);
}

__attribute__((always_inline)) static inline void visit_one(step *const below[4], uint64_t path) {
  volatile long *near = &cells[((path ^ state) >> 20) % (CELLS - 16)];
  near[0] = near[8];
  near[1] = near[9];
  near[2] = near[10];
  near[3] = near[11];
  near[4] = near[12];
  near[5] = near[13];
  if (below[0])
    below[path >> 62](path << 2);
}

#define STEPS(name, below)                                             \
  __attribute__((noinline)) static void narrow_##name(uint64_t path) { \
    (void)path, visit_all(narrow_##below);                             \
  }                                                                    \
  __attribute__((noinline)) static void wide_##name(uint64_t path) { visit_one(wide_##below, path); }
#define LEVEL(n, below)                                                                           \
  STEPS(n##a, below)                                                                              \
  STEPS(n##b, below)                                                                              \
  STEPS(n##c, below)                                                                              \
  STEPS(n##d, below)                                                                              \
  static step *const narrow_##n[] = {narrow_##n##a, narrow_##n##b, narrow_##n##c, narrow_##n##d}; \
  static step *const wide_##n[] = {wide_##n##a, wide_##n##b, wide_##n##c, wide_##n##d};
LEVEL(1, 0)
LEVEL(2, 1)
LEVEL(3, 2)
LEVEL(4, 3)
LEVEL(5, 4)
LEVEL(6, 5)
LEVEL(7, 6)
LEVEL(8, 7)
LEVEL(9, 8)
LEVEL(10, 9)
LEVEL(11, 10)
LEVEL(12, 11)

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

int main(int argc, char **argv) {
  double start = now();
  if (argc > 1 && strcmp(argv[1], "wide") == 0)
    for (int i = 0; i < DESCENTS; i++)
      visit_one(wide_12, state = state * 6364136223846793005U + 1442695040888963407U);
  else
    visit_all(narrow_12);
  printf("%ld\n", cells[0]);
  fprintf(stderr, "%f\n", now() - start);
}
