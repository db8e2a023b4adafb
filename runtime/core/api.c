/* api.c: the annotations of <ctxsan/ctxsan.h>. */
#define __SANITIZE_CTX__ 1

#include "core/objects.h"
#include "core/output.h"
#include "core/tree.h"
#include "core/watch.h"

#pragma GCC visibility push(default)
#include "ctxsan/ctxsan.h"
#pragma GCC visibility pop

void ctxsan_start(void) { ctx_watch_enable(true); }

void ctxsan_stop(void) { ctx_watch_enable(false); }

void ctxsan_dump(const char *label) {
  if (ctx_running)
    ctx_output_dump(label);
}

void ctxsan_object_begin(const volatile void *begin, size_t size, const char *name) {
  (void)name;
  ctx_custom_begin((uintptr_t)begin, size);
}

void ctxsan_object_end(const volatile void *begin) {
  ctx_custom_end((uintptr_t)begin, ctx_call_handle(__ctxsan_tls.call));
}
