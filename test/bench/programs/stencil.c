// Jacobi sweeps over a grid, as OpenMP loops on two threads.
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 400,
       SWEEPS = 100 };

static double grids[2][SIDE][SIDE];

// ThreadSanitizer does not see inside libomp, and would spend its time on reports about it.
__attribute__((disable_sanitizer_instrumentation)) const char *__tsan_default_options(void) { return "ignore_noninstrumented_modules=1"; }

int main(void) {
  setenv("OMP_WAIT_POLICY", "passive", 1); // A thread that spins would count as a cost.
  for (int i = 0; i < SIDE; i++)
    grids[0][i][0] = grids[1][i][0] = i;
  for (int sweep = 0; sweep < SWEEPS; sweep++) {
    double (*from)[SIDE] = grids[sweep % 2], (*to)[SIDE] = grids[1 - sweep % 2];
#pragma omp parallel for num_threads(2)
    for (int i = 1; i < SIDE - 1; i++)
      for (int j = 1; j < SIDE - 1; j++)
        to[i][j] = (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1]) / 4;
  }
  printf("%f\n", grids[0][SIDE / 2][3]);
}
