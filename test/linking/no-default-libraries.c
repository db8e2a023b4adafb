// A command may name libc itself, in place of the default libraries.
// RUN: %clang_ctx -O2 -c %s -o program.o
// RUN: for flags in '-nodefaultlibs -lc -lgcc' '-nolibc -l c' '-nodefaultlibs -Xlinker -lc -lgcc' \
// RUN:   '-static -nodefaultlibs -Wl,--start-group -lc -lgcc -lgcc_eh -Wl,--end-group' \
// RUN:   '-static -nodefaultlibs -Wl,--start-group,-lc,-lgcc,-lgcc_eh,--end-group'; do \
// RUN:   %clang_ctx program.o $flags -o watched && %run ./watched && %dead_stores | %check || exit; done
#include "../harness/cell.h"

// CHECK:      losses: none
// CHECK-NEXT: wasted=16 waste < main | waste < main
// CHECK-NEXT: end
int main(void) { waste(2); }
