/* assembly.c: the memory operands of inline assembly, which are counted as a model's accesses are.
 * An operand's type is only a promise to the compiler: prefetches name bytes that are not there,
 * and a buffer of unknown length is often given a huge size. */
#include "core/accesses/dispatch.h"
#include "core/calls/call.h"
#include "core/shadow/shadow.h"
#include "ctxsan/events.h"

enum { LARGEST_OPERAND = 1 << 20 };

/* That of the latest statement's outputs, and whether it is still to run. */
static _Thread_local struct ctx_call statement;
static _Thread_local bool is_gathering;

static bool has_history(uintptr_t address) {
  const struct ctx_chunk *chunk = ctx_chunk_at(address);
  uint64_t offset = ctx_chunk_offset(address);
  return chunk && chunk->state[offset] && !(chunk->loans[offset / CTX_CARD] & CTX_IS_UNREADABLE);
}

static bool is_there(uintptr_t address, uint64_t size) {
  if (size > LARGEST_OPERAND || address < CTX_SMALLEST_PAGE || address >> CTX_ADDRESS_BITS)
    return false;
  for (uintptr_t at = address; at < address + size; at = (at | (CTX_SMALLEST_PAGE - 1)) + 1)
    if (!has_history(at) && !ctx_page_is_readable(at))
      return false;
  return true;
}

/* Assembly is often how a program makes its own atomic operations, which do not race. */
void __ctxsan_operand_load(uintptr_t address, uint64_t size, uint32_t handle, uint32_t lane) {
  struct ctx_access access = ctx_loading(address, size, handle, lane, (const void *)address);
  access.origin = CTXSAN_ACCESS_ATOMIC;
  if (is_there(address, size))
    ctx_access_load(access);
  else
    ctx_take_object_as_read((const void *)address);
}

void __ctxsan_operand_storing(uintptr_t address, uint64_t size) {
  if (!is_gathering)
    statement.ticket = 0;
  is_gathering = true;
  if (size <= LARGEST_OPERAND)
    ctx_call_may_store(&statement, (void *)address, size);
}

void __ctxsan_operand_stored(uintptr_t address, uint64_t size, uint32_t handle, uint32_t lane) {
  is_gathering = false;
  struct ctx_access access = ctx_storing(address, size, handle, lane, (const void *)address);
  access.origin = CTXSAN_ACCESS_ATOMIC;
  if (is_there(address, size))
    ctx_access_stored(&statement, access);
}
