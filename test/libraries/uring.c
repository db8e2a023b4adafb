// The kernel reads the buffer that an entry of an I/O ring points to, and the entry itself.
// REQUIRES: liburing
// RUN: %clang_ctx -O2 %s -luring -o %t && %run %t && %expect --labelled
#define _GNU_SOURCE
#include "../analyses/Inputs/access.h"
#include <fcntl.h>
#include <liburing.h>

int main(void) {
  struct io_uring ring;
  long *buffer = OPAQUE((long *)malloc(8)), *own = OPAQUE((long *)malloc(8));
  int file = open("written", O_WRONLY | O_CREAT, 0600);
  if (io_uring_queue_init(1, &ring, 0))
    return 1;
  for (int i = 0; i < 5; i++) {
    struct io_uring_cqe *done;
    STORE(long, own, i);                                             // @own
    STORE(long, buffer, i);                                          // @buffer
    io_uring_prep_write(io_uring_get_sqe(&ring), file, buffer, 8, 0); // @entry
    if (io_uring_submit(&ring) != 1 || io_uring_wait_cqe(&ring, &done) || done->res != 8)
      return 1;
    io_uring_cqe_seen(&ring, done); // @seen
  }
  // dead-store: wasted=32 main@own | main@own
}
