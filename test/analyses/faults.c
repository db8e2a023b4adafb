// A store that faults is not made, unless the handler lets it go on; and then it is made once.
// RUN: %clang_ctx -O1 %s -o %t && %run %t && %expect
// RUN: %clang_ctx -O1 -fsanitize-ctx-analyses=dead-store %s -o %t && %run %t && %expect
#include "Inputs/access.h"
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>

enum { SIZE = 1 << 16 };
static sigjmp_buf back;
static char *volatile to_unprotect;
static const long constant = 5;

static void on_fault(int number) {
  if (!to_unprotect)
    siglongjmp(back, number);
  mprotect(to_unprotect, SIZE, PROT_READ | PROT_WRITE);
}

#define TWICE(statement)               \
  for (volatile int i = 0; i < 2; i++) \
    if (!sigsetjmp(back, 1))           \
  FENCED(statement)

static char *map(int access) { return mmap(NULL, SIZE, access, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0); }

int main(void) {
  signal(SIGSEGV, on_fault);
  char *page = map(PROT_READ | PROT_WRITE), *never_writable = map(PROT_READ), *gone = map(PROT_READ);
  munmap(gone, SIZE);
  STORE(long, page, 1); // @made
  for (int access = PROT_NONE; access <= PROT_READ; access++) {
    mprotect(page, SIZE, access);
    TWICE(STORE(long, page, 2));
    TWICE(memset(page, 0, OPAQUE(100)));
  }
  TWICE(STORE(long, never_writable, 2));
  TWICE(STORE(long, gone, 2));
  TWICE(STORE(long, OPAQUE(&constant), 2));
  to_unprotect = page;
  STORE(long, page, 3); // @resumed
  // dead-store: wasted=8 main@resumed | main@made
}
