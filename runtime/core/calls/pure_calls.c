#include "core/calls/pure_calls.h"

#include "common/support/map.h"
#include "common/support/pages.h"
#include "core/clients/clients.h"
#include "core/contexts/tree.h"
#include "platform/peek.h"

#include <string.h>

_Thread_local struct ctxsan_summary __ctxsan_summary;

void ctx_pure_library_call(uint32_t handle, uint64_t function, uint64_t inputs,
                           bool is_unverified) {
  struct ctxsan_pure_call call = {.context = handle,
                                  .function = function,
                                  .inputs = inputs,
                                  .reads_memory = true,
                                  .is_unverified = is_unverified};
  CTX_DELIVER(on_pure_call, &call);
}

/* A callback has no site of its own that a fix could change. */
CTXSAN_HOOK void __ctxsan_pure_call(uint64_t saved, const struct ctxsan_function *function,
                                    uint64_t arguments, uint64_t inputs, uint64_t instructions,
                                    uint64_t reads_memory) {
  if (!CTX_WANTS(on_pure_call) || !saved || saved & CTXSAN_CALL_NOTIFY || !ctx_call_site(saved))
    return;
  struct ctxsan_pure_call call = {.context = ctx_call_handle(saved),
                                  .function = (uintptr_t)function,
                                  .arguments = arguments,
                                  .inputs = ctx_hash(inputs, instructions),
                                  .instructions = instructions,
                                  .reads_memory = reads_memory};
  CTX_DELIVER(on_pure_call, &call);
}

/* Long data goes through several chains at once. */
uint64_t ctx_digest_bytes(uint64_t digest, const void *bytes, uint64_t size) {
  enum { WORD = sizeof(uint64_t), CHAINS = 4, BLOCK = CHAINS * WORD };
  const char *at = bytes, *end = at + size;
  if (size >= BLOCK) {
    uint64_t chains[CHAINS] = {0};
    for (; end - at >= BLOCK; at += BLOCK)
      for (size_t i = 0; i < CHAINS; i++)
        chains[i] = ctx_hash(chains[i] + 1, ctxsan_bits(at + i * WORD, WORD));
    for (size_t i = 0; i < CHAINS; i++)
      digest = ctx_hash(digest, chains[i]);
  }
  for (; end - at >= WORD; at += WORD)
    digest = ctx_hash(digest, ctxsan_bits(at, WORD));
  return ctx_hash(ctx_hash(digest, ctxsan_bits(at, end - at)), size + 1);
}

/* The callee might stop before a page that is not there. Bytes that are not all looked at must not
 * seem to repeat. */
CTXSAN_HOOK uint64_t __ctxsan_digest(uint64_t digest, uintptr_t address, uint64_t size,
                                     uint64_t is_string) {
  static _Thread_local uint64_t unknown;
  uint64_t length = 0,
           most = ctx_min(size, is_string ? CTXSAN_MOST_DIGESTED : CTXSAN_MOST_DIGESTED_BYTES);
  if (!is_string && size > most)
    return ctx_hash(digest, ++unknown << 8);
  do {
    uintptr_t at = address + length;
    if (length && (length == most || !ctx_page_is_readable(at)))
      return ctx_hash(digest, ++unknown << 8);
    uint64_t part = ctx_min(most - length, CTX_SMALLEST_PAGE - at % CTX_SMALLEST_PAGE);
    uint64_t used = is_string ? strnlen((const char *)at, part) : part;
    length += used;
    size = used < part ? length : size;
  } while (length < size);
  return ctx_digest_bytes(digest, (const void *)address, length);
}
