// The shapes that a linear search takes, and loops that only look like one. Each is run
// often over the same data.
// RUN: %clangxx_ctx -O2 -g %s -o %t && %run %t
// RUN: ctxsan report --all --analysis=redundant-load %t.prof | tr -s ' \n' ' ' \
// RUN:   | grep -o 'repeats the linear search at searches.cpp:[0-9]*' | sed 's/.*://' | sort -nu > found
// RUN: grep -n '// A search[.]$' %s | cut -d: -f1 | diff - found
#include <cstring>
#include <utility>

#define NOINLINE __attribute__((noinline))

enum { N = 256 };

struct entry {
  entry *next;
  int hash;
  const char *name;
};

int keys[N + 1], slots[2 * N], states[N];
double edges[N + 1];
entry entries[N];
char names[N][3], text[N + 1];
long probes;

NOINLINE int probe_masked(int key) {
  unsigned at = key >> 16;
  while (slots[at] && slots[at] != key) // A search.
    at = (at + 1) & (2 * N - 1);
  return static_cast<int>(at);
}

NOINLINE int probe_modulo(int key, int size) {
  int at = key >> 16;
  while (slots[at] && slots[at] != key) // A search.
    at = (at + 1) % size;
  return at;
}

NOINLINE int probe_wrapped(int key, int size) {
  int at = key >> 16;
  while (slots[at] != key) // A search.
    if (++at == size)
      at = 0;
  return at;
}

NOINLINE const entry *chain_by_name(const entry *e, const char *name) {
  for (; e; e = e->next) // A search.
    if (!strcmp(e->name, name))
      break;
  return e;
}

NOINLINE bool equal(const char *a, const char *b) { return a == b; }
bool (*comparator)(const char *, const char *) = equal;

NOINLINE const entry *chain_by_callback(const entry *e, int hash, const char *name) {
  for (; e; e = e->next) // A search.
    if (e->hash == hash && comparator(name, e->name))
      break;
  return e;
}

NOINLINE const entry *chain_counted(const entry *e, int hash) {
  for (; e; e = e->next) { // A search.
    *static_cast<volatile long *>(&probes) += 1;
    if (e->hash == hash)
      break;
  }
  return e;
}

NOINLINE int first_above(double x, int count) {
  for (int i = 0; i < count; i++) // A search.
    if (edges[i] > x)
      return i;
  return -1;
}

// With a bound that is known to be safe, LLVM may vectorise it, and leave a last step outside.
NOINLINE int in_whole_array(int key) {
  for (int i = 0; i < N + 1; i++) // A search.
    if (keys[i] == key)
      return i;
  return -1;
}

NOINLINE int interval_of(double x, int count) {
  for (int i = 0; i < count; i++) // A search.
    if (edges[i] <= x && x < edges[i + 1])
      return i;
  return -1;
}

// Its keys are spread well, so it takes a step or two.
NOINLINE int probe_briefly(int key) {
  unsigned at = (key - 1 - key % 2) & (2 * N - 1);
  while (slots[at] && slots[at] != key)
    at = (at + 1) & (2 * N - 1);
  return static_cast<int>(at);
}

NOINLINE int list_length(const entry *e, const entry *end) {
  int length = 0;
  for (; e != end; e = e->next)
    length++;
  return length;
}

NOINLINE int line_length(const char *line) {
  int length = 0;
  while (line[length] != '\n')
    length++;
  return length;
}

NOINLINE int run_automaton(int state, int last) {
  for (int i = 0; i < N; i++) {
    state = states[(state + text[i]) % N];
    if (state == last)
      return i;
  }
  return -1;
}

// Each scan goes on from where the last one stopped, as in quicksort.
NOINLINE void partition(int *values, int low, int high, int pivot) {
  while (low <= high) {
    while (values[low] < pivot)
      low++;
    while (values[high] > pivot)
      high--;
    if (low <= high)
      std::swap(values[low++], values[high--]);
  }
}

template <typename Work>
NOINLINE long repeat(Work work) {
  long sum = 0;
#pragma clang loop unroll(disable)
  for (int i = 0; i < N; i++) {
    asm volatile("" ::: "memory");
    sum += work(i);
  }
  return sum;
}

int main(int argc, char **) {
  int count = N + 1 - argc;
  for (int i = 0; i < N; i++) {
    keys[i] = slots[i] = i + 1;
    states[i] = i * 7 % N;
    edges[i + 1] = i + 1;
    names[i][0] = static_cast<char>('a' + i / 16), names[i][1] = static_cast<char>('a' + i % 16);
    entries[i] = {i + 1 < N ? &entries[i + 1] : nullptr, i, names[i]};
    text[i] = i + 1 < N ? 'a' : '\n';
  }
  long sum = repeat([=](int i) { return probe_masked(i + 1); }) +
             repeat([=](int i) { return probe_modulo(i + 1, count); }) +
             repeat([=](int i) { return probe_wrapped(i + 1, count); }) +
             repeat([=](int i) { return chain_by_name(entries, names[i])->hash; }) +
             repeat([=](int i) { return chain_by_callback(entries, i, names[i])->hash; }) +
             repeat([=](int i) { return chain_counted(entries, i)->hash; }) +
             repeat([=](int i) { return first_above(i, count); }) +
             repeat([=](int i) { return interval_of(i, count); }) +
             repeat([=](int i) { return probe_briefly(i + 1); }) +
             repeat([=](int i) { return in_whole_array(i + 1); }) +
             repeat([=](int i) { return list_length(entries, &entries[i]); }) +
             repeat([=](int i) { return line_length(text + i); }) +
             repeat([=](int i) { return run_automaton(i, count); }) +
             repeat([=](int i) { return partition(keys, 0, count - 1, N - i % 2), 0; });
  return !sum;
}
