#include "core/clients/numbers.h"

#include "common/support/map.h"
#include "core/base/lock.h"
#include "core/base/losses.h"
#include "core/shadow/shadow.h"

enum { UNIT = 4, SPAN = 1 << 22 };
static const uint64_t span_count = (UINT64_C(1) << 48) / SPAN;

uint64_t **ctx_number_spans;

static _Thread_local uint64_t issued, slots[CTXSAN_SLOTS];

void ctx_numbers_init(void) {
  if (!ctx_number_spans)
    CTX_STORE(ctx_number_spans, ctx_shadow_table(span_count * sizeof *ctx_number_spans));
}

/* A thread takes a long run of numbers at a time, so a program of one thread always has the same.
 */
uint64_t __ctxsan_new_number(void) {
  static uint64_t runs;
  if (CTX_UNLIKELY((uint32_t)issued == 0))
    issued = (CTX_ADD(runs, 1) + 1) << 32;
  return ctx_hash(0, ++issued);
}

void __ctxsan_pass_number(uint32_t slot, uint64_t number) { slots[slot] = number; }

uint64_t __ctxsan_receive_number(uint32_t slot) {
  uint64_t number = slots[slot];
  slots[slot] = 0; /* The next caller may have no hooks. */
  return number ? number : __ctxsan_new_number();
}

/* ---- Memory -------------------------------------------------------------------------------- */

CTX_INLINE uint64_t **entry_of(uintptr_t address) {
  return &ctx_number_spans[address / SPAN % span_count];
}

/* Null if there is none yet. The cell after a span's last is a spare one. */
CTX_INLINE uint64_t *cell_at(uintptr_t address) {
  uint64_t *span = ctx_number_spans ? *entry_of(address) : NULL;
  return CTX_LIKELY(span) ? span + address % SPAN / UNIT : NULL;
}

CTX_NOINLINE static bool make_span(uintptr_t address) {
  static bool is_exhausted;
  if (!ctx_number_spans)
    return false;
  if (!CTX_LOAD(is_exhausted)) {
    ctx_lock();
    if (!*entry_of(address))
      CTX_STORE(*entry_of(address), ctx_shadow_map((SPAN / UNIT + 1) * sizeof(uint64_t)));
    is_exhausted = !*entry_of(address);
    ctx_unlock();
  }
  if (!*entry_of(address))
    CTX_LOSE(shadow);
  return *entry_of(address);
}

/* Tells apart the small values that share a cell. */
CTX_INLINE uint64_t salt_of(uintptr_t address) { return address % UNIT << 60; }

CTX_NOINLINE static void store_first(uintptr_t address, uint32_t size, uint64_t number) {
  if (make_span(address))
    __ctxsan_store_number(address, size, number);
}

void __ctxsan_store_number(uintptr_t address, uint32_t size, uint64_t number) {
  uint64_t *cell = cell_at(address);
  if (CTX_LIKELY(cell))
    cell[0] = cell[size > UNIT] = number ? number ^ salt_of(address) : 0;
  else
    store_first(address, size, number);
}

/* What has never been stored with a number gets one when it is first loaded. */
CTX_NOINLINE static uint64_t load_first(uintptr_t address, uint32_t size) {
  if (!cell_at(address) && !make_span(address))
    return 0;
  uint64_t *cell = cell_at(address), number = __ctxsan_new_number();
  for (unsigned i = 0; i <= (size > UNIT); i++)
    cell[i] = cell[i] ? cell[i] : number;
  return __ctxsan_load_number(address, size);
}

uint64_t __ctxsan_load_number(uintptr_t address, uint32_t size) {
  const uint64_t *cell = cell_at(address);
  uint64_t low = cell ? cell[0] : 0, high = cell ? cell[size > UNIT] : 0;
  if (CTX_UNLIKELY(!low || !high))
    return load_first(address, size);
  return (low + (high - low) * 3) ^ salt_of(address);
}

/* Reading a page of cells that was never written takes no memory, and writing would. */
static void clear(uint64_t *cells, uint64_t count) {
  enum { MANY = 1 << 14 };
  if (count >= MANY)
    ctx_shadow_clear(cells, count * sizeof *cells);
  else
    for (uint64_t i = 0; i < count; i++)
      if (cells[i])
        cells[i] = 0;
}

/* The piece lies in one span on each side. */
static void copy_piece(uintptr_t to, uintptr_t from, uint64_t size) {
  uint64_t count = (to % UNIT + size + UNIT - 1) / UNIT;
  const uint64_t *source = from && (to ^ from) % UNIT == 0 ? cell_at(from) : NULL;
  if (!cell_at(to) && !(source && make_span(to)))
    return;
  uint64_t *cells = cell_at(to);
  if (!source) {
    clear(cells, count);
    return;
  }
  for (uint64_t step = 0; step < count; step++) {
    uint64_t i = to < from ? step : count - 1 - step;
    if (cells[i] != source[i])
      cells[i] = source[i];
  }
}

void __ctxsan_copy_numbers(uintptr_t to, uintptr_t from, uint64_t size) {
  enum { RECORD = 256 };
  if (!ctx_number_spans)
    return;
  /* The fields of a record keep their identity even if nothing has loaded them yet. */
  for (uint64_t at = 0; from && size <= RECORD && at < size; at += UNIT)
    __ctxsan_load_number(from + at, UNIT);
  for (uint64_t at = 0, piece; at < size; at += piece) {
    piece = ctx_min(size - at, SPAN - ctx_max((to + at) % SPAN, (from + at) % SPAN));
    copy_piece(to + at, from ? from + at : 0, piece);
  }
}
