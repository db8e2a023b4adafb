/* Walks a ring in memory of its own, and keeps a pointer alive as a collector would. */
#include <stdio.h>
#include <unistd.h>

struct node {
  struct node *next;
  long weight;
};

int main(void) {
  enum { NODES = 50000 };
  struct node *nodes = sbrk(NODES * sizeof *nodes), *at = nodes;
  for (int i = 0; i < NODES; i++)
    nodes[i] = (struct node){&nodes[(i + 1) % NODES], i};
  long sum = 0;
  for (int i = 0; i < 10000000; i++) {
    for (int step = 0; step < 16; step++, at = at->next)
      sum += at->weight;
    __asm__ volatile("" : : "r"(at) : "memory");
  }
  printf("%ld\n", sum);
}
