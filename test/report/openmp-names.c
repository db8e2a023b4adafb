// What is outlined from an OpenMP construct goes by the function and the line of its directive.
// REQUIRES: openmp
// RUN: %clang_ctx -O2 -fopenmp %s -o %t && %run %t
// RUN: ctxsan report --format=json --all %t.prof > %t.json
// RUN: FileCheck %s < %t.json && not grep omp_outlined %t.json
// RUN: %clang_ctx -O2 -g -fopenmp %s -o %t && %run %t
// RUN: ctxsan report --format=json --all %t.prof > %t.json
// RUN: FileCheck %s < %t.json && not grep omp_outlined %t.json
// RUN: %clang_ctx -O0 -g -fopenmp %s -o %t && %run %t
// RUN: ctxsan report --format=json --all %t.prof > %t.json
// RUN: FileCheck %s < %t.json && not grep omp_outlined %t.json
volatile int first, second, third;

__attribute__((noinline)) void work(void) {
  // CHECK-DAG: "work::{OpenMP region at line [[#@LINE+1]]}"
#pragma omp parallel for num_threads(1)
  for (int i = 0; i < 4; i++)
    first = i;
  // CHECK-DAG: "work::{OpenMP region at line [[#@LINE+1]]}"
#pragma omp parallel num_threads(1)
  {
    second = 1;
    second = 2;
    // CHECK-DAG: "work::{OpenMP region at line [[#@LINE+1]]}"
#pragma omp task
    {
      third = 1;
      third = 2;
    }
  }
}

int main(void) { work(); }
