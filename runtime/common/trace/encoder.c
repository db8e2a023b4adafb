#include "common/trace/encoder.h"

#include "common/support/map.h"

enum { LONGEST_RECORD = 1 + 7 * 10 };

void ctx_trace_start(struct ctx_trace_encoder *encoder, struct ctx_trace_buffer *buffer) {
  for (uint32_t i = 1; i < encoder->predictor.site_count; i++)
    buffer->numbers[buffer->sites[i].slot] = 0;
  *encoder = (struct ctx_trace_encoder){.predictor.sites = buffer->sites,
                                        .limit = CTX_TRACE_MAX_EVENTS,
                                        .end = buffer->bytes,
                                        .buffer = buffer};
  ctx_trace_restart(&encoder->predictor);
}

static inline uint8_t *put(uint8_t *at, uint64_t number) {
  for (; number >= 0x80; number >>= 7)
    *at++ = (uint8_t)(number | 0x80);
  *at++ = (uint8_t)number;
  return at;
}

static inline uint64_t folded(uint64_t distance) { return distance << 1 ^ -(distance >> 63); }

/* Each of these three writes its part of a record at *at, and returns its part of the token. */

static inline unsigned put_site(struct ctx_trace_encoder *encoder, uint64_t key, uint8_t **at) {
  struct ctx_trace_predictor *predictor = &encoder->predictor;
  struct ctx_trace_site *last = predictor->last, *site = last->other_next;
  if (last->next->key == key) {
    predictor->last = last->next;
    return CTX_TRACE_SITE_NEXT;
  }
  unsigned token = CTX_TRACE_SITE_OTHER;
  if (site->key != key) {
    uint16_t *numbers = encoder->buffer->numbers;
    uint16_t slot = ctx_hash(0, key) >> 48;
    _Static_assert(2 * CTX_TRACE_MAX_SITES == 1 << 16, "a slot wraps round by itself");
    while (numbers[slot] && predictor->sites[numbers[slot]].key != key)
      slot++;
    if (numbers[slot]) {
      token = CTX_TRACE_SITE_NUMBER;
      site = &predictor->sites[numbers[slot]];
      *at = put(*at, numbers[slot]);
    } else {
      token = CTX_TRACE_SITE_NEW;
      numbers[slot] = (uint16_t)predictor->site_count;
      site = ctx_trace_add_site(predictor, key);
      site->slot = slot;
      *at = put(put(*at, (uint64_t)ctx_trace_key_context(key) << 3 | ctx_trace_key_kind(key)),
                ctx_trace_key_detail(key));
    }
  }
  ctx_trace_set_next(last, site);
  predictor->last = site;
  return token;
}

static inline unsigned put_address(const struct ctx_trace_predictor *predictor, uint64_t address,
                                   uint8_t **at) {
  struct ctx_trace_site *site = predictor->last;
  if (ctx_trace_apply(site->rule) == address)
    return CTX_TRACE_BY_RULE;
  if (ctx_trace_apply(site->other_rule) == address) {
    ctx_trace_set_rule(site, site->other_rule);
    return CTX_TRACE_BY_OTHER_RULE;
  }
  uint64_t own = folded(address - site->address), nearest = UINT64_MAX;
  if (own >= 0x80) /* Nothing is shorter than one byte. */
    for (unsigned i = 0; i < CTX_TRACE_RECENT; i++) {
      uint64_t number = folded(address - predictor->recent[i]->address) * CTX_TRACE_RECENT + i;
      nearest = number < nearest ? number : nearest;
    }
  const uint64_t *base = &predictor->recent[nearest % CTX_TRACE_RECENT]->address;
  /* The second test fails if the product above overflowed. */
  bool is_nearer = nearest < own && nearest / CTX_TRACE_RECENT == folded(address - *base);
  base = is_nearer ? base : &site->address;
  ctx_trace_set_rule(site, (struct ctx_trace_rule){base, address - *base});
  *at = put(*at, is_nearer ? nearest : own);
  return is_nearer ? CTX_TRACE_FROM_RECENT : CTX_TRACE_FROM_ITSELF;
}

static inline unsigned put_object(struct ctx_trace_site *site, ctx_trace_locator *locate,
                                  uint8_t **at) {
  if (site->address - site->checked.begin < site->checked.size)
    return 0;
  uint32_t object = locate(site->address, &site->checked);
  bool is_large = object && site->checked.size >= CTX_TRACE_LARGE;
  struct ctx_trace_extent bounds = is_large ? site->checked : (struct ctx_trace_extent){0};
  if (object == site->object && bounds.begin == site->bounds.begin &&
      bounds.size == site->bounds.size)
    return 0;
  site->object = object;
  site->bounds = bounds;
  *at = put(*at, (uint64_t)object << 1 | is_large);
  if (is_large)
    *at = put(put(*at, site->address - bounds.begin), bounds.size);
  return CTX_TRACE_NEW_OBJECT;
}

