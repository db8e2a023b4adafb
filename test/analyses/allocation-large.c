// Only the reusable blocks of 64 KiB or more count as large.
// RUN: %clang_ctx -O1 -fno-builtin %s -o %t && %run_with(analyses=allocation) %t && %expect --labelled --metrics=reusable,large
#include "Inputs/access.h"

NOINLINE void churn(size_t size) {
#pragma nounroll
  for (int i = 0; i < 5; i++) {
    char *block = malloc(size); // @new
    STORE(char, block + size - 1, 1);
    free(block); // @old
  }
}

int main(void) {
  churn(65536); // @large
  churn(65535); // @small
  return 0;
}
// allocation: reusable=4 large=262144 churn@new < main@large | churn@old < main@large
// allocation: reusable=4 churn@new < main@small | churn@old < main@small
