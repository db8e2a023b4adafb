// A process has one runtime and one profile, however its parts hide their symbols.
// RUN: echo '{ global: export*; local: *; };' >hide.map
// RUN: for linker in bfd lld; do \
// RUN:   %clang_ctx -O2 -DLIBRARY -shared -fPIC -fvisibility=hidden -fuse-ld=$linker %s -o library.so \
// RUN:     -Wl,--version-script=hide.map,--gc-sections,-z,defs,-Bsymbolic || exit; \
// RUN:   for flags in '' '-fno-pic -no-pie' -Wl,--version-script=hide.map -Wl,--exclude-libs,ALL; do \
// RUN:     %clang_ctx -O2 -fuse-ld=$linker $flags %s ./library.so -o watched && rm -f %t*.prof && %run ./watched && \
// RUN:     %dead_stores | %check && test "$(echo %t*.prof)" = %t.prof || exit; done; done

// The library alone is instrumented.
// RUN: %clang -O2 %s ./library.so -o host && %run ./host && %dead_stores | %check --check-prefix=HOST
// REQUIRES: lld
#include <stdlib.h>

typedef void callback(volatile long *);
__attribute__((visibility("default"))) void exported(volatile long *cell, callback *function);

#ifdef LIBRARY
void exported(volatile long *cell, callback *function) {
  static volatile long own;
  own = 1, own = 2; // @own
  *cell = 2;
  function(cell);
}
#else
static void back(volatile long *cell) { *cell = 3; }

int main(void) {
  volatile long *cell = malloc(sizeof *cell);
  *cell = 1;
  exported(cell, back); // @call
  free((void *)cell); // @free
}
#endif
// CHECK:      total bytes=40 wasted=24 unread=8
// CHECK-NEXT: losses: none
// CHECK-NEXT: wasted=8 back < exported < main@call | exported < main@call
// CHECK-NEXT: wasted=8 exported < main@call | main
// CHECK-NEXT: wasted=8 exported@own < main@call | exported@own < main@call
// CHECK-NEXT: unread=8 main@free | back < exported < main@call
// CHECK-NEXT: end
// HOST:       total bytes=24 wasted=8 unread=0
// HOST-NEXT:  losses: none
// HOST-NEXT:  wasted=8 exported@own | exported@own
// HOST-NEXT:  end
