/* scope.c: the loop that carries a pair. */
#include "ctxsan/client.h"

/* No loop is known until a thread has a clock. */
uint32_t ctxsan_scope_since(ctxsan_moment earlier) {
  (void)earlier;
  return 0;
}
