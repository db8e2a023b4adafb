// A handler appears under the code that it interrupted, and leaves that code's path as it was.
// RUN: for flags in -O0 -O2 '-O2 -static'; do \
// RUN:   %build_both $flags %s && %run_both && %dead_stores --in handler | %check && \
// RUN:   %dead_stores --in put | %check --check-prefix=AROUND || exit; done
#include "../harness/cell.h"

#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>

static volatile sig_atomic_t handled, amount, jumps;
static sigjmp_buf buffer;

static void handler(int number) {
  static volatile long own;
  for (int i = 0; i <= amount; i++)
    own = i;
  handled = (int)own;
  if (jumps)
    siglongjmp(buffer, 1);
}

NOINLINE static void raises(void) { raise(SIGUSR1); }
NOINLINE static void faults(void) { put(), *(volatile int *)8 = 0; }

NOINLINE static void spins(void) {
  put(), get(); // Its last call is over, and is no part of the path.
  while (!handled)
    continue;
}

static void prepare(int number, int flags, int stores) {
  sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, NULL);
  amount = stores;
  (void)handled, (void)amount;
  handled = 0;
  (void)handled;
}

int main(void) {
  // CHECK: losses: none
  // CHECK-NEXT: wasted=80000 handler < faults < main@fault | handler < faults < main@fault
  prepare(SIGSEGV, 0, 1);
  jumps = 1;
  for (volatile int i = 0; i < 10000; i++)
    if (!sigsetjmp(buffer, 1))
      faults(); // @fault
    else
      put(), get(), (void)handled; // @landed
  jumps = 0;

  // CHECK-NEXT: wasted=32 handler < spins < main | handler < spins < main
  prepare(SIGVTALRM, 0, 4);
  setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = 20000}, NULL);
  spins();

  // CHECK-NEXT: wasted=24 handler < {{.*(raise|gsignal)}} < raises < main@plain | handler < {{.*}} < raises < main@plain
  prepare(SIGUSR1, 0, 3);
  errno = EDOM;
  put(), raises(), put(), get(); // @plain
  assert(errno == EDOM && handled == 3);

  // CHECK-NEXT: wasted=16 handler < {{.*(raise|gsignal)}} < raises < main@alternate | handler < {{.*}} < raises < main@alternate
  sigaltstack(&(stack_t){.ss_sp = malloc(SIGSTKSZ), .ss_size = SIGSTKSZ}, NULL);
  prepare(SIGUSR1, SA_ONSTACK, 2);
  raises(); // @alternate
  // CHECK-NEXT: end
  return handled != 2;
}
// AROUND: losses: none
// AROUND-NEXT: wasted=80000 put < main@landed | put < faults < main@fault
// AROUND-NEXT: wasted=8 put < main@plain | put < main@plain
// AROUND-NEXT: end
