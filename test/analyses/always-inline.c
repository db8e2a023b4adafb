// Each call of a function that is inlined at -O0 has parameters with no history.
// RUN: %clang_ctx -O0 %s -o %t && %run %t && %expect
static inline __attribute__((always_inline)) int first(int used, int unused) { return used; }

int main(void) {
  int sum = 0;
  while (sum < 15)
    sum += first(5, 6);
  // silent-store: none
  // dead-store: none
}
