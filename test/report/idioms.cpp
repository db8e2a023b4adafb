// Common slow idioms get their own cure, and most of the run as their gain.
// RUN: %clangxx_ctx -std=c++17 -O2 %s -o %t
// RUN: %run %t && ctxsan report %t.prof | FileCheck %s --check-prefix=NEST
// RUN: %run %t plus && ctxsan report --analysis=needless-copy %t.prof | FileCheck %s --check-prefix=PLUS
// RUN: %run %t by value && ctxsan report --analysis=redundant-load %t.prof \
// RUN:   | FileCheck %s --check-prefix=%if x86_64 %{VALUE%} %else %{ANY%}
// ANY: redundant-load
#include <string>

#define NOINLINE __attribute__((noinline))
volatile long kept;
int next[4000];

struct Large {
  long values[1024];
} large;
NOINLINE long pick(Large all, long index) { return all.values[index % 1024]; }

// Each loop has its own time, though they share a line.
// NEST: #1 repeated-walk
// NEST: gain: a fix would save about {{[789][0-9]}}%
NOINLINE void nest(int n) {
  // clang-format off
  for (int i = 1; i < n; i++) { next[i] = i - 1; } for (int i = 0; i < n; i++) { int at = i; while (next[at] != at) { at = next[at]; } kept = at; }
  // clang-format on
}

int main(int argc, char **) {
  if (argc == 1)
    nest(3999 + argc);
  std::string text;
  // PLUS: help: `+` copies the whole string
  for (int i = 0; argc == 2 && i < 2000; i++)
    text = text + "item,"; // NOLINT(performance-inefficient-string-concatenation)
  // VALUE: help: Each call copies a struct to pass it by value
  for (int i = 0; argc == 3 && i < 2000; i++)
    kept = pick(large, i);
  kept = static_cast<long>(text.size());
}
