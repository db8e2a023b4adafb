// The table agrees with itself and with glibc's headers, and needs no relocation.
// RUN: %clang -I%checkout/runtime -I%checkout/include -D_GNU_SOURCE -fPIC -c \
// RUN:   %checkout/runtime/interceptors/libc/table.c -o table.o
// RUN: llvm-readelf -r table.o | FileCheck %s
// CHECK: There are no relocations
// RUN: %clang -I%checkout/runtime -I%checkout/include %s table.o -o %t && %t > rows
// RUN: %python %S/Inputs/check_table.py rows %checkout/runtime/interceptors/libc/rows %clang
#include <stdio.h>

#include "interceptors/libc/table.h"

#define NAME(name) #name,
static const char *const operations[] = {"end", CTX_OPERATIONS(NAME, NAME, NAME)};

int main(void) {
  const struct ctx_effect *effect = ctx_libc_effects;
  for (const char *symbols = ctx_libc_symbols; *symbols; symbols++) {
    if (*symbols == '\n') {
      for (; effect->operation != CTX_OP_END; effect++)
        printf("|%s %d %d %d %d %d %d", operations[effect->operation], effect->at, effect->with,
               effect->count, effect->extra, effect->extent, effect->size);
      effect++;
    }
    putchar(*symbols);
  }
}
