// A daemon's profile goes to the directory in which it started, and its report into no data file.
// RUN: %clang_ctx -O1 %s -o dynamic && %clang_ctx -O1 %s -o static -static
// RUN: for program in dynamic static; do rm -f *.prof; \
// RUN:   env CTXSAN_OPTIONS=output=d.prof ./$program $PWD/data 2>&1 | cat > report; \
// RUN:   until test -e d.1.prof; do sleep 0.1; done; \
// RUN:   %wasted *.prof | FileCheck %s && echo data | diff - data || exit; done
// CHECK:      d.1.prof: ended=exit stores=10{{$}}
// CHECK-NEXT: d.prof: ended=_exit stores=1{{$}}
// CHECK-NEXT: end
#define _GNU_SOURCE
#include "Inputs/waste.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv) {
  waste(1);
  assert(!daemon(0, 0));
  closefrom(0);
  clearenv();
  for (int fd = 0; fd < 3; fd++)
    assert(open(argv[1], O_WRONLY | O_CREAT | O_TRUNC, 0666) == fd);
  write(2, "data\n", 5);
  waste(10);
}
