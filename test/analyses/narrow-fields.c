// Small blocks with fields of several sizes share patterns of handles. Their counts are as exact as
// any, before their page is spread and after, and they take little memory.
// RUN: %clang_ctx -O1 -pthread %s -o %t && %run %t && %expect --labelled
// RUN: %run_with(vector_bytes=16) %t && %expect --labelled
#include "Inputs/access.h"

#include <pthread.h>

struct item {
  uint32_t count;
  uint16_t kind;
  uint8_t used, mark;
};

enum { ITEMS = 50,
       ROUNDS = 3000 };

NOINLINE void fill(struct item *item, int value) {
  STORE(uint32_t, &item->count, value); // @count
  STORE(uint16_t, &item->kind, value); // @kind
  STORE(uint8_t, &item->used, value); // @used
}

NOINLINE void words(void) {
#pragma nounroll
  for (int i = 0; i < ITEMS; i++) {
    struct item *item = OPAQUE((struct item *)malloc(sizeof *item));
    STORE(uint64_t, item, -1); // @clear
    fill(item, 1); // @first
    // dead-store: wasted=200 fill@count < words@first | words@clear
    // dead-store: wasted=100 fill@kind < words@first | words@clear
    // dead-store: wasted=50 fill@used < words@first | words@clear
    LOAD(uint16_t, &item->kind); // @short
    LOAD(uint8_t, &item->mark); // @byte
    STORE(uint64_t, item, 0); // @whole
    // dead-store: wasted=200 words@whole | fill@count < words@first
    // dead-store: wasted=50 words@whole | fill@used < words@first
    STORE(uint16_t, &item->kind, 1); // @back
    // dead-store: wasted=100 words@back | words@whole
    LOAD(uint32_t, &item->kind); // @half
    LOAD(uint8_t, &item->used); // @again
    // redundant-load: wasted=50 words@again | words@half
    free(item); // @free
    // dead-store: unread=200 words@free | words@whole
  }
}

// Each field is one thread's, so no count may be lost or misplaced.
void *keep_used(void *item) {
#pragma nounroll
  for (int i = 0; i < ROUNDS / 10; i++) {
    STORE(uint8_t, &((struct item *)item)->used, 1); // @one
    STORE(uint8_t, &((struct item *)item)->used, 2); // @two
  }
  return NULL;
}
// dead-store: wasted=300 keep_used@two | keep_used@one
// dead-store: wasted=299 keep_used@one | keep_used@two

NOINLINE void keep_mark(struct item *item) {
#pragma nounroll
  for (int i = 0; i < ROUNDS; i++) {
    STORE(uint8_t, &item->mark, 1); // @three
    STORE(uint8_t, &item->mark, 2); // @four
  }
}
// dead-store: wasted=3000 keep_mark@four | keep_mark@three
// dead-store: wasted=2999 keep_mark@three | keep_mark@four

int main(void) {
  words();
  struct item *item = malloc(sizeof *item);
  pthread_t thread;
  if (pthread_create(&thread, NULL, keep_used, item))
    return 1;
  keep_mark(item);
  return pthread_join(thread, NULL);
}
