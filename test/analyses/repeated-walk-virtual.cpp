// A search may test its elements with a virtual function, after which it reloads the vector's ends.
// RUN: %clangxx_ctx -O2 %s -o %t && %run_with(analyses=repeated-walk) %t
// RUN: %expect --labelled --metrics=wasted,walks

// Searches that share a test explain its loads between them.
// RUN: %run %t shared && ctxsan report %t.prof | grep '^#' > findings
// RUN: grep -c 'repeated-walk: .* in find_like' findings | grep -x 3 && count 3 < findings
#include "Inputs/access.h"

#include <vector>

enum { N = 100 };
volatile long kept;

struct Item {
  long number = 0;
  virtual long key() const { return number; }
  virtual bool is_like(const Item &other) const { return key() == other.key(); }
  virtual bool visit() { return ++number < 0; }
};

NOINLINE long find_like(const std::vector<Item *> &items, const Item &wanted) {
  for (size_t i = 0; i < items.size(); i++) // @like
    if (wanted.is_like(*items[i]))
      return static_cast<long>(i);
  return -1;
}

#define SEARCH(name)                                                         \
  NOINLINE long name(const std::vector<Item *> &items, const Item &wanted) { \
    for (Item *item : items)                                                 \
      if (wanted.is_like(*item))                                             \
        return item->number;                                                 \
    return -1;                                                               \
  }
SEARCH(find_like_too)
SEARCH(find_like_again)

NOINLINE long visit_all(const std::vector<Item *> &items) {
  for (size_t i = 0; i < items.size(); i++)
    if (items[i]->visit())
      return static_cast<long>(i);
  return -1;
}

int main(int argc, char **) {
  static Item all[N], wanted;
  wanted.number = 1;
  std::vector<Item *> items;
  for (Item &item : all)
    items.push_back(&item);
  for (int i = 0; argc > 1 && i < N * N; i++)
    for (auto *search : {find_like, find_like_too, find_like_again})
      FENCED(kept = search(items, wanted));
  for (int i = 0; i < N; i++)
    FENCED(kept = find_like(*OPAQUE(&items), wanted));
  for (int i = 0; i < N; i++)
    FENCED(kept = visit_all(*OPAQUE(&items)));
}
// repeated-walk: wasted=9900 walks=100 find_like@like | find_like@like
// repeated-walk: total steps=10000 wasted=9900
