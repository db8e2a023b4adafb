// A handler that interrupts a callback has its accesses delivered afterwards, and one that jumps out
// of a callback does not silence the client. A forked child counts from zero.
// RUN: %clang_ctx -O1 %s -o %t && env CTXSAN_OPTIONS=top=0:output=%%p.prof %t > pids
// RUN: %rows $(sed -n 2p pids).prof interrupted --by=function | FileCheck %s
// CHECK:      total stores=14
// CHECK-NEXT: losses: none
// CHECK-NEXT: stores=11 main:
// CHECK-NEXT: stores=3 handle:
// RUN: %rows $(sed -n 1p pids).prof interrupted | FileCheck %s --check-prefix=CHILD
// CHILD: total stores=1{{$}}
#include <ctxsan/client.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile int cell;
static sigjmp_buf out;

static void on_store(struct ctxsan_self *self, const struct ctxsan_access *store) {
  if (store->address != (uintptr_t)&cell)
    return;
  ctxsan_row(self, store->context)[0]++;
  if (*(const int *)store->value)
    raise(*(const int *)store->value);
}

static const struct ctxsan_metric metrics[] = {{.name = "stores"}, {0}};
static struct ctxsan_client client = {
    .abi = CTXSAN_CLIENT_ABI, .name = "interrupted", .metrics = metrics, .on_store = on_store};
CTXSAN_REGISTER(client);

static void handle(int number) {
  cell = 0;
  if (number == SIGUSR2)
    siglongjmp(out, 1);
}

int main(void) {
  signal(SIGUSR1, handle);
  signal(SIGUSR2, handle);
  cell = SIGUSR1;
  cell = SIGUSR1;
  if (!sigsetjmp(out, 1))
    cell = SIGUSR2;
  for (int i = 0; i < 8; i++)
    cell = 0;
  if (fork())
    wait(NULL);
  else
    cell = 0;
  printf("%d\n", getpid());
}
