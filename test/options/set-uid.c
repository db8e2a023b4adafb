// A privileged program ignores CTXSAN_OPTIONS, and writes with the rights of its caller.
// REQUIRES: root
// RUN: %clang_ctx -O1 %s -o program
// RUN: env CTXSAN_OPTIONS=output=chosen.prof ./program && rm chosen.prof
// RUN: chgrp 65534 program && chmod g+s program
// RUN: env CTXSAN_OPTIONS=output=chosen.prof ./program > privileged
// On a disk mounted nosuid the program has no privilege, and obeys.
// RUN: if grep 1 privileged; then not ls chosen.prof && \
// RUN:   test $(stat -c %%g ctxsan.*.prof) = $(id -g); else ls chosen.prof; fi
#include <stdio.h>
#include <sys/auxv.h>

int main(void) { printf("%lu\n", getauxval(AT_SECURE)); }
