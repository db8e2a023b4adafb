// What a stream's callbacks exchange with libc through its buffer is neither dead nor unread.
// RUN: %clang_ctx -O1 %s -o %t && %run %t
// RUN: %rows %t.prof dead-store --in produce | FileCheck %s
// CHECK:      losses: none
// CHECK-NEXT: end
#define _GNU_SOURCE
#include <stdio.h>
#include <string.h>

static ssize_t produce(void *cookie, char *buffer, size_t size) {
  memset(buffer, 'x', 8);
  return 8;
}

int main(void) {
  char line[100];
  FILE *stream = fopencookie(NULL, "r", (cookie_io_functions_t){.read = produce});
  return !fgets(line, sizeof line, stream) || strlen(line) != 99 || fclose(stream);
}
