// LTO drops a second unit's copy of an inline variable, and dead code that names a missing function.
// RUN: for flags in -flto -flto=thin '-flto -fdata-sections -Wl,--gc-sections'; do \
// RUN:   %clang_ctx -O2 $flags -DOTHER -c %s -o other.o && %clang_ctx -O2 -fuse-ld=lld $flags %s other.o -o %t && \
// RUN:   %run_with(analyses=dead-store,objects) %t && ctxsan report --by=object --format=json %t.prof | FileCheck %s || exit; done
// REQUIRES: lld
// CHECK:     "wasted": 12,
// CHECK-DAG: "kind": "static", "name": "shared"
// CHECK-DAG: "kind": "static", "name": "own"
inline volatile int shared;
inline thread_local volatile int own;

void missing();
void other();

#ifdef OTHER
auto dead() { return missing; }

void other() {
  shared = 1;
  shared = 2;
  own = 1;
}
#else
int main() {
  other();
  shared = 3;
  own = 2;
}
#endif
