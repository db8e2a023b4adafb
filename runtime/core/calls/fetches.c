/* fetches.c: lays out the plain build's code, and tells clients which of it would run.
 *
 * Units' constructors run in the order of the link, so their sections follow each other as the
 * linker would have put them. */
#include "common/support/map.h"
#include "core/base/lock.h"
#include "core/clients/clients.h"

enum { PAGE = 1 << 12, APART = 1 << 27 };

void __ctxsan_lay_out(const struct ctxsan_module *module, struct ctxsan_code_section *sections,
                      uint64_t count) {
  static const struct ctxsan_module *last;
  static uint64_t ends[] = {0, APART};
  static struct ctx_table shared; /* One more than the address. */
  ctx_lock();
  if (module != last)
    ends[0] = ctx_round_up(ends[0], PAGE);
  last = module;
  for (struct ctxsan_code_section *each = sections; each < sections + count; each++) {
    uint64_t key = ctx_hash(each->shared, (uintptr_t)module) | 1;
    struct ctx_entry *known = each->shared ? ctx_table_at(&shared, key) : NULL;
    if (known && known->value) {
      each->address = known->value - 1;
      continue;
    }
    each->address = ctx_round_up(ends[each->is_apart], each->alignment);
    ends[each->is_apart] = each->address + each->size;
    if (known)
      known->value = each->address + 1;
  }
  ctx_unlock();
}

CTXSAN_HOOK void __ctxsan_fetch(uint64_t address, uint64_t size, uint32_t handle) {
  struct ctxsan_fetch fetch = {address, size, handle};
  if (CTX_WANTS(on_fetch))
    CTX_DELIVER(on_fetch, &fetch);
}
