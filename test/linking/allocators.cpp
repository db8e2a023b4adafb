// Whoever supplies the heap, a block begins with no history and its unread bytes go to its free.
// RUN: for flags in '' -DOWN_MALLOC -DOWN_NEW '-DOWN_MALLOC -static' '-DOWN_NEW -static'; do \
// RUN:   %buildxx_both -O2 $flags %s && %run_both && %dead_stores --in use | grep -v "^wasted=[0-9]* give" | %check || exit; done
// RUN: %if jemalloc %{ %buildxx_both -O2 -DJEMALLOC %s -ljemalloc && %run_both && %dead_stores --in use | %check %}
// RUN: %if jemalloc %{ %buildxx_both -O2 -DJEMALLOC %s && LD_PRELOAD=libjemalloc.so.2 %run ./watched && %dead_stores --in use | %check %}
#include <cassert>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <new>

#if defined OWN_MALLOC || defined OWN_NEW
// The last block is given out again, and holds a link while it is free.
alignas(16) static char pool[1 << 20];
static size_t used;
static void *volatile last;

static void *take(size_t size) {
  void *block = last;
  if (size == 16 && block && !*(void *volatile *)block)
    return last = nullptr, block;
  block = pool + used;
  used += (size + 15) & -16;
  return block;
}

static void give(void *block) {
  if (block)
    *(void *volatile *)block = nullptr, last = block;
}
#endif

#ifdef OWN_MALLOC
extern "C" {
[[gnu::noinline]] void *malloc(size_t size) { return take(size); }
[[gnu::noinline]] void free(void *block) { give(block); }
void *calloc(size_t count, size_t size) { return memset(take(count * size), 0, count * size); }
void *realloc(void *block, size_t size) { return block ? memmove(take(size), block, size) : take(size); }
}
#elif defined OWN_NEW
[[gnu::noinline]] void *operator new(size_t size) { return take(size); }
[[gnu::noinline]] void operator delete(void *block) noexcept { give(block); }
#endif

// CHECK:      losses: none
// CHECK-NEXT: unread=1600 use@free < main | use@malloc < main
// CHECK-NEXT: unread=800 use@delete < main | use@new < main
// CHECK-NEXT: end
[[gnu::noinline]] static void use() {
  auto *block = static_cast<volatile long *>(malloc(16));
  block[0] = 1, block[1] = 1; // @malloc
  free((void *)block); // @free
  block = static_cast<volatile long *>(operator new(16));
  block[0] = 1; // @new
  operator delete((void *)block); // @delete
}

int main() {
  for (int i = 0; i < 100; i++)
    use();
#ifdef JEMALLOC
  auto *control = (int (*)(const char *, void *, size_t *, void *, size_t))dlsym(RTLD_DEFAULT, "mallctl");
  uint64_t freed = 0;
  size_t size = sizeof freed;
  assert(!control("thread.deallocated", &freed, &size, nullptr, 0) && freed >= 3200);
#endif
}
