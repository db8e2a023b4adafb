/* encoder.h: turns one thread's events into blocks. It allocates nothing and writes nowhere. */
#ifndef CTX_COMMON_TRACE_ENCODER_H
#define CTX_COMMON_TRACE_ENCODER_H

#include "common/profile/format.h"
#include "common/trace/format.h"
#include "ctxsan/client.h"

#include <stdbool.h>

/* Large, and touched only as far as it is needed. It starts zeroed. */
struct ctx_trace_buffer {
  struct ctx_trace_site sites[CTX_TRACE_MAX_SITES];
  uint16_t numbers[2 * CTX_TRACE_MAX_SITES]; /* Of sites, by the hash of their keys. */
  struct ctx_trace_block block;
  uint8_t bytes[CTX_TRACE_MAX_BYTES];
};

struct ctx_trace_encoder {
  struct ctx_trace_predictor predictor;
  uint32_t events, limit; /* The block is full when they are equal. */
  uint32_t recorded;      /* The events up to the end of the last record. */
  uint8_t *end;
  struct ctx_trace_buffer *buffer;
};

/* Until it is started, a zeroed encoder is full. */
void ctx_trace_start(struct ctx_trace_encoder *encoder, struct ctx_trace_buffer *buffer);

static inline bool ctx_trace_is_full(const struct ctx_trace_encoder *encoder) {
  return encoder->events == encoder->limit;
}

/* Returns the object at an address, and a range around it that has the same answer. For an object
 * that is not 0, the range begins where the object does, and for a large one it is all of it. */
typedef uint32_t ctx_trace_locator(uint64_t address, struct ctx_trace_extent *extent);

/* Adds steps until the block is full or one is zero. Returns the first that it has not added. */
const struct ctxsan_step *ctx_trace_add(struct ctx_trace_encoder *encoder,
                                        ctx_trace_locator *locate, const struct ctxsan_step *step,
                                        const struct ctxsan_step *end);

/* Makes each site ask for its object again. */
void ctx_trace_forget_objects(struct ctx_trace_encoder *encoder);

/* Completes the buffer's block, which is good until the encoder is started again. */
struct ctx_trace_block *ctx_trace_finish(struct ctx_trace_encoder *encoder, uint32_t thread,
                                         const struct ctx_checksum *tables);

/* What the checksum of a block should be. Its bytes follow it. */
uint32_t ctx_trace_checksum(const struct ctx_checksum *tables, const struct ctx_trace_block *block);

#endif
