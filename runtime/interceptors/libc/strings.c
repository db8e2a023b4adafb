/* strings.c: copying, comparing and searching. Counts follow the C standard's description of each
 * function, not the wider accesses that glibc's vector code makes. */
#include <ctype.h>
#include <wctype.h>

#include "core/objects/blocks.h"
#include "interceptors/libc/ranges.h"

/* False if a _chk function is about to abort. */
static bool fits(const struct ctx_effect *effect, const struct ctx_call *call, size_t units) {
  return units <= ctx_operand(call, effect->extra, SIZE_MAX);
}

static void tell_if_new(const struct ctx_call *call, void *to, const void *from, size_t size) {
  if ((uintptr_t)to == ctx_newest_block && size && CTX_WANTS(on_block))
    ctx_tell_block((struct ctxsan_block){(uintptr_t)to, size, call->handle, CTXSAN_BLOCK_FILLED,
                                         .source = (uintptr_t)from});
}

static void copy(const struct ctx_call *call, void *to, const void *from, size_t size) {
  ctx_call_load(call, from, size);
  ctx_call_store(call, to, from, size);
  tell_if_new(call, to, from, size);
}

void ctx_libc_duplicate_after(const struct ctx_effect *effect, struct ctx_call *call) {
  void *to = (void *)call->result;
  if (to)
    tell_if_new(call, to, ctx_pointer(call, effect->at), ctx_string_size(to, 1, SIZE_MAX));
}

void ctx_libc_copy(const struct ctx_effect *effect, struct ctx_call *call) {
  size_t units = ctx_limit(effect, call);
  if (fits(effect, call, units))
    copy(call, ctx_pointer(call, effect->at), ctx_pointer(call, effect->with),
         units * effect->size);
}

void ctx_libc_copy_through(const struct ctx_effect *effect, struct ctx_call *call) {
  const char *from = ctx_pointer(call, effect->with);
  char last = (char)ctx_operand(call, effect->extra, 0);
  size_t size = 0, limit = ctx_limit(effect, call);
  while (size < limit && from[size] != last)
    size++;
  copy(call, ctx_pointer(call, effect->at), from, ctx_min(size + 1, limit));
}

void ctx_libc_copy_string(const struct ctx_effect *effect, struct ctx_call *call) {
  char *to = ctx_pointer(call, effect->at);
  const char *from = ctx_pointer(call, effect->with);
  size_t unit = effect->size, limit = ctx_limit(effect, call);
  size_t kept = effect->flags & CTX_APPENDING ? ctx_string_length(to, unit, SIZE_MAX) : 0;
  size_t length = ctx_string_length(from, unit, limit);
  size_t copied = ctx_min(length + 1, limit);
  size_t stored = effect->flags & CTX_PADDING ? limit : length + 1;
  if (!fits(effect, call, kept + stored))
    return;
  if (effect->flags & CTX_APPENDING)
    ctx_call_load(call, to, (kept + 1) * unit);
  copy(call, to + kept * unit, from, copied * unit);
  if (stored > copied)
    ctx_call_fill(call, to + (kept + copied) * unit, 0, (stored - copied) * unit);
}

void ctx_libc_fill(const struct ctx_effect *effect, struct ctx_call *call) {
  size_t units = ctx_limit(effect, call);
  uint8_t value = effect->count - 1;
  if (fits(effect, call, units))
    ctx_call_fill(call, ctx_pointer(call, effect->at),
                  value == effect->at ? 0 : (unsigned char)ctx_operand(call, value, 0), units);
}

/* With no ctx_call_may_store first, the old bytes are unknown and the store cannot be silent. */
void ctx_libc_wipe_after(const struct ctx_effect *effect, struct ctx_call *call) {
  void *to = ctx_pointer(call, effect->at);
  ctx_call_stored(call, to, ctx_limit(effect, call));
  ctx_take_as_read(to, ctx_limit(effect, call));
}

static bool leaves_block(const void *begin, size_t size) {
  return size > CTX_BLOCK - (uintptr_t)begin % CTX_BLOCK;
}

void ctx_libc_compare(const struct ctx_effect *effect, struct ctx_call *call) {
  const void *a = ctx_pointer(call, effect->at), *b = ctx_pointer(call, effect->with);
  size_t size = ctx_extent_size(effect, call);
  /* Programs get away with a length that runs off the mapping, if there is a difference first. */
  if ((leaves_block(a, size) || leaves_block(b, size)) && memcmp(a, b, size) != 0) {
    ctx_try_load(call, a, size);
    ctx_try_load(call, b, size);
  } else {
    ctx_call_load(call, a, size);
    ctx_call_load(call, b, size);
  }
}

static uint32_t folded(uint32_t character, size_t unit) {
  return unit == 1 ? (uint32_t)tolower((int)character) : towlower(character);
}

void ctx_libc_compare_strings(const struct ctx_effect *effect, struct ctx_call *call) {
  size_t unit = effect->size, units = 0, limit = ctx_limit(effect, call);
  struct ctx_text a = ctx_text_of(effect, call);
  struct ctx_text b = {(const char *)call->args[effect->with - 1], unit};
  while (units < limit) {
    uint32_t x = ctx_text_at(a, units), y = ctx_text_at(b, units);
    units++;
    if (x == y ? !x : !(effect->flags & CTX_ANY_CASE) || folded(x, unit) != folded(y, unit))
      break;
  }
  ctx_call_load(call, a.at, units * unit);
  ctx_call_load(call, b.at, units * unit);
}

void ctx_libc_search_after(const struct ctx_effect *effect, struct ctx_call *call) {
  const char *from = ctx_pointer(call, effect->at), *match = (const char *)call->result;
  if (!match) {
    ctx_call_load(call, from, ctx_extent_size(effect, call));
    return;
  }
  size_t units = effect->with
                     ? ctx_string_length(ctx_pointer(call, effect->with), effect->size, SIZE_MAX)
                     : ctx_operand(call, effect->extra, 1);
  ctx_call_load(call, from, (size_t)(match - from) + units * effect->size);
}

void ctx_libc_search_back_after(const struct ctx_effect *effect, struct ctx_call *call) {
  uintptr_t begin = ctx_operand(call, effect->at, 0), match = call->result ? call->result : begin;
  ctx_call_load(call, (const void *)match, begin + ctx_limit(effect, call) - match);
}

void ctx_libc_span_after(const struct ctx_effect *effect, struct ctx_call *call) {
  ctx_call_load(call, ctx_pointer(call, effect->at), (call->result + 1) * effect->size);
}

void ctx_libc_decode_after(const struct ctx_effect *effect, struct ctx_call *call) {
  const void *from = ctx_pointer(call, effect->at);
  size_t limit = ctx_min(ctx_limit(effect, call), MB_LEN_MAX);
  if (!from)
    return;
  if (ctx_result(call) < 0) /* Invalid or incomplete, at a byte that the result does not give. */
    ctx_take_as_read(from, limit);
  else
    ctx_call_load(call, from, ctx_min(call->result ? call->result : 1, limit));
}

void ctx_libc_convert(const struct ctx_effect *effect, struct ctx_call *call) {
  const void *const *cursor = ctx_pointer(call, effect->at);
  ctx_call_load(call, cursor, sizeof *cursor);
  ctx_try_take_string(*cursor, effect->size, ctx_limit(effect, call));
}
