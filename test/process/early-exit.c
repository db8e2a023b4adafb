// A library's constructor that calls exit leaves a profile, after the handlers that it registered.
// RUN: %clang_ctx -O1 -DLIBRARY -shared -fPIC %s -o libearly.so
// RUN: %clang_ctx -O1 %s -Wl,--no-as-needed ./libearly.so -o program
// RUN: (%status ./program; %wasted *.prof) | FileCheck %s
// CHECK:      exited with 7
// CHECK-NEXT: ended=exit stores=11{{$}}
#ifdef LIBRARY
#include "Inputs/waste.h"

#include <stdlib.h>

static void handler(void) { waste(10); }

__attribute__((constructor)) static void leave(void) {
  atexit(handler);
  waste(1);
  exit(7);
}
#else
int main(void) { return 0; }
#endif
