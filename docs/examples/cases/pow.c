/* Dims the light that passes through layers of glass: pow [LAYERS]. pow may set errno, so the
 * compiler calls it for every ray, with the same arguments. -DFIXED calls it once for each layer.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { RAYS = 1000 };

__attribute__((noinline)) void dim(double *light, double clarity, double depth) {
#ifdef FIXED
  double passed = pow(clarity, depth);
  for (int ray = 0; ray < RAYS; ray++)
    light[ray] = light[ray] * passed + ray;
#else
  for (int ray = 0; ray < RAYS; ray++)
    light[ray] = light[ray] * pow(clarity, depth) + ray; // The cause.
#endif
}

int main(int argc, char **argv) {
  long layers = argc > 1 ? strtol(argv[1], NULL, 10) : 20000;
  static double light[RAYS];
  for (long layer = 0; layer < layers; layer++)
    dim(light, 0.5 + 0.01 * (double)(layer % 41), 1.25 + (double)(layer % 3));
  double total = 0;
  for (int ray = 0; ray < RAYS; ray++)
    total += light[ray];
  printf("%.6f\n", total);
}
