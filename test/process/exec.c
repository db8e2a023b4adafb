// Each image has its own profile, and a failed exec leaves none behind.
// RUN: %clang_ctx -O1 %s -o dynamic && %clang_ctx -O1 %s -o static -static
// RUN: echo 'not a program' > garbage && chmod +x garbage
// RUN: export CTXSAN_OPTIONS=output=one.prof PATH=$PATH:$PWD

// The second round finds the first one's profile, which is stale and is replaced.
// RUN: for program in dynamic static; do rm -f one.?.prof; \
// RUN:   ./$program a 2>/dev/null && %wasted *.prof | FileCheck %s || exit; done
// CHECK:      one.1.prof: ended=exec stores=2{{$}}
// CHECK-NEXT: one.2.prof: ended=exec stores=3{{$}}
// CHECK-NEXT: one.3.prof: ended=exec stores=4{{$}}
// CHECK-NEXT: one.4.prof: ended=exec stores=5{{$}}
// CHECK-NEXT: one.5.prof: ended=exec stores=6{{$}}
// CHECK-NEXT: one.6.prof: ended=exec stores=7{{$}}
// CHECK-NEXT: one.7.prof: ended=exec stores=8{{$}}
// CHECK-NEXT: one.8.prof: ended=exec stores=9{{$}}
// CHECK-NEXT: one.9.prof: ended=exit stores=10{{$}}
// CHECK-NEXT: one.prof: ended=exec stores=1{{$}}
// CHECK-NEXT: end

// RUN: rm *.prof && ./dynamic missing 2>report && %wasted *.prof | FileCheck %s --check-prefix=FAILED
// RUN: grep '^CtxSan report' report | count 1
// RUN: rm *.prof && ./dynamic unrunnable && %wasted *.prof | FileCheck %s --check-prefix=FAILED
// FAILED:      one.prof: ended=exit stores=11{{$}}
// FAILED-NEXT: end

// A program that we start inherits the output option.
// RUN: rm *.prof && ./dynamic system && %wasted *.prof | FileCheck %s --check-prefix=SYSTEM
// SYSTEM:      one.1.prof: ended=exit stores=10{{$}}
// SYSTEM-NEXT: one.prof: ended=exit stores=1{{$}}
// SYSTEM-NEXT: end
#define _GNU_SOURCE
#include "Inputs/waste.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv) {
  char *self = argv[0], *name = self + strlen("./"), step = *argv[1];
  char next[] = {step + 1, 0}, *arguments[] = {self, next, NULL};
  waste(argv[1][1] ? 1 : step - 'a' + 1);
  switch (step) {
  case 'a':
    return execl(self, self, next, NULL);
  case 'b':
    return execlp(name, self, next, NULL);
  case 'c':
    return execle(self, self, next, NULL, environ);
  case 'd':
    return execv(self, arguments);
  case 'e':
    return execvp(name, arguments);
  case 'f':
    return execve(self, arguments, environ);
  case 'g':
    return execvpe(name, arguments, environ);
  case 'h':
    return fexecve(open(self, O_RDONLY), arguments, environ);
  case 'i':
    return execveat(AT_FDCWD, self, arguments, environ, 0);
  case 'm':
    assert(execvp("no-such-program", arguments) == -1 && errno == ENOENT);
    waste(10);
    return 0;
  case 'u':
    assert(execv("garbage", arguments) == -1 && errno == ENOEXEC);
    waste(10);
    return 0;
  case 's':
    return system("./dynamic j");
  }
}
