// libc starts a timer's threads behind our back. Their variables too begin with no history.
// RUN: %build_both -O2 %s && %run_both && %dead_stores --in expired | %check
// CHECK:      losses: none
// CHECK-NEXT: wasted=160 waste < expired | waste < expired
// CHECK-NEXT: end
#include "../harness/cell.h"

#include <semaphore.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

static sem_t done;

static void expired(union sigval unused) {
  waste(1);
  put();
  sem_post(&done);
}

int main(void) {
  timer_t timer;
  sem_init(&done, 0, 0);
  struct sigevent event = {.sigev_notify = SIGEV_THREAD, .sigev_notify_function = expired};
  assert(!timer_create(CLOCK_MONOTONIC, &event, &timer));
  for (int i = 0; i < 20; i++) {
    timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 1000000}, NULL);
    sem_wait(&done);
  }
}
