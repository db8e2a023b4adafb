#include "core/base/pool.h"

#include "common/support/pages.h"
#include "core/base/common.h"
#include "platform/message.h"

enum { FIRST_BLOCK = 16 << 10, LARGEST_BLOCK = 1 << 20, RESERVE = 8 << 20 };

struct ctx_pool_block {
  size_t size, used;
};

void *ctx_pool_take(struct ctx_pool *pool, size_t size) {
  size = ctx_round_up(size, 8);
  struct ctx_pool_block *block = CTX_LOAD(pool->block);
  if (block) {
    size_t offset = CTX_ADD(block->used, size);
    if (offset + size <= block->size)
      return (char *)block + offset;
  }
  size_t wanted = block ? ctx_min(2 * block->size, LARGEST_BLOCK) : FIRST_BLOCK;
  wanted = ctx_max(wanted, sizeof *block + size);
  block = ctx_pages_map(wanted);
  if (!block)
    return NULL;
  *block = (struct ctx_pool_block){wanted, sizeof *block + size};
  CTX_STORE(pool->block, block);
  return block + 1;
}

void *ctx_pool_require(struct ctx_pool *pool, size_t size) {
  static _Alignas(8) char reserve[RESERVE];
  static size_t used;
  void *memory = ctx_pool_take(pool, size);
  if (memory)
    return memory;
  size_t offset = CTX_ADD(used, ctx_round_up(size, 8));
  if (offset + size > sizeof reserve)
    ctx_die("out of memory, and the reserve for that is used up; raise the limit (ulimit -v)");
  return reserve + offset;
}
