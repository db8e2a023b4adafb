module;
#include <ctxsan/ctxsan.h>
#include <stddef.h>
export module cells;
#ifdef __SANITIZE_CTX__ // The scan must see this import, as the compiler does.
export import :watched;
#endif

static volatile size_t cell;
static volatile char own;

export [[gnu::noinline]] void waste() {
  cell = 1;
  cell = 2;
}

export [[gnu::noinline]] void ignored() {
  own = 1;
  own = 2;
}
