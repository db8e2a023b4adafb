// A model does not get between a program and the way that it would fail, or get by, natively.
// RUN: %clang_ctx -O1 -fno-builtin -w -D_FORTIFY_SOURCE=2 %s -o %t
// RUN: %run %t && not --crash %run %t overflow 2>&1 | FileCheck %s
// CHECK: buffer overflow detected
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// Another library's function that shares a name with one of libc's, and takes no pointer.
int foreign(long) __asm__("sem_close");

int main(int count, char **arguments) {
  long page = sysconf(_SC_PAGESIZE);
  char *mapping = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(mapping + page, page, PROT_NONE);
  static char small[8], ones[1 << 17] = {1};
  if (count > 1)
    memcpy(small, mapping, (size_t)count << 30);

  // These stop long before the length runs off the mapping.
  return !memcmp(mapping, ones, 2 * page) || memchr(mapping, 0, 2 * page) != mapping ||
         strnlen(mapping + page - 1, 100) || foreign(1) != -1;
}
