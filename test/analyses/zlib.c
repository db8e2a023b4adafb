// zlib reads its input through a pointer in the struct that it is handed.
// REQUIRES: zlib
// RUN: %clang_ctx -O1 %s -lz -o %t && %run %t && %expect --labelled
#include "Inputs/access.h"
#include <zlib.h>

unsigned char input[4096], output[8192], unused[4096];

int main(void) {
  z_stream stream = {0};
  deflateInit(&stream, 1);
  for (int i = 0; i < 3; i++) {
    memset(input, i, sizeof input); // @input
    memset(unused, i, sizeof unused); // @unused
    stream.next_in = input, stream.avail_in = sizeof input; // @in
    stream.next_out = output, stream.avail_out = sizeof output; // @out
    deflate(&stream, Z_SYNC_FLUSH);
  }
  deflateEnd(&stream);
  // dead-store: wasted=8192 main@unused | main@unused
}
