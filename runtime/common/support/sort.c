/* sort.c: quicksort, which turns to heapsort for short runs and when its pivots keep failing. */
#include "common/support/sort.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { SHORT_RUN = 6 };

struct sorter {
  char *array;
  size_t size;
  ctx_compare *compare;
  void *context;
};

static bool less(const struct sorter *s, size_t i, size_t j) {
  return s->compare(s->array + i * s->size, s->array + j * s->size, s->context) < 0;
}

static void swap(const struct sorter *s, size_t i, size_t j) {
  char *a = s->array + i * s->size, *b = s->array + j * s->size;
  size_t at = 0;
  for (uint32_t x, y; at + sizeof x <= s->size; at += sizeof x) {
    memcpy(&x, a + at, sizeof x);
    memcpy(&y, b + at, sizeof y);
    memcpy(a + at, &y, sizeof y);
    memcpy(b + at, &x, sizeof x);
  }
  for (; at < s->size; at++) {
    char x = a[at];
    a[at] = b[at];
    b[at] = x;
  }
}

static void sift_down(const struct sorter *s, size_t first, size_t count, size_t node) {
  for (size_t child; (child = 2 * node + 1) < count; node = child) {
    child += child + 1 < count && less(s, first + child, first + child + 1);
    if (!less(s, first + node, first + child))
      return;
    swap(s, first + node, first + child);
  }
}

static void heap_sort(const struct sorter *s, size_t first, size_t count) {
  for (size_t node = count / 2; node--;)
    sift_down(s, first, count, node);
  while (count > 1) {
    swap(s, first, first + --count);
    sift_down(s, first, count, 0);
  }
}

/* Partitions around the middle element, and returns where it ends up. */
static size_t partition(const struct sorter *s, size_t first, size_t end) {
  swap(s, first, first + (end - first) / 2);
  for (size_t low = first, high = end;; swap(s, low, high)) {
    while (++low < end && less(s, low, first))
      ;
    while (less(s, first, --high))
      ;
    if (low >= high) {
      swap(s, first, high);
      return high;
    }
  }
}

/* Recurses only into the smaller side, so at most log2(count) deep. */
static void quick_sort(const struct sorter *s, size_t first, size_t end, int attempts) {
  while (end - first > SHORT_RUN && attempts--) {
    size_t pivot = partition(s, first, end);
    if (pivot - first < end - pivot) {
      quick_sort(s, first, pivot, attempts);
      first = pivot + 1;
    } else {
      quick_sort(s, pivot + 1, end, attempts);
      end = pivot;
    }
  }
  heap_sort(s, first, end - first);
}

void ctx_sort(void *array, size_t count, size_t size, ctx_compare *compare, void *context) {
  struct sorter s = {array, size, compare, context};
  quick_sort(&s, 0, count, 2 * (64 - __builtin_clzll(count | 1)));
}

void ctx_sort_first(void *array, size_t count, size_t first, size_t size, ctx_compare *compare,
                    void *context) {
  struct sorter s = {array, size, compare, context};
  first = first < count ? first : count;
  for (size_t node = first < count ? first / 2 : 0; node--;)
    sift_down(&s, 0, first, node);
  for (size_t i = first; i < count && first; i++) {
    if (!less(&s, i, 0))
      continue;
    swap(&s, i, 0);
    sift_down(&s, 0, first, 0);
  }
  ctx_sort(array, first, size, compare, context);
}
