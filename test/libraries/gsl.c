// GSL allocates a vector, inline code fills it, and a later call reads it through a view.
// REQUIRES: gsl
// RUN: %clang_ctx -O2 -DHAVE_INLINE %s -lgsl -lgslcblas -lm -o %t && %run %t && %expect --labelled
#include "../analyses/Inputs/access.h"
#include <gsl/gsl_blas.h>

enum { SIZE = 10000 };

int main(void) {
  gsl_vector *vector = gsl_vector_alloc(SIZE);
  double *own = OPAQUE((double *)malloc(8)), sum = 0;
  for (int round = 0; round < 4; round++) {
    for (int i = 0; i < SIZE; i++)
      gsl_vector_set(vector, i, round); // @vector
    STORE(double, own, round);          // @own
    sum += gsl_blas_dasum(vector);
  }
  gsl_vector_free(vector);
  return sum != 6 * SIZE;
  // dead-store: wasted=24 main@own | main@own
}
