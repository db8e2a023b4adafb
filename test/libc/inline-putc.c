// However a stream is flushed, no byte that passes through its buffer is dead or unread.
// RUN: %clang_ctx -O2 %s -o %t && %run %t > /dev/null
// RUN: %rows %t.prof dead-store | FileCheck %s
// CHECK: total bytes={{[1-9][0-9]+}} wasted=0 unread=0
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>

static void exercise(FILE *stream) {
  for (int round = 0; round < 200; round++) {
    for (int i = 0; i < 997; i++)
      putc_unlocked('a' + i % 26, stream);
    if (round % 50 == 0)
      fflush(round % 100 ? stream : NULL);
    else if (round % 3 == 0)
      fprintf(stream, "%*d", 900, round);
    else if (round % 3 == 1)
      fputs("some text", stream);
  }
  fclose(stream);
}

int main(void) {
  static char large[1 << 16];
  FILE *stream = fopen("/dev/null", "w");
  setvbuf(stream, large, _IOFBF, sizeof large);
  exercise(stream);

  char *text;
  size_t size;
  exercise(open_memstream(&text, &size));
  exercise(stdout);
}
