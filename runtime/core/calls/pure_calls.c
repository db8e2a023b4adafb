#include "core/calls/pure_calls.h"

#include "common/support/map.h"
#include "common/support/pages.h"
#include "core/clients/clients.h"
#include "core/contexts/tree.h"
#include "platform/peek.h"

_Thread_local struct ctxsan_summary __ctxsan_summary;

void ctx_pure_library_call(uint32_t handle, uint64_t function, uint64_t inputs) {
  struct ctxsan_pure_call call = {
      .context = handle, .function = function, .inputs = inputs, .reads_memory = true};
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

/* The callee might stop before a page that is not there. Bytes that are not all looked at must not
 * seem to repeat. */
CTXSAN_HOOK uint64_t __ctxsan_digest(uint64_t digest, uintptr_t address, uint64_t size,
                                     uint64_t is_string) {
  static _Thread_local uint64_t unknown;
  for (uint64_t i = 0; i < size; i++) {
    if (i == CTXSAN_MOST_DIGESTED ||
        (i && (address + i) % CTX_SMALLEST_PAGE == 0 && !ctx_page_is_readable(address + i)))
      return ctx_hash(digest, ++unknown << 8);
    unsigned char byte = ((const unsigned char *)address)[i];
    digest = (digest ^ byte) * 0x100000001B3u;
    if (is_string && !byte)
      break;
  }
  return digest;
}
