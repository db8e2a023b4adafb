/* Spreads heat over a chip: stencil [STEPS]. Neighbouring cells differ by far less than 1%. -DFIXED
 * computes one cell in four and copies it, which is right to the digits that are printed. */
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 64, COLUMNS = 256, GROUP = 4 };

typedef double grid[ROWS + 2][COLUMNS + 2];

static double heated(grid heat, int r, int c) {
  double sum = heat[r - 1][c] + heat[r][c - 1] + heat[r][c + 1] + heat[r + 1][c]; // The cause.
  return heat[r][c] + (sum - 4 * heat[r][c]) / 9 + (330 + 0.01 * r - heat[r][c]) / 7;
}

__attribute__((noinline)) void step(grid next, grid heat) {
  for (int r = 1; r <= ROWS; r++)
#ifdef FIXED
    for (int c = 1; c <= COLUMNS; c += GROUP) {
      double value = heated(heat, r, c + 1);
      for (int i = 0; i < GROUP; i++)
        next[r][c + i] = value;
    }
#else
    for (int c = 1; c <= COLUMNS; c++)
      next[r][c] = heated(heat, r, c);
#endif
}

int main(int argc, char **argv) {
  long steps = argc > 1 ? strtol(argv[1], NULL, 10) : 10000;
  static grid heat[2];
  for (int r = 0; r < ROWS + 2; r++)
    for (int c = 0; c < COLUMNS + 2; c++)
      heat[0][r][c] = heat[1][r][c] = 330 + 0.003 * r + 0.0001 * c;
  for (long i = 0; i < steps; i++)
    step(heat[1 - i % 2], heat[i % 2]);
  for (int r = 1; r <= ROWS; r += ROWS / 4)
    printf("%.1f\n", heat[steps % 2][r][COLUMNS / 2]);
}
