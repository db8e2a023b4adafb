// Another process may read shared memory at any moment, so no store to it is dead.
// RUN: %clang_ctx -O1 %s -o %t && %run %t && %expect
#define _GNU_SOURCE
#include "Inputs/access.h"
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { SIZE = 1 << 16,
       ACCESS = PROT_READ | PROT_WRITE };

#define TWICE(cell) (STORE(long, cell, 1), STORE(long, cell, 2), FENCED(memset(cell, 3, OPAQUE(600))))

int main(void) {
  int id = shmget(IPC_PRIVATE, SIZE, 0600);
  char *segment = shmat(id, NULL, 0), *shared = mmap(NULL, SIZE, ACCESS, MAP_ANONYMOUS | MAP_SHARED, -1, 0);
  shmctl(id, IPC_RMID, NULL);
  TWICE(segment), TWICE(segment + SIZE - 600), TWICE(shared);
  shared = mremap(shared, SIZE, SIZE / 2, MREMAP_MAYMOVE);
  TWICE(shared);
  shared = (char *)syscall(SYS_mmap, NULL, SIZE, ACCESS, MAP_ANONYMOUS | MAP_SHARED, -1, 0);
  TWICE(shared);

  shmdt(segment);
  char *own = mmap(segment, SIZE, ACCESS, MAP_ANONYMOUS | MAP_PRIVATE | MAP_FIXED, -1, 0);
  TWICE(own); // @own
  // dead-store: wasted=16 main@own | main@own
}
