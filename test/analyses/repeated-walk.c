// Loops, recursions and libc scans that go over unchanged data again, and those that only seem to.
// RUN: %clang_ctx -O2 %s -o %t && %run %t && %expect all --labelled --metrics=wasted,walks
// RUN: %run_with(analyses=repeated-walk) %t && %expect all --labelled --metrics=wasted,walks
// RUN: %run_with(analyses=objects:recursion=keep) %t && %expect all --labelled --metrics=wasted,walks
// RUN: ctxsan report --all --format=json --analysis=repeated-walk %t.prof | FileCheck %s
// CHECK-DAG: 400 walks took 201 steps on average, and read each value about 100 times. The cost is quadratic {{.*}} the tail
// CHECK-DAG: 400 walks took 201 steps {{.*}} quadratic {{.*}} Use a better search
// CHECK-DAG: 400 calls scanned 401 bytes on average, and each byte about 400 times. The cost is quadratic {{.*}} Measure the string once
// CHECK-DAG: 400 calls scanned {{.*}} quadratic {{.*}} pointer to the end
// CHECK-DAG: 400 calls scanned {{.*}} quadratic {{.*}} strtol
// CHECK-DAG: 100 walks took 256 steps {{.*}} a total
// CHECK-DAG: 1000 walks took 30 steps on average, and read each value about 1000 times. Keep the recursion's result

// RUN: %run_with(analyses=repeated-walk) %t controls && %expect controls --labelled
// RUN: %run %t controls && ctxsan report --format=json %t.prof | not grep '"repeated-walk"'
#include "Inputs/access.h"

#include <stdio.h>

enum { N = 400,
       SIDE = 64,
       TERMS = 256,
       TREE = 15 };

struct node {
  struct node *next, *other;
  long value;
};
struct word {
  struct word *next;
  const long *letters;
  long length;
} words[N];
struct node nodes[N + 1], tree[TREE];
long keys[N], terms[TERMS], absent[2] = {-1, -1};
char names[N][4];
char text[4 * N + 1], joined[2 * N + 1];
double a[SIDE][SIDE], b[SIDE][SIDE], product[SIDE][SIDE];
volatile long kept;

NOINLINE void append(struct node *last, struct node *added) {
  while (last->next) // @append
    last = last->next;
  last->next = added;
}

NOINLINE const struct node *nth(const struct node *node, long index) {
  while (index--) // @nth
    node = node->other;
  return node;
}

NOINLINE long find(long key) {
  long i = 0;
  while (keys[i] != key) // @find
    i++;
  return i;
}

static inline int is_same(const long *left, const long *right, long count) {
  for (long i = 0; i < count; i++)
    if (left[i] != right[i])
      return 0;
  return 1;
}

// The comparison is a loop of its own, and the list's head is a variable of the outer loop.
NOINLINE void intern_all(struct word *words, long count) {
  struct word *head = NULL;
  for (long i = 0; i < count; i++) {
    struct word *word = head;
    for (; word; word = word->next) // @intern
      if (word->length == words[i].length && is_same(word->letters, words[i].letters, word->length))
        break;
    if (!word) {
      words[i].next = head;
      head = &words[i];
    }
    FENCE();
  }
}

// Only the inner loop loads anything.
NOINLINE long find_run(const long *run, long length, long count) {
  for (long i = 0; i + length <= count; i++) // @run
    if (is_same(&keys[i], run, length))
      return i;
  return -1;
}

static inline int compare(const char *left, const char *right) {
  while (*left && *left == *right)
    left++, right++;
  return *left - *right;
}

NOINLINE long find_name(const char *name, long count) {
  long i = 0;
  while (i < count && compare(names[i], name)) // @name
    i++;
  return i;
}

NOINLINE long total(const long *values, long count) {
  long sum = 0;
  for (long i = 0; i < count; i++) // @total
    sum += values[i];
  return sum;
}

NOINLINE int height(const struct node *node) {
  if (!node)
    return 0;
  int left = height(node->next), right = height(node->other);
  return 1 + (left > right ? left : right);
}

NOINLINE long total_of_list(const struct node *node) {
  long sum = 0;
  for (; node; node = node->next)
    sum += node->value;
  return sum;
}

NOINLINE void multiply(int side) {
  for (int i = 0; i < side; i++)
    for (int j = 0; j < side; j++) {
      double sum = 0, square = 0;
      for (int k = 0; k < side; k++)
        sum += a[i][k] * b[k][j];
      for (int k = 0; k < side; k++)
        square += a[i][k] * a[j][k];
      product[i][j] = sum + square;
    }
}

