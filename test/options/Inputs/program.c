#include <stdio.h>
#include <unistd.h>

static volatile long cell;

int main(void) {
  for (int i = 0; i < 1000; i++)
    cell = i;
  printf("ran %d\n", getpid());
  return chdir("/");
}
