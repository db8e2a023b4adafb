/* Compares a block with each place in a picture, as a video encoder does: pointer [FRAMES]. Every
 * pixel comes through a function pointer, with the same picture and size. -DFIXED chooses the
 * function once for each block, so that it is inlined. */
#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 64, BLOCK = 8 };

struct picture {
  const unsigned char *pixels;
  int width, height;
};

static int clamp(int at, int size) { return at < 0 ? 0 : at < size ? at : size - 1; }

static int inside(const unsigned char *pixels, int width, int height, int x, int y) {
  (void)height;
  return pixels[y * width + x];
}

static int at_edge(const unsigned char *pixels, int width, int height, int x, int y) {
  return pixels[clamp(y, height) * width + clamp(x, width)];
}

int (*fetch)(const unsigned char *pixels, int width, int height, int x, int y);

__attribute__((noinline)) int difference(const struct picture *p, int left, int top) {
  fetch = left + BLOCK <= p->width && top + BLOCK <= p->height ? inside : at_edge;
  int sum = 0;
#ifdef FIXED
  if (fetch == inside)
    for (int y = 0; y < BLOCK; y++)
      for (int x = 0; x < BLOCK; x++)
        sum += abs(inside(p->pixels, p->width, p->height, left + x, top + y) - x * y);
  else
    for (int y = 0; y < BLOCK; y++)
      for (int x = 0; x < BLOCK; x++)
        sum += abs(at_edge(p->pixels, p->width, p->height, left + x, top + y) - x * y);
#else
  for (int y = 0; y < BLOCK; y++)
    for (int x = 0; x < BLOCK; x++)
      sum += abs(fetch(p->pixels, p->width, p->height, left + x, top + y) - x * y); // The cause.
#endif
  return sum;
}

int main(int argc, char **argv) {
  long frames = argc > 1 ? strtol(argv[1], NULL, 10) : 500, total = 0;
  static unsigned char pixels[SIZE * SIZE];
  struct picture picture = {pixels, SIZE, SIZE};
  for (long frame = 0; frame < frames; frame++) {
    for (int i = 0; i < SIZE * SIZE; i++)
      pixels[i] = (unsigned char)(i * i / 5 + frame);
    for (int i = 0; i < SIZE * SIZE; i++)
      total += difference(&picture, i % SIZE, i / SIZE);
  }
  printf("%ld\n", total);
}
