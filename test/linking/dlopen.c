// Two plugins take turns at one address. Each keeps its own names and counts, its variables begin
// with no history, and reloading costs no memory.
// RUN: %clang_ctx -O2 -DPLUGIN=apple -DCOUNT=2 -shared -fPIC %s -o apple.so
// RUN: %clang_ctx -O2 -DPLUGIN=melon -DCOUNT=1 -shared -fPIC %s -o melon.so
// RUN: %clang_ctx -O2 %s -o watched && %run ./watched && %dead_stores | %check -DMAIN=' < main'
// RUN: %clang -O2 %s -o host && %run ./host && %dead_stores | %check -DMAIN=
// CHECK:      losses: none
// CHECK-NEXT: wasted=8000 apple < entry[[MAIN]] | apple < entry[[MAIN]]
// CHECK-NEXT: wasted=4000 melon < entry[[MAIN]] | melon < entry[[MAIN]]
// CHECK-NEXT: end

// RUN: %run %python -c 'import ctypes; [ctypes.CDLL(f"./{name}.so").entry() for name in ("apple", "melon")]'
// RUN: %dead_stores | %check --check-prefix=PYTHON
// PYTHON:      total bytes=40 wasted=24 unread=0
// PYTHON-NEXT: losses: none
// PYTHON-NEXT: wasted=16 apple < entry | apple < entry
// PYTHON-NEXT: wasted=8 melon < entry | melon < entry
// PYTHON-NEXT: end
#ifdef PLUGIN
static volatile long cell;

__attribute__((noinline)) static void PLUGIN(void) {
  for (int i = 0; i <= COUNT; i++)
    cell = i;
}

void entry(void) { PLUGIN(); }
#else
#include "../harness/memory.h"

#include <dlfcn.h>

int main(void) {
  void *last = NULL;
  long before = 0, reused = 0;
  for (int i = 0; i < 1000; i++) {
    void *plugin = dlopen(i % 2 ? "./apple.so" : "./melon.so", RTLD_NOW);
    void *entry = dlsym(plugin, "entry");
    ((void (*)(void))entry)();
    assert(!dlclose(plugin));
    reused += entry == last;
    last = entry;
    before = i == 10 ? megabytes("VmRSS") : before;
  }
  assert(reused > 900 && megabytes("VmRSS") - before < 4);
}
#endif
