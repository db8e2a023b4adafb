// A libc access belongs to its call site, on both sides of a pair and in every analysis.
// RUN: %clang_ctx -O1 -fno-builtin %s -o %t && %run %t
// RUN: %rows %t.prof dead-store | FileCheck %s --check-prefix=DEAD
// RUN: %rows %t.prof silent-store | FileCheck %s --check-prefix=SILENT
// RUN: %rows %t.prof redundant-load | FileCheck %s --check-prefix=LOAD
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char name[32], number[32], secret[32];

int main(void) {
  // DEAD:   total bytes=92 wasted=14 unread=3
  // SILENT: total bytes=92 wasted=6
  // DEAD-DAG: wasted=8 main:[[#@LINE+2]] | main:[[#@LINE+1]]
  strcpy(name, "example");
  strncpy(name, "other", 8);

  // DEAD-DAG:   wasted=6 main:[[#@LINE+3]] | main:[[#@LINE+2]]
  // SILENT-DAG: wasted=6 main:[[#@LINE+2]] | main:[[#@LINE+1]]
  sprintf(number, "%d", 12345);
  sprintf(number, "%05d", 12345);

  // LOAD: wasted=6 main:[[#@LINE+2]] | main:[[#@LINE+1]]
  size_t length = strlen(number);
  length += strnlen(number, sizeof number);

  // DEAD-DAG: unread=3 main:[[#@LINE+1]]
  free(strdup("ab"));

  // Wiping is deliberate: it is neither dead nor silent.
  explicit_bzero(secret, 31);
  explicit_bzero(secret, 30);
  return length != 10;
}
