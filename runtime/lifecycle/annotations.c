/* annotations.c: the annotations of <ctxsan/ctxsan.h>. */
#define __SANITIZE_CTX__ 1

#include "core/base/near.h"
#include "core/base/watch.h"
#include "core/clients/clients.h"
#include "core/contexts/tree.h"
#include "core/objects/objects.h"
#include "core/owners/owners.h"
#include "lifecycle/output/output.h"
#include "platform/floats.h"
#include "platform/message.h"

#pragma GCC visibility push(default)
#include "ctxsan/ctxsan.h"
#include "platform/peek.h"
#pragma GCC visibility pop

void ctxsan_start(void) { ctx_watch_enable(true); }

void ctxsan_stop(void) { ctx_watch_enable(false); }

void ctxsan_dump(const char *label) {
  if (ctx_running)
    ctx_output_dump(label);
}

void ctxsan_object_begin(const volatile void *begin, size_t size, const char *name) {
  ctx_custom_begin((uintptr_t)begin, size, name);
}

void ctxsan_object_end(const volatile void *begin) {
  ctx_custom_end((uintptr_t)begin, ctx_call_handle(__ctxsan_tls.call));
}

static void show_array(const struct ctxsan_array *array) {
  ctxsan_object object = ctx_watch.objects ? ctx_object_of(array->address, array->size) : 0;
  uint32_t floats = ctx_floats_hold();
  CTX_DELIVER_WITH(on_array, array, object);
  ctx_floats_restore(floats);
}

void ctxsan_check_values(const volatile void *first, size_t count, size_t stride,
                         enum ctxsan_element type, double tolerance) {
  if (!CTX_WANTS(on_array) || !count)
    return;
  struct ctxsan_array array = {.address = (uintptr_t)first,
                               .count = count,
                               .context = ctxsan_current(),
                               .lane = type == CTXSAN_FLOAT    ? CTXSAN_LANE_FLOAT
                                       : type == CTXSAN_DOUBLE ? CTXSAN_LANE_DOUBLE
                                                               : CTXSAN_LANE_INTEGER,
                               .is_signed = type < CTXSAN_UINT8,
                               .tolerance = tolerance};
  array.size =
      array.lane == CTXSAN_LANE_INTEGER ? 1 << type % CTXSAN_UINT8 : ctx_float_size(array.lane);
  array.stride = stride ? stride : array.size;
  /* Without the flag this call does nothing, so a mistake in it must not end the program. */
  uint64_t reach;
  char byte;
  if ((unsigned)type > CTXSAN_DOUBLE)
    ctx_warn("ctxsan_check_values: %d is no enum ctxsan_element, so the array is skipped",
             (int)type);
  else if (__builtin_mul_overflow(count - 1, array.stride, &reach) ||
           !ctx_peek(&byte, (const void *)array.address, 1) ||
           !ctx_peek(&byte, (const void *)(array.address + reach + array.size - 1), 1))
    ctx_warn("ctxsan_check_values: %zu elements, %zu bytes apart, reach outside the program's "
             "memory, so the array is skipped",
             count, (size_t)array.stride);
  else
    show_array(&array);
}
