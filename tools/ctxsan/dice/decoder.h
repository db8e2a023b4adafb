/* decoder.h: turns a block of a trace back into events. It trusts nothing in the block. */
#ifndef CTX_DICE_DECODER_H
#define CTX_DICE_DECODER_H

#include "common/support/map.h"
#include "common/trace/format.h"

/* The pairs of an index block, sorted by `in_trace`. */
struct ctx_trace_names {
  const struct ctx_trace_pair *pairs;
  uint32_t count;
};

struct ctx_trace_decoder {
  struct ctx_trace_predictor predictor; /* Give it room for CTX_TRACE_MAX_SITES sites. */
  struct ctx_trace_names contexts, objects;
  const uint8_t *at, *end;
  uint32_t left; /* The events still to come. */
  uint32_t run;  /* Those of them before the next record. */
  unsigned token;
  bool is_corrupt;
};

/* The block's bytes follow it. */
void ctx_trace_open_block(struct ctx_trace_decoder *decoder, const struct ctx_trace_block *block);

const struct ctx_trace_site *ctx_trace_read_record(struct ctx_trace_decoder *decoder);

/* The next event, as its site then stands, with the profile's own numbers for its context and its
 * object. Null at the end of the block, and at a fault, which sets `is_corrupt`. */
static inline const struct ctx_trace_site *ctx_trace_read(struct ctx_trace_decoder *decoder) {
  struct ctx_trace_site *site = decoder->predictor.last->next;
  if (!decoder->run || site->key == CTX_TRACE_NO_SITE)
    return ctx_trace_read_record(decoder);
  decoder->run--;
  decoder->left--;
  if (ctx_trace_has_address(site->key))
    ctx_trace_visit(&decoder->predictor, site, ctx_trace_apply(site->rule));
  return decoder->predictor.last = site;
}

#endif
