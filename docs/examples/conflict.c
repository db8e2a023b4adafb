/* Sums the columns of a table: conflict plain|padded [ROUNDS]. A column's 256 lines would fit in
 * L1, but plain rows lie 4096 bytes apart, so they all want one set. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 256, COLUMNS = 512, PADDING = 8 };

static _Alignas(64) long table[ROWS * (COLUMNS + PADDING)];

int main(int argc, char **argv) {
  long width = argc > 1 && !strcmp(argv[1], "padded") ? COLUMNS + PADDING : COLUMNS;
  long rounds = argc > 2 ? strtol(argv[2], NULL, 10) : 1000, most = 0;
  for (long row = 0; row < ROWS; row++)
    for (long column = 0; column < COLUMNS; column++)
      table[row * width + column] = row ^ column;
  for (long round = 0; round < rounds; round++)
    for (long column = 0; column < COLUMNS; column++) {
      long sum = round;
      for (long row = 0; row < ROWS; row++)
        sum += table[row * width + column];
      most = sum > most ? sum : most;
    }
  printf("%ld\n", most);
}
