// A program's own string functions are called as often as they are natively, so never by the
// runtime; and a copy or a fill counts once, at its call.
// RUN: for flags in -O0 -O2 '-O2 -fno-builtin' '-O0 -static' '-O2 -static'; do \
// RUN:   %build_both $flags %s && %run_both && %dead_stores --in use | %check || exit; done

// RUN: llvm-nm --undefined-only %prefix/lib/ctxsan/libctxsan.a >imports && grep -w pthread_self imports
// RUN: not grep -E ' (mem|str|stp|bcmp|bzero)[a-z]*$' imports
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static volatile long calls;
static volatile int is_closed;

static void count(void) {
  if (is_closed)
    abort();
  calls++;
}

#define OWN __attribute__((noinline, no_builtin))
OWN void *memcpy(void *to, const void *from, size_t size) {
  count();
  for (size_t i = 0; i < size; i++)
    ((char *)to)[i] = ((const char *)from)[i];
  return to;
}

OWN void *memset(void *to, int byte, size_t size) {
  count();
  for (size_t i = 0; i < size; i++)
    ((char *)to)[i] = (char)byte;
  return to;
}

OWN size_t strlen(const char *text) {
  size_t length = 0;
  for (count(); text[length];)
    length++;
  return length;
}

// CHECK:      losses: none
// CHECK-NEXT: wasted=1000 use@copy < main | use@fill < main
// CHECK-NEXT: unread=996 use@free < main | use@copy < main
// CHECK-NEXT: end
__attribute__((noinline)) static size_t use(size_t size) {
  static char text[1000] = "abc";
  char *volatile block = malloc(size);
  memset(block, 1, size); // @fill
  __asm__ volatile("" : "+r"(size));
  memcpy(block, text, size); // @copy
  size_t length = strlen(block);
  free(block); // @free
  return length;
}

int main(int argc, char **argv) {
  long before = calls;
  size_t length = use(999 + argc);
  printf("%zu %ld\n", length, calls - before);
  fflush(stdout);
  is_closed = 1;
}
