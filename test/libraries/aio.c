// The kernel's older interface: a list of requests, each of which points to a buffer.
// REQUIRES: libaio
// RUN: %clang_ctx -O2 %s -laio -o %t && %run %t && %expect --labelled
#include "../analyses/Inputs/access.h"
#include <fcntl.h>
#include <libaio.h>

enum { COUNT = 100 };

int main(void) {
  static struct iocb requests[COUNT], *list[COUNT];
  static struct io_event events[COUNT];
  io_context_t context = 0;
  long *buffers[COUNT], *own = OPAQUE((long *)malloc(8));
  int file = open("written", O_WRONLY | O_CREAT, 0600);
  if (io_setup(COUNT, &context))
    return 1;
  for (int i = 0; i < COUNT; i++)
    io_prep_pwrite(list[i] = &requests[i], file, buffers[i] = malloc(8), 8, 8L * i);
  for (int round = 0; round < 3; round++) {
    STORE(long, own, round); // @own
    for (int i = 0; i < COUNT; i++)
      STORE(long, buffers[i], round); // @buffer
    if (io_submit(context, COUNT, list) != COUNT || io_getevents(context, COUNT, COUNT, events, NULL) != COUNT)
      return 1;
  }
  // dead-store: wasted=16 main@own | main@own
}
