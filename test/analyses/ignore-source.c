// A source pattern excludes a whole unit, or the code that came from a header.
// RUN: cp %s other.c
// RUN: check() { %clang_ctx -O2 -fsanitize-ctx-ignorelist=list -DOTHER -c $PWD/other.c && %clang_ctx -O2 -fsanitize-ctx-ignorelist=list %s other.o -o %t && %run %t && %expect "$@"; }
// RUN: : > list; check header unit
// RUN: echo 'src:waste.h' > list; check unit
// RUN: echo 'src:*/other.c' > list; check header
// RUN: printf 'mainfile:other.c\nsrc:*.h\n' > list; check
#ifdef OTHER
void in_unit(volatile long *cell) { *cell = 1; }
#else
#include "Inputs/waste.h"

void in_unit(volatile long *);

int main(void) {
  static volatile long a, b, c;
  for (int i = 0; i < 2; i++) {
    in_header(&a);
    in_unit(&b);
    c = 1;
  }
  // dead-store: wasted=8 main | main
  // dead-store(header): wasted=8 in_header < main | in_header < main
  // dead-store(unit): wasted=8 in_unit < main | in_unit < main
}
#endif
