// Without -fsanitize=ctx the annotations compile to nothing, and with it or without they warn of nothing.
// RUN: for language in 'c -std=c99' 'c -std=c2x' 'c++ -std=c++11 -Wold-style-cast' 'c++ -std=c++20'; do \
// RUN:   flags="-x $language -Wall -Wextra -Wpedantic -Werror -I%checkout/include"; \
// RUN:   %clang $flags -c %s -o %t.o && test -z "$(llvm-nm -u %t.o)" && %clang %t.o -o %t && %t && \
// RUN:   %clang_ctx $flags -c %s -o %t.o && test "$(llvm-nm -u %t.o | grep -c ' ctxsan_')" = 5 || exit; done
// RUN: %if gcc %{ for language in c c++; do gcc -x $language -Wall -Wextra -Wno-comment -Werror -I%checkout/include -c %s -o %t.o || exit; done %}
#include <ctxsan/ctxsan.h>

static char pool[16];

// Arguments that only annotations use still count as used.
static void annotate(void *block, size_t size, const char *name) {
  ctxsan_object_begin(block, size, name);
  ctxsan_object_end(block);
}

int main(void) {
  int evaluated = 0;
  char local[4];
  annotate(pool, sizeof pool, "pool");
  if (evaluated)
    ctxsan_start();
  else
    ctxsan_stop();
  ctxsan_dump("label");
  ctxsan_dump(NULL);
  ctxsan_object_begin(local, sizeof local, "literal");
  ctxsan_object_begin(&evaluated, sizeof evaluated, NULL);
  ctxsan_object_begin(pool + evaluated++, 1, "cell");
  ctxsan_object_end(pool);
  return evaluated;
}
