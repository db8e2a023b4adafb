// From source to advice: the compiler's remarks, the scope and the object each shape it.
// RUN: %clang_ctx -O2 -g -fsanitize-ctx-analyses=scope,objects %s -o %t 2>&1 | count 0
// RUN: %run %t && ctxsan report --format=json --all %t.prof | %python %S/Inputs/advice.py | FileCheck %s
// RUN: ctxsan report --all %t.prof | FileCheck %s --check-prefix=TEXT
// TEXT: loop: advice.c:[[#]], {{.*}} of the run, not vectorised: cannot prove it is safe to

// The user's own remarks and warnings are the stock compiler's.
// DEFINE: %{remarks} = -O2 -gline-tables-only -c %s -o %t.o
// RUN: diff <(%clang %{remarks} -Rpass=vector -Rpass-analysis=vector 2>&1) \
// RUN:      <(%clang_ctx %{remarks} -Rpass=vector -Rpass-analysis=vector 2>&1)
// RUN: diff <(%clang %{remarks} -DFORCE 2>&1) <(%clang_ctx %{remarks} -DFORCE 2>&1)
#include <string.h>

#define NOINLINE __attribute__((noinline))

int size = 500, keys[500], results[500], codes[16];
double matrix[500][64], weights[64], sums[500];
char line[4096];

// CHECK-DAG: repeated-walk find: {{.*}} 500 walks took 251 steps on average{{.*}} Use a better search
NOINLINE int find(const int *table, int count, int key) {
  for (int i = 0; i < count; i++)
    if (table[i] == key)
      return i;
  return -1;
}

// A binary search reads its table again too, and so does any lookup.
// CHECK-DAG: redundant-load bisect: {{.*}} None{{$}}
NOINLINE int bisect(const int *table, int count, int key) {
  int low = 0;
  while (low < count) {
    int middle = (low + count) / 2;
    if (table[middle] == key)
      return middle;
    if (table[middle] < key)
      low = middle + 1;
    else
      count = middle;
  }
  return -1;
}

// CHECK-DAG: redundant-load decode: {{.*}} None{{$}}
NOINLINE int decode(int state) {
  for (int i = 0; i < size; i++)
    state = state * 3 % 1001 + codes[(state + i) & 15];
  return state;
}

// CHECK-DAG: redundant-load number: False '{{.*(loop iterations|uncountable).*}}' Each iteration of the loop at advice.c:[[#@LINE+2]] reloads `size`. {{.*}} mark `out` restrict. That may let the loop vectorise.
NOINLINE void number(int *out, const int *count) {
  for (int i = 0; i < *count; i++)
    out[i] = i;
}

// CHECK-DAG: redundant-load multiply: False '{{.*}}floating-point operations' Each iteration of the loop at advice.c:[[#@LINE+2]] reads `weights` again in the loop at advice.c:[[#@LINE+4]].{{.*}} interchange
NOINLINE void multiply(int rows, int columns) {
  for (int row = 0; row < rows; row++) {
    double sum = 0;
    for (int column = 0; column < columns; column++)
      sum += matrix[row][column] * weights[column];
    sums[row] = sum;
  }
}

// CHECK-DAG: dead-store clear: None None Drop the zeroing at advice.c:[[#@LINE+1]], since `line` is overwritten unread
NOINLINE void clear(void) { memset(line, 0, sizeof line); }

// CHECK-DAG: dead-store fill: True None Nothing reads these values of `line`.
NOINLINE void fill(int count) {
  for (int i = 0; i < count; i++)
    line[i] = (char)(i | 1);
}

#ifdef FORCE
void forced(int *a, int n) {
#pragma clang loop vectorize(enable)
  for (int i = 1; i < n; i++)
    a[i] = a[i - 1] / 3 + a[i - 1] * a[i];
}
#endif

int main(int argc, char **argv) {
  int found = !argv;
  for (int i = 0; i < 500; i++)
    keys[i] = 2 * i;
  for (int i = 0; i < 16; i++)
    codes[i] = i + argc;
  for (int key = 0; key < 1000; key += 2)
    found += find(keys, 499 + argc, key);
  for (int key = 0; key < 1000; key += 2)
    found += bisect(keys, 499 + argc, key);
  found += decode(argc);
  number(results, &size);
  multiply(499 + argc, 63 + argc);
  clear();
  fill(4095 + argc);
  memset(line, argc + 1, 4095 + argc);
  return !found;
}