static inline void add_unforeseen(struct ctx_trace_encoder *encoder, ctx_trace_locator *locate,
                                  struct ctxsan_step step) {
  struct ctx_trace_predictor *predictor = &encoder->predictor;
  uint32_t run = encoder->events++ - encoder->recorded;
  uint8_t *at = encoder->end + 1;
  if (run >= CTX_TRACE_LONG_RUN) {
    at = put(at, run - CTX_TRACE_LONG_RUN);
    run = CTX_TRACE_LONG_RUN;
  }
  unsigned token = put_site(encoder, step.key, &at);
  struct ctx_trace_site *site = predictor->last;
  if (ctx_trace_has_address(step.key)) {
    token |= put_address(predictor, step.address, &at);
    ctx_trace_visit(predictor, site, step.address);
    token |= put_object(site, locate, &at);
    site->count++;
  }
  if (!token)
    return;
  *encoder->end = (uint8_t)(token | run << CTX_TRACE_RUN_SHIFT);
  encoder->end = at;
  encoder->recorded = encoder->events;
  if (at > encoder->buffer->bytes + CTX_TRACE_MAX_BYTES - LONGEST_RECORD ||
      predictor->site_count == CTX_TRACE_MAX_SITES)
    encoder->limit = encoder->events;
}

/* Most of the time goes here, so the predictor's state is in registers. */
static inline const struct ctxsan_step *add_foreseen(struct ctx_trace_encoder *encoder,
                                                     const struct ctxsan_step *step,
                                                     const struct ctxsan_step *end) {
  const struct ctxsan_step *first = step;
  struct ctx_trace_site *last = encoder->predictor.last;
  uint32_t accesses = encoder->predictor.accesses;
  for (; step < end; step++) {
    /* Sites lie in the order in which they first ran. To guess so spares waiting for the link. */
    struct ctx_trace_site *site = last + 1, *next = last->next;
    uintptr_t guess = (uintptr_t)site;
    __asm__("" : "+r"(guess));
    if (guess != (uintptr_t)next) {
      __asm__ volatile("");
      site = next;
    }
    if (site->key != step->key)
      break;
    if (ctx_trace_has_address(step->key)) {
      uint64_t address = step->address;
      if (ctx_trace_apply(site->rule) != address ||
          address - site->checked.begin >= site->checked.size)
        break;
      site->address = address;
      encoder->predictor.recent[accesses++ % CTX_TRACE_RECENT] = site;
      site->count++;
    }
    last = site;
  }
  encoder->predictor.last = last;
  encoder->predictor.accesses = accesses;
  encoder->events += (uint32_t)(step - first);
  return step;
}

const struct ctxsan_step *ctx_trace_add(struct ctx_trace_encoder *encoder,
                                        ctx_trace_locator *locate, const struct ctxsan_step *step,
                                        const struct ctxsan_step *end) {
  if (end - step > encoder->limit - encoder->events)
    end = step + (encoder->limit - encoder->events);
  while (!ctx_trace_is_full(encoder) && (step = add_foreseen(encoder, step, end)) < end &&
         step->key)
    add_unforeseen(encoder, locate, *step++);
  return step;
}

void ctx_trace_forget_objects(struct ctx_trace_encoder *encoder) {
  for (uint32_t i = 1; i < encoder->predictor.site_count; i++)
    encoder->predictor.sites[i].checked.size = 0;
}

struct ctx_trace_block *ctx_trace_finish(struct ctx_trace_encoder *encoder, uint32_t thread,
                                         const struct ctx_checksum *tables) {
  struct ctx_trace_block *block = &encoder->buffer->block;
  *block = (struct ctx_trace_block){.kind = CTX_TRACE_EVENTS,
                                    .size = (uint32_t)(encoder->end - encoder->buffer->bytes),
                                    .thread = thread,
                                    .events = encoder->events,
                                    .accesses = encoder->predictor.accesses};
  block->checksum = ctx_trace_checksum(tables, block);
  return block;
}

uint32_t ctx_trace_checksum(const struct ctx_checksum *tables,
                            const struct ctx_trace_block *block) {
  return ctx_checksum_extend(tables, 0, (const char *)block + sizeof block->checksum,
                             sizeof *block - sizeof block->checksum + block->size);
}
