/* Scores sequences against a profile by dynamic programming: viterbi [ROWS]. Each cell holds the
 * best score so far. The rows might overlap, so every such store is kept. -DFIXED stores once,
 * and gives the one recurrence a loop of its own, so that the rest vectorises. */
#include <stdio.h>
#include <stdlib.h>

enum { STATES = 200 };

struct row {
  int *match, *insert, *skip;
};

static int max(int a, int b) { return a > b ? a : b; }

__attribute__((noinline)) void advance(struct row now, struct row last, const int *emit) {
#ifdef FIXED
  for (int k = 1; k < STATES; k++) {
    int best = max(max(last.match[k - 1], last.insert[k - 1] - 3), last.skip[k - 1] - 4);
    now.match[k] = max(best + emit[k], 0);
    now.insert[k] = max(last.match[k] - 8, last.insert[k] - 1);
  }
  for (int k = 1, skip = 0; k < STATES; k++)
    now.skip[k] = skip = max(skip - 2, now.match[k - 1] - 9);
#else
  for (int k = 1; k < STATES; k++) {
    now.match[k] = last.match[k - 1]; // The cause.
    now.match[k] = max(now.match[k], last.insert[k - 1] - 3);
    now.match[k] = max(now.match[k], last.skip[k - 1] - 4);
    now.match[k] = max(now.match[k] + emit[k], 0);
    now.skip[k] = now.skip[k - 1] - 2;
    now.skip[k] = max(now.skip[k], now.match[k - 1] - 9);
    now.insert[k] = last.match[k] - 8;
    now.insert[k] = max(now.insert[k], last.insert[k] - 1);
  }
#endif
}

int main(int argc, char **argv) {
  long count = argc > 1 ? strtol(argv[1], NULL, 10) : 500000, total = 0;
  static int cells[6][STATES], emit[4][STATES];
  struct row rows[] = {{cells[0], cells[1], cells[2]}, {cells[3], cells[4], cells[5]}};
  for (int letter = 0; letter < 4; letter++)
    for (int k = 0; k < STATES; k++)
      emit[letter][k] = (k * k / 7 + letter) % 4 ? -2 : 5;
  unsigned seed = 1;
  for (long i = 0; i < count; i++) {
    seed = seed * 1664525 + 1013904223;
    advance(rows[i % 2], rows[1 - i % 2], emit[seed >> 30]);
    total += rows[i % 2].match[STATES - 1];
  }
  printf("%ld\n", total);
}
