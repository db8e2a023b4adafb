// The profile is written after the destructors and exit handlers of every module.
// RUN: %clang_ctx -O1 %s -DLIBRARY -shared -fPIC -o libwaste.so
// RUN: %clang_ctx -O1 %s -o instrumented ./libwaste.so
// RUN: %clang -O1 %s -o plain ./libwaste.so
// RUN: %run ./instrumented && %wasted %t.prof | FileCheck %s -DSTORES=1111
// RUN: %run ./plain && %wasted %t.prof | FileCheck %s -DSTORES=111
// CHECK: ended=exit stores=[[STORES]]{{$}}
#include "Inputs/waste.h"

#include <stdlib.h>

#ifdef LIBRARY
static void handler(void) { waste(10); }
__attribute__((constructor)) static void constructor(void) { atexit(handler); }
__attribute__((destructor)) static void destructor(void) { waste(100); }
void work(void) { waste(1); }
#else
void work(void);
__attribute__((destructor(101))) static void last_destructor(void) { waste(1000); }
int main(void) { work(); }
#endif
