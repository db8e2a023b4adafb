/* blocks.h: tells clients of heap blocks alone, which leaves variables on their fast paths. */
#ifndef CTX_CORE_OBJECTS_BLOCKS_H
#define CTX_CORE_OBJECTS_BLOCKS_H

#include "core/clients/clients.h"

/* The block that this thread allocated last, until it frees any. */
extern CTX_HIDDEN _Thread_local uintptr_t ctx_newest_block;

/* Test CTX_WANTS(on_block) first. */
CTX_INLINE void ctx_tell_block(struct ctxsan_block block) {
  if (block.step != CTXSAN_BLOCK_FILLED)
    ctx_newest_block = block.step == CTXSAN_BLOCK_ALLOCATED ? block.address : 0;
  CTX_DELIVER(on_block, &block);
}

#endif
