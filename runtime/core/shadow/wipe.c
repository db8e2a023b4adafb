/* wipe.c: giving a page back costs two faults on its next use, and with threads an interrupt for
 * each processor. That is as dear as scanning dozens of pages, so busy blocks are kept. */
#include "core/shadow/wipe.h"

#include "common/support/syscall.h"
#include "core/base/common.h"
#include "core/base/lock.h"
#include "platform/layout.h"

#include <string.h>

enum {
  BLOCK = 1 << 16,
  SPAN = 64 * BLOCK,
  STEP = 256,
};

bool ctx_clear_sparingly(char *at, size_t size) {
  bool was_used = false;
  for (; size >= STEP; at += STEP, size -= STEP) {
    uint64_t any = 0;
    for (unsigned i = 0; i < STEP; i += 8)
      any |= ctx_read(at + i, 8);
    if (any)
      memset(at, 0, STEP);
    was_used |= any != 0;
  }
  memset(at, 0, size);
  return was_used || size;
}

/* What is present only guides the choice, since a page may be swapped out. */
static void wipe_pages(char *begin, size_t size, size_t page, bool keeps_idle) {
  size_t sparsest = ctx_is_only_thread() ? 8 : 16; /* One page present in so many. */
  uint8_t present[SPAN / CTX_SMALLEST_PAGE] = {0};
  char *unwanted = begin, *end = begin + size;
  bool is_known = !ctx_syscall(SYS_mincore, begin, size, present);
  for (char *block = begin; is_known && block < end; block += BLOCK) {
    size_t pages = ctx_min(BLOCK, end - block) / page, count = 0;
    for (size_t i = 0; i < pages; i++)
      count += present[(block - begin) / page + i] & 1;
    if (count * sparsest < pages || !(ctx_clear_sparingly(block, pages * page) || keeps_idle))
      continue;
    if (unwanted < block)
      ctx_pages_release(unwanted, block - unwanted);
    unwanted = block + pages * page;
  }
  if (unwanted < end)
    ctx_pages_release(unwanted, end - unwanted);
}

void ctx_wipe(void *begin, size_t size, bool keeps_idle) {
  size_t page = CTX_PAGE;
  uintptr_t end = (uintptr_t)begin + size;
  uintptr_t first = ctx_min(ctx_round_up((uintptr_t)begin, page), end);
  uintptr_t last = ctx_max(ctx_round_down(end, page), first);
  ctx_clear_sparingly(begin, first - (uintptr_t)begin);
  for (uintptr_t at = first; at < last; at += SPAN)
    wipe_pages((char *)at, ctx_min(SPAN, last - at), page, keeps_idle);
  ctx_clear_sparingly((char *)last, end - last);
}
