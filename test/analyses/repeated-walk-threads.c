// Each thread's walks count, also once it has ended, and a walk repeats another thread's.
// RUN: %clang_ctx -O2 -pthread %s -o %t && %run %t && %expect --labelled --metrics=wasted,walks
// RUN: %run_with(start=0) %t && ctxsan report --format=json %t.prof | not grep '"repeated-walk"'
#include "Inputs/access.h"

#include <pthread.h>

enum { THREADS = 4,
       WALKS = 100,
       LENGTH = 500 };

struct node {
  struct node *next;
} nodes[LENGTH];
volatile long kept;

NOINLINE long length_of(const struct node *node) {
  long length = 0;
  for (; node; node = node->next) // @walk
    length++;
  return length;
}

static void *work(void *list) {
  for (int i = 0; i < WALKS; i++)
    FENCED(kept = length_of(OPAQUE((struct node *)list)));
  return NULL;
}

int main(void) {
  for (int i = 1; i < LENGTH; i++)
    nodes[i - 1].next = &nodes[i];
  for (int i = 0; i < OPAQUE(THREADS); i++) {
    pthread_t thread;
    pthread_create(&thread, NULL, work, nodes);
    pthread_join(thread, NULL);
  }
}
// repeated-walk: wasted=199500 walks=400 length_of@walk | length_of@walk
// repeated-walk: total steps=200000
