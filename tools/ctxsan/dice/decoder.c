#include "ctxsan/dice/decoder.h"

static inline uint64_t get(struct ctx_trace_decoder *decoder) {
  uint64_t number = 0;
  for (unsigned shift = 0; shift < 64 && decoder->at < decoder->end; shift += 7) {
    uint8_t byte = *decoder->at++;
    number |= (uint64_t)(byte & 0x7f) << shift;
    if (byte < 0x80)
      return number;
  }
  decoder->is_corrupt = true;
  return 0;
}

static uint64_t unfolded(uint64_t number) { return number >> 1 ^ -(number & 1); }

/* A thread may write a block while another makes the index, so a name may be missing. */
static uint32_t name_of(struct ctx_trace_names names, uint64_t number) {
  uint32_t low = 0, high = names.count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (names.pairs[middle].in_trace < number)
      low = middle + 1;
    else
      high = middle;
  }
  return low < names.count && names.pairs[low].in_trace == number ? names.pairs[low].in_profile : 0;
}

static inline void read_token(struct ctx_trace_decoder *decoder) {
  if (decoder->at == decoder->end) {
    decoder->run = decoder->left;
    return;
  }
  decoder->token = *decoder->at++;
  uint64_t run = decoder->token >> CTX_TRACE_RUN_SHIFT;
  if (run == CTX_TRACE_LONG_RUN)
    run += get(decoder);
  decoder->is_corrupt |= run >= decoder->left;
  decoder->run = decoder->is_corrupt ? 0 : (uint32_t)run;
}

void ctx_trace_open_block(struct ctx_trace_decoder *decoder, const struct ctx_trace_block *block) {
  ctx_trace_restart(&decoder->predictor);
  decoder->at = (const uint8_t *)(block + 1);
  decoder->end = decoder->at + block->size;
  decoder->left = block->events;
  decoder->is_corrupt = false;
  read_token(decoder);
}

static struct ctx_trace_site *read_new_site(struct ctx_trace_decoder *decoder) {
  uint64_t first = get(decoder), detail = get(decoder), context = first >> 3, kind = first & 7;
  bool is_valid = kind < CTX_TRACE_BRANCH ? detail - 1 < CTX_TRACE_MAX_SIZE
                                          : kind < CTX_TRACE_KINDS && detail <= UINT32_MAX;
  if (!is_valid || context != ctx_trace_key_context(context) ||
      decoder->predictor.site_count == CTX_TRACE_MAX_SITES)
    return decoder->predictor.sites;
  struct ctx_trace_site *site = ctx_trace_add_site(
      &decoder->predictor, ctx_trace_key(kind, (uint32_t)context, (uint32_t)detail));
  site->context = name_of(decoder->contexts, context);
  return site;
}

/* Site 0 if the record names none. */
static struct ctx_trace_site *read_site(struct ctx_trace_decoder *decoder) {
  struct ctx_trace_predictor *predictor = &decoder->predictor;
  struct ctx_trace_site *last = predictor->last, *site = last->other_next;
  unsigned way = decoder->token & CTX_TRACE_SITE_MASK;
  if (way == CTX_TRACE_SITE_NEXT)
    return last->next;
  if (way == CTX_TRACE_SITE_NUMBER) {
    uint64_t number = get(decoder);
    site = &predictor->sites[number < predictor->site_count ? number : 0];
  } else if (way == CTX_TRACE_SITE_NEW) {
    site = read_new_site(decoder);
  }
  ctx_trace_set_next(last, site);
  return site;
}

static void read_address(struct ctx_trace_decoder *decoder, struct ctx_trace_site *site) {
  unsigned way = decoder->token & CTX_TRACE_ADDRESS_MASK;
  if (way == CTX_TRACE_BY_OTHER_RULE) {
    ctx_trace_set_rule(site, site->other_rule);
  } else if (way == CTX_TRACE_FROM_ITSELF) {
    ctx_trace_set_rule(site, (struct ctx_trace_rule){&site->address, unfolded(get(decoder))});
  } else if (way == CTX_TRACE_FROM_RECENT) {
    uint64_t number = get(decoder);
    const uint64_t *base = &decoder->predictor.recent[number % CTX_TRACE_RECENT]->address;
    ctx_trace_set_rule(site, (struct ctx_trace_rule){base, unfolded(number / CTX_TRACE_RECENT)});
  }
  ctx_trace_visit(&decoder->predictor, site, ctx_trace_apply(site->rule));
}

static void read_object(struct ctx_trace_decoder *decoder, struct ctx_trace_site *site) {
  uint64_t number = get(decoder);
  site->object = name_of(decoder->objects, number >> 1);
  site->bounds.begin = number & 1 ? site->address - get(decoder) : 0;
  site->bounds.size = number & 1 ? get(decoder) : 0;
}

const struct ctx_trace_site *ctx_trace_read_record(struct ctx_trace_decoder *decoder) {
  if (!decoder->left || decoder->is_corrupt)
    return NULL;
  struct ctx_trace_site *site = decoder->run ? decoder->predictor.sites : read_site(decoder);
  decoder->is_corrupt |= site->key == CTX_TRACE_NO_SITE;
  if (ctx_trace_has_address(site->key)) {
    read_address(decoder, site);
    if (decoder->token & CTX_TRACE_NEW_OBJECT)
      read_object(decoder, site);
  }
  decoder->left--;
  read_token(decoder);
  if (!decoder->is_corrupt)
    return decoder->predictor.last = site;
  decoder->run = 0;
  return NULL;
}
