// Places that one change cures are one finding, and a search leads the repeated calls around it.
// RUN: %clangxx_ctx -O2 %s -o %t && %run %t
// RUN: ctxsan report --analysis=needless-copy %t.prof | FileCheck %s --check-prefix=COPY
// RUN: ctxsan report --analysis=small-io %t.prof | FileCheck %s --check-prefix=IO
// RUN: %run %t search && ctxsan report %t.prof | FileCheck %s --check-prefix=SEARCH
#include <fcntl.h>
#include <unistd.h>
#include <vector>

#define NOINLINE __attribute__((noinline))
volatile long kept;
int keys[500];

// NOLINTBEGIN(performance-unnecessary-value-param)
NOINLINE long first(std::vector<long> all) { return all[kept & 1]; }
NOINLINE long last(std::vector<long> all) { return all[kept & 3]; }
// NOLINTEND(performance-unnecessary-value-param)

NOINLINE void put_key(int out) { kept = write(out, "k", 1); }
NOINLINE void put_value(int out) { kept = write(out, "v", 1); }

NOINLINE int find(int key) {
  int i = 0;
  while (keys[i] != key)
    i++;
  return i;
}

int main(int argc, char **) {
  if (argc > 1) {
    for (int i = 0; i < 500; i++)
      keys[i] = i;
    for (int i = 0; i < 20000; i++)
      kept = find(i % 500);
    // SEARCH: #1 repeated-walk
    // SEARCH: explains: {{.*}}repeated-call
    // SEARCH-NOT: #2
    return 0;
  }
  std::vector<long> all(8192);
  // COPY-DAG: needless-copy: 12.5 MiB
  // COPY-DAG: the parameter of first
  for (int i = 0; i < 100; i++)
    kept = first(all);
  for (int i = 0; i < 100; i++)
    kept = first(all);
  // COPY-DAG: needless-copy: 6.3 MiB
  for (int i = 0; i < 100; i++)
    kept = last(all);

  int out = open("/dev/null", O_WRONLY);
  // IO: #1 small-io: 199 needless
  // IO-NOT: #2
  for (int i = 0; i < 100; i++) {
    put_key(out);
    put_value(out);
  }
}
