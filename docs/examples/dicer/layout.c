/* A loop that wants one field of each large record.
 * With -DHEALTHY, that field has an array of its own. */
#include <stdio.h>

#ifndef ROUNDS
#define ROUNDS 50
#endif
enum { COUNT = 2048 };

struct account {
  char name[80];
  long balance;
  char address[104];
} accounts[COUNT];

#ifdef HEALTHY
long balances[COUNT];
#define BALANCE(i) balances[i]
#else
#define BALANCE(i) accounts[i].balance
#endif

__attribute__((noinline)) static long total(void) {
  long sum = 0;
  for (int i = 0; i < COUNT; i++)
    sum += BALANCE(i);
  return sum;
}

int main(void) {
  long sum = 0;
  for (int round = 0; round < ROUNDS; round++) {
    BALANCE(round % COUNT) += round;
    sum += total();
  }
  printf("%ld\n", sum);
}
