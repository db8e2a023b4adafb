// An object of another ABI version is refused by name, before any of the program runs.
// RUN: %clang_ctx -O1 -S -emit-llvm %s -o current.ll
// RUN: sed -E '/^@__ctxsan_registration/s/\{ i32 [0-9]+,/{ i32 9999,/' current.ll >other.ll
// RUN: %clang other.ll -c -o other.o && %clang_ctx other.o -o watched
// RUN: %run not ./watched 2>&1 | FileCheck %s --implicit-check-not=ran
// CHECK: ctxsan: {{.*}}abi-version.c was compiled for CtxSan's ABI version 9999, but this runtime has version {{[0-9]+}}; rebuild it
#include <stdio.h>

__attribute__((constructor)) static void early(void) { fputs("ran\n", stderr); }
int main(void) {}
