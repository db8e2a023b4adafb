// Copies that a reference or a move would spare, at the user's line; and those that are needed.
// RUN: %clangxx_ctx -std=c++17 -O0 %s -o %t && %run %t && %expect all --labelled --metrics=wasted,movable
// RUN: %run_with(analyses=needless-copy) %t controls && %expect controls --labelled
// RUN: %clangxx_ctx -std=c++17 -O2 %s -o %t && %run %t && %expect all --labelled --metrics=wasted,movable
// RUN: ctxsan report --all --analysis=needless-copy %t.prof > %t.txt
// RUN: grep 'No element of this copy' %t.txt && grep 'No element of the original' %t.txt
// RUN: %run_with(analyses=needless-copy) %t controls && %expect controls --labelled
// RUN: %run %t controls && ctxsan report --format=json %t.prof | not grep '"needless-copy"'
#include "Inputs/access.h"
#include <cstring>
#include <map>
#include <string>
#include <vector>

using Numbers = std::vector<long>;
using Names = std::map<long, std::string>;
static volatile long sink;

// NOLINTBEGIN(performance-*)
NOINLINE void first(Numbers numbers) { sink = numbers[0]; }
NOINLINE void bump(Numbers numbers) { STORE(long, &numbers[7], 5); }
NOINLINE void find(Names names) { LOAD(char, names[1].data()); }
NOINLINE void rename(Names names) { STORE(char, names[2].data(), 'b'); }
NOINLINE void look(const Numbers &numbers) { LOAD(long, &numbers[3]); }
NOINLINE void change(Numbers &numbers, long to) { STORE(long, &numbers[3], to), look(numbers); }

NOINLINE void *duplicate(const Numbers &numbers) {
  size_t size = numbers.size() * sizeof(long);
  void *block = malloc(size);
  return __builtin_memcpy(block, numbers.data(), size); // @memcpy
}

NOINLINE void descend(Numbers numbers, int depth) {
  if (depth)
    descend(numbers, depth - 1); // @recursion
  sink = numbers[0];
}

static char text[] = "fifteen letters";
NOINLINE void peek(char *copy) { LOAD(char, copy), free(copy); } // @peek

// A block ends on the line that it begins on, wherever the compiler puts its destructors.
// clang-format off
NOINLINE void needless(Numbers &numbers, Names &names, std::vector<Numbers> &rows) {
  first(numbers); // @argument
  find(names); // @deep
  for (auto row : rows) look(row); // @loop
  { Numbers spare(20, 1); bump(spare); } // @last
  free(duplicate(numbers)); // @plain
  descend(numbers, OPAQUE(3)); // @outermost
  peek(strdup(OPAQUE(&text[0]))); // @strdup
}

NOINLINE void needed(Numbers &numbers, Names &names, long round) {
  bump(numbers); // @changed
  rename(names); // @deeply
  { Numbers before = numbers; change(numbers, round + 2); look(before); } // @snapshot
  { Numbers spare(20, 1); bump(spare); look(spare); } // @reread
}
// clang-format on
// NOLINTEND(performance-*)

int main(int argc, char **) {
  Numbers numbers(10, 1);
  Names names;
  std::vector<Numbers> rows(2);
  for (long i = 0; i < 3; i++)
    names[i].resize(39, 'a');
  for (Numbers &row : rows)
    row.resize(5, 1);
  for (long round = 0; round < OPAQUE(4); round++) {
    if (argc == 1)
      needless(numbers, names, rows);
    needed(numbers, names, round);
  }
  _Exit(0);
}
// A node of the map has 72 bytes, and its string 40.
// needless-copy(all): wasted=320 needless@argument | needless@argument
// needless-copy(all): wasted=1344 needless@deep | needless@deep
// needless-copy(all): wasted=320 needless@loop | needless@loop
// needless-copy(all): wasted=640 movable=640 needless@last | needless@last
// needless-copy(all): wasted=320 duplicate@memcpy < needless@plain | needless@plain
// needless-copy(all): wasted=320 needless@outermost | needless@outermost
// needless-copy(all): wasted=320 descend@recursion < needless@outermost | descend@recursion < needless@outermost
// needless-copy(all): wasted=640 descend@recursion < descend@recursion < needless@outermost | descend@recursion < descend@recursion < needless@outermost
// needless-copy(all): wasted=64 needless@strdup | peek@peek < needless@strdup
// needless-copy(all): total bytes=6912 wasted=4288
// needless-copy(controls): total bytes=2624 wasted=0
