// Uninstrumented frames are followed whatever their shape, and named from the best source there is.
// RUN: %clang_ctx -O1 -c %s -o main.o
// DEFINE: %{check} = %clang_ctx main.o ./plain.so -o program && %run ./program && \
// DEFINE:   %rows %t.prof dead-store --in waste | FileCheck %s
// DEFINE: %{library} = %s -DPLAIN -shared -fPIC -o plain.so
// RUN: %clang -O0 %{library} && %{check} -DINNER=aligned:0
// RUN: %clang -O2 %{library} && %{check} -DINNER=aligned:0
// RUN: %if gcc %{ gcc -O2 %{library} && %{check} -DINNER=aligned:0 %}
// RUN: %clang -O2 -s %{library} && %{check} -DINNER=plain.so+0x
// RUN: %clang -O2 -g %{library} && %{check} -DINNER=aligned:1000
// RUN: env CTXSAN_OPTIONS=output=%t.prof:symbolize=0 ./program
// RUN: %rows %t.prof dead-store --in waste | FileCheck %s -DINNER=aligned:0
// CHECK: wasted=16 waste:{{[0-9]+}} < [[INNER]]{{[0-9a-f:]*}} < large:{{[0-9]+}} < variable:{{[0-9]+}} < main:
#ifdef PLAIN
#define USE(array) __asm__ volatile("" : : "r"(array) : "memory")

__attribute__((noinline)) static void aligned(void (*function)(int), int size) {
  _Alignas(256) char fixed[256];
  char sized[size];
  USE(fixed);
#line 1000
  function(2);
  USE(sized);
}

__attribute__((noinline)) void large(void (*function)(int), int size) {
  char frame[300000];
  aligned(function, size);
  USE(frame);
}

void variable(void (*function)(int), int size) {
  char frame[size];
  large(function, size);
  USE(frame);
}
#else
#include "Inputs/waste.h"

void variable(void (*function)(int), int size);
int main(int argc, char **argv) { variable(waste, argc * 100); }
#endif
