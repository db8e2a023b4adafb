/* Short calls into a library that was not instrumented, each after a store to what it is handed. */
#include <stdio.h>
#include <zlib.h>

int main(void) {
  unsigned long sum = 0;
  for (long i = 0; i < 10000000; i++) {
    long record[8] = {i};
    sum = crc32(sum, (const unsigned char *)record, sizeof record);
  }
  printf("%lu\n", sum);
}