NOINLINE double polynomial(const double *factors, int count, double x) {
  double sum = 0;
  for (int i = 0; i < count; i++)
    sum = sum * x + factors[i];
  return sum;
}

NOINLINE const struct node *descend(const struct node *node, long key) {
  while (node && node->value != key)
    node = key < node->value ? node->next : node->other;
  return node;
}

static void controls(void) {
  for (int i = 0; i < N; i++)
    nodes[i].next = &nodes[i + 1], keys[i] = i;
  for (int round = 1; round <= 100; round++) {
    for (int i = 0; i < TERMS; i++)
      terms[i] += round;
    for (int i = 0; i <= N; i++)
      nodes[i].value += round;
    FENCED(kept = total(terms, OPAQUE(TERMS)) + total_of_list(OPAQUE(&nodes[0])));
    FENCED(kept = total(terms, OPAQUE(TERMS))); // Again, but over data that is new each round.
    FENCED(kept = total(terms, OPAQUE(TERMS)));
    FENCED(kept = (long)polynomial(a[0], OPAQUE(SIDE), round));
    FENCED(kept = !descend(OPAQUE(&nodes[0]), -round));
    FENCED(kept = find_run(absent, OPAQUE(2), OPAQUE(6)));
    FENCED(kept = find(round % 4)); // Too short to improve on.
  }
  multiply(OPAQUE(SIDE));
}

int main(int argc, char **argv) {
  if (argc > 1) {
    controls();
    return 0;
  }
  for (int i = 1; i <= N; i++)
    append(OPAQUE(&nodes[0]), &nodes[i]);
  for (int i = 1; i <= N; i++) {
    nodes[i - 1].other = &nodes[i];
    FENCED(kept = !nth(OPAQUE(&nodes[0]), i));
  }
  for (int i = 0; i < N; i++) {
    keys[i] = i + 1;
    FENCED(kept = find(i + 1));
  }
  for (int i = 0; i < N; i++)
    words[i] = (struct word){.letters = &keys[i], .length = 1};
  intern_all(OPAQUE(&words[0]), OPAQUE(N));
  for (int i = 0; i < 100; i++)
    FENCED(kept = find_name(OPAQUE(&"none"[0]), OPAQUE(N)));
  for (int i = 0; i < 100; i++)
    FENCED(kept = find_run(absent, OPAQUE(2), OPAQUE(N)));
  for (int i = 0; i < 100; i++)
    FENCED(kept = total(terms, OPAQUE(TERMS)));
  for (int i = 0; i < TREE / 2; i++)
    tree[i] = (struct node){&tree[2 * i + 1], &tree[2 * i + 2], 0};
  for (int i = 0; i < 1000; i++)
    FENCED(kept = height(OPAQUE(&tree[0]))); // @height

  char *line = calloc(N + 1, 1);
  memset(line, 'x', N);
  for (int i = 0; i < N; i++)
    FENCED(kept = (long)strlen(OPAQUE(line))); // @strlen
  free(line);
  for (int i = 0; i < N; i++)
    FENCED(strncat(joined, OPAQUE(&"ab"[0]), OPAQUE(2))); // @strcat
  for (int i = 0; i < 4 * N; i++)
    text[i] = i % 4 == 3 ? ' ' : '1';
  for (long i = 0, value; i < N; i++)
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion)
    FENCED(kept = sscanf(text + 4 * i, "%ld", &value)); // @sscanf
}
// repeated-walk(all): wasted=79401 walks=400 append@append | append@append
// repeated-walk(all): wasted=79800 walks=400 find@find | find@find
// repeated-walk(all): wasted=79800 walks=400 nth@nth | nth@nth
// repeated-walk(all): wasted=79401 walks=399 intern_all@intern | intern_all@intern
// repeated-walk(all): wasted=39900 walks=100 find_run@run | find_run@run
// repeated-walk(all): wasted=39600 walks=100 find_name@name | find_name@name
// repeated-walk(all): wasted=25344 walks=100 total@total | total@total
// repeated-walk(all): wasted=29970 walks=1000 main@height | main@height
// repeated-walk(all): wasted=159999 walks=400 main@strlen | main@strlen
// repeated-walk(all): wasted=158406 walks=400 main@strcat | main@strcat
// repeated-walk(all): wasted=321195 walks=400 main@sscanf | main@sscanf
// repeated-walk(controls): total wasted=0
