// A plugin may name a function that nothing defines, so long as it never calls it. Its other calls
// are bound when first made, and are understood from that first call on.
// RUN: %clang_ctx -O2 %s -rdynamic -o watched
// RUN: for flags in -fuse-ld=bfd -fuse-ld=lld '-fcf-protection -Wl,-z,ibtplt' '-flto=thin -fuse-ld=lld'; do \
// RUN:   %clang_ctx -O2 -DPLUGIN -shared -fPIC -Wl,-z,lazy $flags %s -o plugin.so && %run ./watched && \
// RUN:   %dead_stores | %check || exit; done
// REQUIRES: lld
#include <assert.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

void missing(void), overwrite(volatile long *cell);

#ifdef PLUGIN
size_t entry(int is_broken) {
  if (is_broken)
    missing();
  volatile long *cell = malloc(2 * sizeof *cell);
  cell[0] = 1, cell[1] = 1; // @store
  overwrite(cell);
  size_t length = strlen((char *)cell);
  free((void *)cell); // @free
  return length;
}
#else
void overwrite(volatile long *cell) { *cell = 'a'; }

// CHECK:      total bytes=72 wasted=24 unread=42
// CHECK-NEXT: losses: none
// CHECK-NEXT: unread=24 entry@free < main | entry@store < main
// CHECK-NEXT: wasted=24 overwrite < entry < main | entry@store < main
// CHECK-NEXT: unread=18 entry@free < main | overwrite < entry < main
// CHECK-NEXT: end
int main(void) {
  assert(!dlopen("./plugin.so", RTLD_NOW));
  void *plugin = dlopen("./plugin.so", RTLD_LAZY);
  assert(plugin);
  for (int i = 0; i < 3; i++)
    assert(((size_t (*)(int))dlsym(plugin, "entry"))(0) == 1);
}
#endif
