/* encoder.h: turns one thread's events into blocks. It allocates nothing and writes nowhere. */
#ifndef CTX_TRACE_ENCODER_H
#define CTX_TRACE_ENCODER_H

#include "profile/format.h"
#include "trace/format.h"

#include <stdbool.h>

/* Large, and touched only as far as it is needed. It starts zeroed. */
struct ctx_trace_room {
  struct ctx_trace_site sites[CTX_TRACE_MAX_SITES];
  uint16_t numbers[2 * CTX_TRACE_MAX_SITES]; /* Of sites, by the hash of their keys. */
  struct ctx_trace_block block;
  uint8_t bytes[CTX_TRACE_MAX_BYTES];
};

/* Returns the object at an address, and a range around it that has the same answer. For an object
 * that is not 0, those are its bounds. */
typedef uint32_t ctx_trace_locator(uint64_t address, struct ctx_trace_extent *extent);

struct ctx_trace_encoder {
  struct ctx_trace_predictor predictor;
  uint32_t events, limit; /* The block is full when they are equal. */
  uint32_t recorded;      /* The events up to the end of the last record. */
  uint8_t *end;
  struct ctx_trace_room *room;
};

/* Until it is started, a zeroed encoder is full. */
void ctx_trace_start(struct ctx_trace_encoder *encoder, struct ctx_trace_room *room);

static inline bool ctx_trace_is_full(const struct ctx_trace_encoder *encoder) {
  return encoder->events == encoder->limit;
}

/* Adds an event if it is the one foreseen and the block has room, and then returns its site. */
static inline struct ctx_trace_site *ctx_trace_try(struct ctx_trace_encoder *encoder, uint64_t key,
                                                   bool has_address, uint64_t address) {
  if (ctx_trace_is_full(encoder))
    return NULL;
  struct ctx_trace_site *site = encoder->predictor.last->next;
  if (site->key != key)
    return NULL;
  if (has_address) {
    if (ctx_trace_apply(site->rule) != address ||
        address - site->checked.begin >= site->checked.size)
      return NULL;
    ctx_trace_visit(&encoder->predictor, site, address);
  }
  encoder->events++;
  return encoder->predictor.last = site;
}

/* Adds any event to a block that is not full. */
struct ctx_trace_site *ctx_trace_add(struct ctx_trace_encoder *encoder, uint64_t key,
                                     uint64_t address, ctx_trace_locator *locate);

/* Makes each site ask for its object again. */
void ctx_trace_forget_objects(struct ctx_trace_encoder *encoder);

/* Completes the room's block, which is good until the encoder is started again. */
struct ctx_trace_block *ctx_trace_finish(struct ctx_trace_encoder *encoder, uint32_t thread,
                                         const struct ctx_checksum *tables);

/* What the checksum of a block should be. Its bytes follow it. */
uint32_t ctx_trace_checksum(const struct ctx_checksum *tables, const struct ctx_trace_block *block);

#endif
