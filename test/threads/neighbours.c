// Threads that use different bytes of one word do not race, so their counts are exact.
// RUN: %build_both -O2 %s && %run_both
// RUN: for analysis in dead-store silent-store redundant-load; do \
// RUN:   %rows %t.prof $analysis --labels %s --in work; done | %check
// RUN: %run_with(analyses=dead-store) ./watched && %dead_stores --in work | %check --check-prefix=ALONE
#include <pthread.h>
#include <string.h>

enum { TURNS = 300000 };
static volatile struct __attribute__((packed, aligned(8))) {
  char first, second, third;
  short misaligned;
  char bulk[3];
} word;

#define TURN(field) word.field = 1, word.field = 2, (void)word.field

static void *work(void *which) {
  static volatile size_t three = 3;
  size_t size = which == (void *)4 ? three : 0;
  for (int i = 0; i < TURNS; i++)
    switch ((long)which) {
    case 0:
      TURN(first);
      break;
    case 1:
      TURN(second);
      break;
    case 2:
      TURN(third);
      break;
    case 3:
      TURN(misaligned);
      break;
    default:
      memset((char *)word.bulk, 1, size);
      __asm__ volatile("" : "+r"(size));
      word.bulk[0] = 2, word.bulk[1] = 2, word.bulk[2] = 2;
      (void)word.bulk[0], (void)word.bulk[1], (void)word.bulk[2];
    }
  return NULL;
}

// In each turn all 8 bytes die once, none is silent, and each is loaded with its last value.
// CHECK:      losses: none
// CHECK-NEXT: wasted=2400000 work < main | work < main
// CHECK-NEXT: end
// CHECK:      losses: none
// CHECK-NEXT: end
// CHECK:      losses: none
// CHECK-NEXT: wasted=2399992 work < main | work < main
// CHECK-NEXT: end
// ALONE:      wasted=2400000 work < main | work < main
int main(void) {
  pthread_t threads[5];
  for (long i = 0; i < 5; i++)
    pthread_create(&threads[i], NULL, work, (void *)i);
  for (int i = 0; i < 5; i++)
    pthread_join(threads[i], NULL);
}
