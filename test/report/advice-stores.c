// Each piece of advice on stores, where its evidence is present and where it is absent.
// RUN: %clang_ctx -O2 -g %s -o %t && %run %t
// RUN: ctxsan report --format=json --all %t.prof | %python %S/Inputs/says.py %s

// With `objects`, a store that is partly needed has its reader named.
// RUN: %run_with(analyses=objects) %t
// RUN: ctxsan report --all %t.prof | tr -s ' \n' ' ' | FileCheck %s
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline))
#define OPAQUE(x) ({ __auto_type hidden = (x); __asm__ volatile("" : "+r"(hidden)); hidden; })

enum { N = 512,
       ROUNDS = 20 };

APART void overwrite(char *to, int size) { memset(to, OPAQUE(7), size); }
APART void put(long *to, long value) { *to = value; }

char whole[N], most[N], filled[N], tail[N], shared[N], other[N], text[N];

APART void clear_whole(void) {
  // SAYS dead-store: ^Drop the zeroing
  memset(whole, 0, N);
}

APART void clear_most(void) {
  // SAYS dead-store: ^Most of the zeroing .* Keep the 0.2% that is read
  // NEVER dead-store: (?i)drop|remove|nothing reads
  memset(most, 0, N);
}

// CHECK: Keep the 0.2% that is read, or never overwritten. This data is read most at advice-stores.c:[[#@LINE+1]].
APART int read_most(void) { return most[3]; }

APART void fill_with_ones(void) {
  // SAYS dead-store: ^Drop the fill
  // NEVER dead-store: zero
  memset(filled, -1, N);
}

APART void refill(void) {
  // SAYS silent-store: ^Most of the fill .* Keep the 5.0% that stores something new
  // NEVER silent-store: (?i)zero|clear|drop
  // NEVER dead-store: (?i)zero|clear|drop
  memset(tail, -1, N);
}

APART void clear_for_either(char *to) {
  // SAYS dead-store: Keep the 4.8% .* The call at @needs needs it, and the one at @wastes never did
  // NEVER dead-store: (?i)drop|remove|nothing reads
  memset(to, 0, N);
}

static inline void clear_inlined(char *to) {
  // NEVER dead-store: (?i)drop|remove|nothing reads
  memset(to, 0, N);
}
APART void first_copy(void) { clear_inlined(shared); }
APART void second_copy(void) { clear_inlined(other); }
APART int read_all(const char *from) { return memchr(from, 1, N) != NULL; }

APART void print(int number) {
  // SAYS dead-store: ^All of what snprintf writes
  // NEVER dead-store: (?i)drop
  snprintf(text, N, "%d", number);
}

long cell, seen, steady, sum, squares[4], numbers[N], sparse[N], copies[N], products[N];
volatile long device;
_Atomic long flag;

APART void compute(long x) {
  // SAYS dead-store: ^Nothing reads these values. Drop the store
  cell = x * x;
}

APART void compute_seen(long x) {
  // SAYS dead-store: Keep the 10% that is read
  // NEVER dead-store: (?i)drop|remove|nothing reads
  seen = x * x;
}

APART void store_again(long x) {
  // SAYS silent-store: ^Drop the store .* Keep the store that put the value there
  steady = x;
}

APART void signal_others(void) {
  // SAYS dead-store: volatile or atomic .* Keep it
  // SAYS silent-store: volatile or atomic .* Keep it
  device = 1;
  // SAYS dead-store: volatile or atomic .* Keep it
  // SAYS silent-store: volatile or atomic .* Keep it
  flag = 1;
}

// No load fetches the zero, yet the sum starts from it.
APART void add_up(long *total, const long *terms, int count) {
  // SAYS dead-store: in a local variable
  // NEVER dead-store: (?i)drop|remove|nothing reads
  *total = 0;
#pragma clang loop vectorize(disable) unroll(disable)
  for (int i = 0; i < count; i++)
    // SAYS dead-store: mark `total` restrict
    // NEVER dead-store: (?i)drop|remove|nothing reads
    *total += terms[i];
}

// Vectorised, the sum is stored once, and the zero is a lane's first value.
APART void add_lanes(long *total, const long *terms, int count) {
  // NEVER dead-store: (?i)drop|remove|nothing reads
  *total = 0;
  for (int i = 0; i < count; i++)
    *total += terms[i];
}

// Unrolled, the first store is of constant zero.
APART void count_up(long *to) {
  for (long i = 0; i < 4; i++) {
    // NEVER dead-store: zero
    to[i] = i;
    __asm__ volatile("");
  }
}

APART void clear_fresh(char *block) {
  // SAYS silent-store: ^Drop the zeroing .* calloc has zeroed
  memset(block, 0, N);
}

APART void copy(long *to, const long *from, int count) {
  for (int i = 0; i < count; i++)
    // SAYS silent-store: only when either side has changed
    // NEVER silent-store: zero|sparse
    to[i] = from[i];
}

APART void multiply(long *to, const long *from, int count) {
  for (int i = 0; i < count; i++)
    // SAYS silent-store: zero over zero
    to[i] = from[i] * 3;
}

double total = 1000, terms[N], before[N], after[N];

APART void accumulate(double *to, const double *from, int count) {
  for (int i = 0; i < count; i++)
    // NEVER silent-store: .
    *to += from[i];
}

APART void converge(double *to, const double *from, double error, int count) {
  for (int i = 0; i < count; i++)
    // SAYS silent-store: If they are converging
    to[i] = from[i] + error;
}

int main(void) {
  long used = 0;
  put(&steady, 5);
  for (int i = 0; i < N; i++)
    numbers[i] = i + 1, terms[i] = 0.5, before[i] = 100;
  for (int round = 0; round < OPAQUE(ROUNDS); round++) {
    clear_whole(), overwrite(whole, N);
    clear_most(), used += read_most(), overwrite(most, N);
    fill_with_ones(), overwrite(filled, N);
    refill();
    clear_for_either(shared), overwrite(shared, N); // @wastes
    first_copy(), overwrite(shared, N);
    print(round), overwrite(text, N);
    compute(round), put(&cell, -1);
    compute_seen(round), used += round % 10 ? 0 : *OPAQUE(&seen + 0), put(&seen, -1);
    store_again(OPAQUE(5));
    signal_others();
    add_up(OPAQUE(&sum + 0), numbers, OPAQUE(N));
    add_lanes(OPAQUE(&sum + 0), numbers, OPAQUE(N));
    count_up(OPAQUE(squares + 0)), overwrite((char *)squares, sizeof squares);
    copy(OPAQUE(copies + 0), OPAQUE(sparse + 0), OPAQUE(N));
    multiply(OPAQUE(products + 0), OPAQUE(sparse + 0), OPAQUE(N));
    accumulate(OPAQUE(&total + 0), terms, OPAQUE(N));
    converge(after, before, 0.1 / (round + 1), OPAQUE(N));
  }
  clear_for_either(other), used += read_all(other); // @needs
  second_copy(), used += read_all(other);
  char *block = calloc(OPAQUE(N), 1);
  clear_fresh(block), used += read_all(block);
  free(block);
  return used < 0;
}
