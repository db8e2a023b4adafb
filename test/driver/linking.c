// Every way of linking gives a program that finds the same dead store.
// REQUIRES: lld
// RUN: try() { %clang_ctx -Werror -O2 %s "$@" && found; }
// RUN: found() { %run ./a.out && %rows %t.prof dead-store | FileCheck %s && rm %t.prof a.out; }
// RUN: for linker in bfd lld; do \
// RUN:   for kind in -pie -no-pie -static -static-pie -flto -flto=thin -Wl,--gc-sections -fsanitize=undefined; do \
// RUN:     try -fuse-ld=$linker $kind || exit; done; done
// RUN: %clang_ctx -Werror -O2 -flto -c %s -o lto.o && %clang_ctx -Werror -flto lto.o && found

// A shared library brings the runtime, and an executable that has its own serves both.
// RUN: %clang_ctx -Werror -O2 -shared -fPIC -Wl,-z,defs %s -o libmain.so
// RUN: %clang -L. -lmain -Wl,-rpath,"$PWD" && found
// RUN: %clang_ctx -L. -lmain -Wl,-rpath,"$PWD" && found

volatile long cell;

int main(void) {
  // CHECK: total bytes=16 wasted=8
  // CHECK: wasted=8 main:[[#@LINE+2]] | main:[[#@LINE+1]]
  cell = 1;
  cell = 2;
}
