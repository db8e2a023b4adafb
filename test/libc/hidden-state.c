// libc reads errno, optind and stdout with no argument pointing to them.
// RUN: %clang_ctx -O0 %s -o %t && %run %t
// RUN: %rows %t.prof dead-store | FileCheck %s
// CHECK:      wasted=4 unread=0
// CHECK-NEXT: losses: none
#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int main(int count, char **arguments) {
  errno = EDOM;
  perror("perror");
  errno = ERANGE;
  warn("warn");
  errno = EDOM;
  printf("%m\n");
  errno = ERANGE;
  strerror(EDOM); // The control: this does not read it.
  errno = 0;      // CHECK-NEXT: wasted=4 main:[[#@LINE]] | main:[[#@LINE-2]]

  FILE *original = stdout;
  stdout = stderr;
  puts("redirected");
  stdout = original;

  for (int i = 0; i < 2; i++) {
    optind = 1;
    opterr = 0;
    if (getopt(count, arguments, "x") != -1)
      return 1;
  }
} // CHECK-NEXT: end
