// disable_sanitizer_instrumentation excludes a function, inlined or not. What it reads is read.
// RUN: for level in 0 2; do %clang_ctx -O$level %s -o %t && %run %t && %expect --labelled || exit; done
#define UNSEEN __attribute__((disable_sanitizer_instrumentation))

volatile long wasted, inlined, global, handed, deep, kept;
volatile long *pointer = &deep;

UNSEEN __attribute__((noinline)) void waste(void) { wasted = 1; } // @store
UNSEEN static inline void waste_inlined(void) { inlined = 1; } // @store
UNSEEN __attribute__((noinline)) long peek(volatile long *cell) { return *cell + global + *pointer; }

int main(void) {
  for (int i = 0; i < 2; i++) {
    waste();
    waste_inlined();
    global = 1, handed = 1, deep = 1; // @read
    peek(&handed);
    kept = 1; // @kept
  }
  // dead-store: wasted=8 main@kept | main@kept
}
