/* Multiplies two matrices: matmul ijk|ikj|jki|blocked [SIZE]. Each does the same arithmetic. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK = 40 };

static long n;
static double *a, *b, *c;

/* The inner loop runs along a row of a, and down a column of b. */
static void ijk(void) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++) {
      double sum = 0;
      for (long k = 0; k < n; k++)
        sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

/* It runs down columns of both a and c. */
static void jki(void) {
  for (long j = 0; j < n; j++)
    for (long k = 0; k < n; k++)
      for (long i = 0; i < n; i++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}

static void add_row(double *restrict to, const double *restrict from, double factor) {
  for (long j = 0; j < n; j++)
    to[j] += factor * from[j];
}

/* It runs along rows, and each row of c takes `rows` rows of b before the next does. */
static void by_rows(long rows) {
  for (long first = 0; first < n; first += rows)
    for (long i = 0; i < n; i++)
      for (long k = first; k < first + rows && k < n; k++)
        add_row(&c[i * n], &b[k * n], a[i * n + k]);
}

int main(int argc, char **argv) {
  const char *order = argc > 1 ? argv[1] : "ijk";
  n = argc > 2 ? strtol(argv[2], NULL, 10) : 800;
  a = calloc(n * n, sizeof *a);
  b = calloc(n * n, sizeof *b);
  c = calloc(n * n, sizeof *c);
  for (long i = 0; i < n * n; i++) {
    a[i] = (double)(i % 7);
    b[i] = (double)(i % 5);
  }
  if (!strcmp(order, "ijk"))
    ijk();
  else if (!strcmp(order, "jki"))
    jki();
  else
    by_rows(strcmp(order, "blocked") ? n : BLOCK);
  double trace = 0;
  for (long i = 0; i < n; i++)
    trace += c[i * n + i];
  printf("%.0f\n", trace);
}
