// Resolvers run before the runtime, and with -static before there is thread-local storage.
// The functions that they choose are instrumented like any other.
// RUN: for flags in -O0 -O2 '-O2 -fno-pic -no-pie' '-O0 -static' '-O2 -static-pie'; do \
// RUN:   %build_both $flags -DLIBRARY -DMAIN %s && %run_both && %dead_stores | %check || exit; done
// RUN: %clang_ctx -O2 -DLIBRARY -shared -fPIC %s -o library.so
// RUN: for binding in lazy now; do %clang_ctx -O2 -DMAIN %s ./library.so -Wl,-z,$binding -o watched && \
// RUN:   %run ./watched && %dead_stores | %check || exit; done

// A resolver's helper is in another unit, where nothing says that it runs early.
// RUN: %clang_ctx -O2 -DHELPER -fPIC -c %s -o helper.o
// RUN: for flags in -pie -no-pie -static -static-pie '-fPIC -pie' '-fPIC -static' '-fPIC -static-pie'; do \
// RUN:   %clang_ctx -O2 $flags -DLIBRARY -DMAIN -DELSEWHERE %s helper.o -o watched && \
// RUN:   %run ./watched && %dead_stores | %check || exit; done
#include <assert.h>

int chosen(volatile long *cell), cloned(volatile long *cell), helper(void);

#if defined HELPER || (defined LIBRARY && !defined ELSEWHERE)
static volatile int asked;
__attribute__((noinline, visibility("hidden"))) int helper(void) { return ++asked; }
#endif

#ifdef LIBRARY
static int implementation(volatile long *cell) { return *cell = 2, 2; }
static void *resolve(void) { return helper() ? implementation : 0; }
int chosen(volatile long *cell) __attribute__((ifunc("resolve")));

__attribute__((target_clones("avx2", "default"))) int clones(volatile long *cell) { return *cell = 3, 3; }
int cloned(volatile long *cell) { return clones(cell); }
#endif

#ifdef MAIN
// CHECK:      losses: none
// CHECK-NEXT: wasted=8 clones{{[.a-z0-9 ()]*}} < cloned < main | implementation < main
// CHECK-NEXT: wasted=8 implementation < main | main
// CHECK-NEXT: end
int main(void) {
  static volatile long cell;
  cell = 1;
  assert(chosen(&cell) == 2 && cloned(&cell) == 3);
}
#endif
