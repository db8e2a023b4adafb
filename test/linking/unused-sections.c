// Each linker drops what is unused, and with it the references to symbols that nothing defines.
// The variables that stay are still known objects.
// RUN: %clang_ctx -O2 -fPIC -ffunction-sections -fdata-sections -c %s -o program.o
// RUN: for linker in bfd gold lld; do for kind in -pie -no-pie; do \
// RUN:   %clang_ctx -fuse-ld=$linker $kind -Wl,--gc-sections program.o -o watched && \
// RUN:   %run_with(analyses=dead-store,objects) ./watched && \
// RUN:   ctxsan report --format=json --by=object %t.prof | FileCheck %s || exit; done; done
// RUN: for linker in bfd gold lld; do \
// RUN:   %clang_ctx -O2 -flto -DNO_UNUSED -fdata-sections -fuse-ld=$linker -Wl,--gc-sections %s -o watched && \
// RUN:   %run_with(analyses=dead-store,objects) ./watched && \
// RUN:   ctxsan report --format=json --by=object %t.prof | FileCheck %s || exit; done
// RUN: not %clang_ctx program.o -o watched 2>&1 | grep 'undefined.*absent_variable'
// RUN: %clang_ctx -shared program.o -o library.so && llvm-nm -D library.so | not grep __start_
// REQUIRES: lld, x86_64

#ifndef NO_UNUSED
extern int absent_variable;
void absent_function(void), absent_callback(void);
int *unused_pointer = &absent_variable;
void (*unused_table[])(void) = {absent_callback};
void *unused_function(void) { return absent_function(), (void *)absent_callback; }
#endif

// CHECK-DAG: "name":{{ ?}}"zeroed"
// CHECK-DAG: "name":{{ ?}}"filled"
// CHECK-DAG: "name":{{ ?}}"pointer"
// CHECK-DAG: "name":{{ ?}}"per_thread"
volatile long zeroed, filled = 1;
volatile long *volatile pointer = &filled;
__thread volatile long per_thread;

int main(void) {
  for (int i = 0; i < 2; i++) {
    zeroed = filled = per_thread = i;
    pointer = 0;
  }
}
