// Uninstrumented code takes the lines that its calls really run, and sampling those changes nothing.
// REQUIRES: x86_64
// RUN: %clang -O2 -shared -fPIC -DLIBRARY %s -o libplain.so
// RUN: %clang_ctx -fsanitize-ctx-analyses=icache -O2 %s libplain.so -Wl,-rpath,$PWD -o %t
// RUN: %run %t > printed && count 5000 < printed
// RUN: ctxsan report --all %t.prof | tr -s ' \n' ' ' | FileCheck %s --check-prefix=TEXT

// Nine parts miss in each call after the 256th, which is the first sample: about 42,700 times.
// The stub of the call is a tenth, if the link puts it in their set.
// RUN: %sums icache i1_misses | awk -F= '/^direct [|] direct|^indirect [|] indirect/ { print int($2 / 1000) }' \
// RUN:   | tr '\n' ' ' | grep -Ex "(4[27] ){2}"
// TEXT: spread (called at libraries.c:{{[0-9]+}}) evicts its own code. Make that call less often
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

void spread(int is_whole), bump(long *count);

#ifdef LIBRARY
#define PART(n)                                                        \
  __attribute__((noinline, aligned(4096))) static void part##n(void) { \
    __asm__ volatile("nop #" #n);                                      \
  }
#define CALL(n) part##n();
#define EACH(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8)
EACH(PART)

__attribute__((aligned(1024))) void bump(long *count) { ++*count; }

__attribute__((aligned(1024))) void spread(int is_whole) {
  if (is_whole) {
    EACH(CALL)
  }
}
#else
enum { TIMES = 5000 };

__attribute__((noinline)) void direct(void) { spread(1); }

static void (*volatile pointer)(int) = spread;
__attribute__((noinline)) void indirect(void) { pointer(1); }

// The control: these calls run none of the parts.
// RUN: %sums icache i1_misses | not grep '^skipping |'
__attribute__((noinline)) void skipping(void) { spread(0); }

static void unexpected(int number) { _exit(number); }

int main(void) {
  for (int i = 0; i < TIMES; i++)
    direct();
  for (int i = 0; i < TIMES; i++)
    indirect();
  for (int i = 0; i < TIMES; i++)
    skipping();

  signal(SIGCHLD, unexpected);
  signal(SIGTRAP, unexpected);
  long own = 0;
  long *shared = mmap(NULL, sizeof own, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  setvbuf(stdout, NULL, _IONBF, 0);
  errno = 0;
  for (int i = 0; i < TIMES; i++) {
    bump(&own);
    bump(shared);
    putchar('\n');
  }
  return errno || own != TIMES || *shared != TIMES || waitpid(-1, NULL, __WALL) != -1;
}
#endif
