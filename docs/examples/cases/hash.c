/* Counts the visits to blocks of a file, by their offsets: hash [VISITS]. The offsets share their
 * low bits, so a few buckets hold every entry. -DFIXED hashes all the bits. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { BITS = 12, BLOCKS = 2048, BLOCK_SIZE = 128 };

static struct entry {
  uint32_t offset, visits;
  struct entry *next;
} entries[BLOCKS], *buckets[1 << BITS];
static int used;

static uint32_t hash(uint32_t offset) {
#ifdef FIXED
  return offset * 2654435761u >> (32 - BITS);
#else
  return offset % (1 << BITS);
#endif
}

static struct entry *find(uint32_t offset) {
  struct entry **bucket = &buckets[hash(offset)];
  for (struct entry *e = *bucket; e; e = e->next) // The cause.
    if (e->offset == offset)
      return e;
  entries[used] = (struct entry){.offset = offset, .next = *bucket};
  return *bucket = &entries[used++];
}

int main(int argc, char **argv) {
  long visits = argc > 1 ? strtol(argv[1], NULL, 10) : 3000000, total = 0;
  uint32_t seed = 1;
  for (long i = 0; i < visits; i++) {
    seed = seed * 1664525 + 1013904223;
    total += ++find((seed >> 16) % BLOCKS * BLOCK_SIZE)->visits;
  }
  printf("%d blocks, %ld\n", used, total);
}
