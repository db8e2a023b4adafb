// A region's shared variables reach its body as pointers, which the user cannot mark restrict.
// REQUIRES: openmp
// RUN: %clang_ctx -O2 -g -fopenmp %s -o %t && %run %t
// RUN: ctxsan report --format=json --all %t.prof | %python %S/Inputs/says.py %s
// RUN: %clang_ctx -O2 -fopenmp %s -o %t && %run %t
// RUN: ctxsan report --format=json --all %t.prof | %python %S/Inputs/says.py %s
enum { N = 4096 };
int results[N];

__attribute__((noinline)) void serial(int *out, const int *by) {
#pragma clang loop vectorize(disable)
  for (int i = 0; i < N; i++)
    // SAYS redundant-load: restrict
    out[i] = *by * i;
}

int main(int argc, char **argv) {
  int factor = argc + !argv, *out = results;
  __asm__ volatile("" : "+r"(out));
#pragma omp parallel num_threads(1)
#pragma clang loop vectorize(disable)
  for (int i = 0; i < N; i++)
    // SAYS redundant-load: local variable
    // NEVER redundant-load: restrict
    out[i] = factor * i;
  serial(results, &factor);
}
