// We call sanitizer_common's symbolizer through its private interface, and UBSan in the same
// program has its own copy, with its own options and its own log.
// RUN: %clang -O1 -g -c %s -DPLAIN -o plain.o
// RUN: %clang_ctx -fsanitize=undefined -O1 %s plain.o -o program
// RUN: env UBSAN_OPTIONS=log_path=ubsan:print_stacktrace=1 %run ./program 2>&1 | count 0
// RUN: cat ubsan.* | FileCheck %s --check-prefix=UBSAN
// UBSAN:      signed integer overflow
// UBSAN-NEXT: #0 {{.*}} in main
// RUN: %rows %t.prof dead-store --in twice | FileCheck %s
#ifdef PLAIN
void call_back(void (*function)(void)) {
  // CHECK: wasted=8 twice:{{[0-9]+}} < call_back:[[#@LINE+1]] < main
  function();
  __asm__ volatile("");
}
#else
void call_back(void (*function)(void));

static volatile long cell;
static volatile int largest = __INT_MAX__;

static void twice(void) {
  cell = 1;
  cell = 2;
}

int main(int argc, char **argv) {
  call_back(twice);
  largest += argc;
}
#endif
