// Walks as C++ has them: of a map or a string, for a least element, as a filter or as a shift.
// RUN: %clangxx_ctx -std=c++17 -O2 %s -o %t && %run %t
// RUN: %expect --labelled --metrics=wasted,walks,shifted
// RUN: ctxsan report --all --format=json --analysis=repeated-walk %t.prof | FileCheck %s
// CHECK-DAG: 100 calls shifted 1200 bytes on average. The cost is quadratic {{.*}} ring buffer
// CHECK-DAG: 100 walks took 100 steps {{.*}} Use a better search
#include "Inputs/access.h"

#include <cstring>
#include <map>
#include <string>

enum { N = 100 };
int values[N], weights[N], left[N], right[N];
char is_open[N], queue[4096];
int distinct[N], alike[N];
long sorted[N], balances[N];
volatile long kept;

NOINLINE bool has_value(const std::map<int, int> &map, int wanted) {
  for (const auto &entry : map) // @map
    if (entry.second == wanted)
      return true;
  return false;
}

NOINLINE long least(const int *from, long count) {
  long best = 0;
  for (long i = 1; i < count; i++) // @least
    if (from[i] < from[best])
      best = i;
  return best;
}

NOINLINE int greatest_open(long count) {
  int best = 0;
#pragma clang loop vectorize(disable) unroll(disable)
  for (long i = 0; i < count; i++) // @open
    if (is_open[i] && weights[i] > best)
      best = weights[i];
  return best;
}

NOINLINE long dot(long count) {
  long sum = 0;
  for (long i = 0; i < count; i++)
    sum += left[i] * right[i];
  return sum;
}

NOINLINE void drop(size_t count, size_t rest) {
  std::memmove(queue, queue + count, rest); // @shift
}

NOINLINE void insert(long *into, long count, long key) {
  for (; count > 0 && into[count - 1] > key; count--) // @insert
    into[count] = into[count - 1];
  into[count] = key;
}

NOINLINE void credit(const int *owners, long count, int owner) {
  for (long i = 0; i < count; i++) // @filter
    if (owners[i] == owner)
      balances[i]++;
}

NOINLINE void halve(size_t size) { std::memmove(queue, queue + size / 2, size); }

// libstdc++ has the code of these. Appending, and replacing like with like, move nothing.
NOINLINE void use_string(std::string &text) {
  kept = static_cast<long>(text.find('?')); // @character
  kept = static_cast<long>(text.find("!", 1000, OPAQUE(1UL))); // @text
  text.erase(0, 4); // @erase
  text.insert(0, "....", 4); // @prepend
  text.replace(8, 2, "..", 2);
}

int main() {
  std::string text(2000, '.');
  text[1199] = '!';
  for (long i = 0; i < N; i++)
    FENCED(use_string(*OPAQUE(&text)));
  std::map<int, int> map;
  for (int i = 0; i < N; i++)
    map[i] = distinct[i] = values[i] = weights[i] = i, is_open[i] = 1;
  for (int i = 0; i < N; i++) {
    FENCED(kept = has_value(map, OPAQUE(-1)));
    FENCED(kept = least(OPAQUE(&values[0]), OPAQUE(long{N})));
    FENCED(kept = greatest_open(OPAQUE(long{N})));
    FENCED(kept = dot(OPAQUE(long{N})));
    FENCED(drop(OPAQUE(4), OPAQUE(1200)));
    FENCED(insert(OPAQUE(&sorted[0]), OPAQUE(long{i}), OPAQUE(long{-i})));
    FENCED(credit(OPAQUE(&distinct[0]), OPAQUE(long{N}), i));
    FENCED(credit(OPAQUE(&alike[0]), OPAQUE(long{N}), OPAQUE(0))); // All match.
    FENCED(halve(OPAQUE(1200)));
  }
}
// repeated-walk: wasted=9900 walks=100 has_value@map | has_value@map
// repeated-walk: wasted=9801 walks=100 least@least | least@least
// repeated-walk: wasted=19800 walks=100 greatest_open@open | greatest_open@open
// repeated-walk: wasted=4900 walks=99 shifted=4900 insert@insert | insert@insert
// repeated-walk: wasted=9900 walks=100 credit@filter | credit@filter
// repeated-walk: wasted=118800 walks=100 shifted=118800 drop@shift | drop@shift
// repeated-walk: wasted=198000 walks=100 use_string@character | use_string@character
// repeated-walk: wasted=20000 walks=100 use_string@text | use_string@character
// repeated-walk: wasted=197604 walks=100 shifted=197604 use_string@erase | use_string@erase
// repeated-walk: wasted=197604 walks=100 shifted=197604 use_string@prepend | use_string@prepend
