/* prefetcher.h: a stride prefetcher, which follows each instruction's addresses. */
#ifndef CTX_COMMON_MODEL_PREFETCHER_H
#define CTX_COMMON_MODEL_PREFETCHER_H

#include <stdbool.h>
#include <stdint.h>

enum { CTX_STREAMS = 256, CTX_PREFETCH_DEPTH = 2 };

/* Starts zeroed. */
struct ctx_prefetcher {
  struct ctx_stream {
    uint64_t address;
    int64_t stride;
    uint32_t instruction;
    bool is_running;
  } streams[CTX_STREAMS];
};

/* Returns 0, or a step: the next CTX_PREFETCH_DEPTH multiples of it are to be fetched. A stream
 * runs from the third address of a stride, and asks once for each line that it enters. */
static inline int64_t ctx_prefetcher_train(struct ctx_prefetcher *prefetcher, uint32_t instruction,
                                           uint64_t address, unsigned line_shift) {
  struct ctx_stream *stream = &prefetcher->streams[instruction % CTX_STREAMS], old = *stream;
  if (old.instruction != instruction || !old.address) {
    *stream = (struct ctx_stream){.address = address, .instruction = instruction};
    return 0;
  }
  int64_t stride = address - old.address, line = (int64_t)1 << line_shift;
  if (!stride)
    return 0;
  *stream = (struct ctx_stream){address, stride, instruction, stride == old.stride};
  if (!stream->is_running || (old.is_running && !((address ^ old.address) >> line_shift)))
    return 0;
  return stride >= line || stride <= -line ? stride : stride > 0 ? line : -line;
}

#endif
