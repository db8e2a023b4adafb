/* Jacobi relaxation of a grid: relax columns|rows|fused [SIZE]. Each does the same arithmetic. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SWEEPS = 8 };

static long n;
static double *grids[2];

static void relax(long sweep, long i, long j) {
  const double *at = &grids[sweep % 2][i * n + j];
  grids[(sweep + 1) % 2][i * n + j] = (at[-n] + at[-1] + at[1] + at[n]) / 4;
}

static void columns(void) {
  for (long sweep = 0; sweep < SWEEPS; sweep++)
    for (long j = 1; j < n - 1; j++)
      for (long i = 1; i < n - 1; i++)
        relax(sweep, i, j);
}

static void rows(void) {
  for (long sweep = 0; sweep < SWEEPS; sweep++)
    for (long i = 1; i < n - 1; i++)
      for (long j = 1; j < n - 1; j++)
        relax(sweep, i, j);
}

/* Each sweep follows one row behind the one before it, while those rows are still in the cache. */
static void fused(void) {
  for (long front = 1; front < n - 1 + SWEEPS; front++)
    for (long sweep = 0, i = front; sweep < SWEEPS && i > 0; sweep++, i--)
      for (long j = 1; i < n - 1 && j < n - 1; j++)
        relax(sweep, i, j);
}

int main(int argc, char **argv) {
  const char *order = argc > 1 ? argv[1] : "columns";
  n = argc > 2 ? strtol(argv[2], NULL, 10) : 2500;
  grids[0] = calloc(n * n, sizeof(double));
  grids[1] = calloc(n * n, sizeof(double));
  for (long i = 0; i < n * n; i++)
    grids[0][i] = grids[1][i] = (double)(i % 11);
  if (!strcmp(order, "columns"))
    columns();
  else if (!strcmp(order, "rows"))
    rows();
  else
    fused();
  printf("%.6f\n", grids[0][n / 2 * n + n / 2]);
}
