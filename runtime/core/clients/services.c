/* services.c: memory, and other small things, for clients. */
#include "common/support/out.h"
#include "common/support/pages.h"
#include "core/base/near.h"
#include "core/base/pool.h"
#include "core/base/watch.h"
#include "core/contexts/thread.h"
#include "ctxsan/client.h"
#include "platform/message.h"

#include <stdarg.h>

void *ctxsan_map(size_t size) { return ctx_pages_map_apart(size); }

void ctxsan_unmap(void *pages, size_t size) {
  if (pages)
    ctx_pages_unmap(pages, size);
}

void *ctxsan_take(size_t size) {
  static struct ctx_pool pool;
  return ctx_pool_take(ctx_own_thread ? &ctx_own_thread->pool : &pool, size);
}

bool ctxsan_near(uint64_t a, uint64_t b, unsigned size, enum ctxsan_lane lane) {
  unsigned width = ctx_float_size(lane);
  return width && width <= size && size <= 8 && ctx_near(a, b, size, lane, ctx_watch.tolerance);
}

void ctxsan_refuse(const char *format, ...) {
  char buffer[1024] = {0};
  struct ctx_out out = ctx_out_to(-1, buffer, sizeof buffer - 1);
  va_list arguments;
  va_start(arguments, format);
  ctx_out_vformat(&out, format, arguments);
  va_end(arguments);
  ctx_die("%s", buffer);
}
