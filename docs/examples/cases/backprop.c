/* Trains one layer of a neural network: backprop [EXAMPLES]. Most units are inactive, so their
 * deltas are zero and their weights are stored unchanged. -DFIXED skips those units. */
#include <stdio.h>
#include <stdlib.h>

enum { UNITS = 64, INPUTS = 256 };

__attribute__((noinline)) void adjust(double weights[][INPUTS], const double *delta,
                                      const double *input) {
  for (int unit = 0; unit < UNITS; unit++) {
    double change = 0.3 * delta[unit];
#ifdef FIXED
    if (change == 0)
      continue;
#endif
    for (int i = 0; i < INPUTS; i++)
      weights[unit][i] += change * input[i]; // The cause.
  }
}

int main(int argc, char **argv) {
  long examples = argc > 1 ? strtol(argv[1], NULL, 10) : 40000;
  static double weights[UNITS][INPUTS], delta[UNITS], input[INPUTS];
  for (long example = 0; example < examples; example++) {
    for (int i = 0; i < INPUTS; i++)
      input[i] = 1 + (double)((example + i) % 16);
    for (int unit = 0; unit < UNITS; unit++)
      delta[unit] = (example + unit) % 16 ? 0 : 0.001 * (unit + 1);
    adjust(weights, delta, input);
  }
  double total = 0;
  for (int unit = 0; unit < UNITS; unit++)
    for (int i = 0; i < INPUTS; i++)
      total += weights[unit][i];
  printf("%.6f\n", total);
}
