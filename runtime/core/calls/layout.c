/* layout.c: units' constructors run in the order of the link, so that is the order of their
 * sections. Even a shift of 16 bytes changes which lines share a set. */
#include "core/calls/layout.h"

#include "common/support/map.h"
#include "common/support/pages.h"
#include "core/base/lock.h"
#include "core/base/table.h"

/* In a position-independent executable for x86-64 and glibc. */
enum {
  BEFORE_STUBS = 0x30, /* .init, and the head of .plt */
  STUB = 16,
  SHORT_STUB = 8,     /* In .plt.got, for a function whose address is also taken. */
  START_FILES = 0xF0, /* _start and the code of crtbegin. */
};

static struct ctxsan_plain_unit *pending, **pending_end = &pending;
static struct ctx_table defined;

#define EACH_SECTION(each)                                                                         \
  for (const struct ctxsan_plain_unit *unit = pending; unit; unit = unit->next)                    \
    for (struct ctxsan_code_section *each = unit->sections;                                        \
         each < unit->sections + unit->section_count; each++)

bool ctx_layout_defines(uint64_t symbol) { return ctx_table_get(&defined, symbol); }

static uint64_t size_of_stubs(void) {
  static struct ctx_table uses;
  uint64_t size = BEFORE_STUBS + SHORT_STUB; /* That is for __cxa_finalize. */
  ctx_table_clear(&uses);
  for (const struct ctxsan_plain_unit *unit = pending; unit; unit = unit->next)
    for (uint32_t i = 0; i < unit->symbol_count; i++) {
      uint64_t key = unit->symbols[i] | CTXSAN_SYMBOL_USES;
      ctx_table_set(&uses, key,
                    ctx_table_get(&uses, key) | (unit->symbols[i] & CTXSAN_SYMBOL_USES));
      if (unit->symbols[i] & CTXSAN_SYMBOL_DEFINED)
        ctx_table_set(&defined, key, true);
    }
  for (uint64_t i = 0; i < ctx_table_capacity(&uses); i++)
    if (uses.entries[i].value == CTXSAN_SYMBOL_CALLED)
      size += STUB;
    else if (uses.entries[i].value == (CTXSAN_SYMBOL_CALLED | CTXSAN_SYMBOL_ADDRESSED))
      size += SHORT_STUB;
  return size;
}

/* Returns where it ends. Code that outgrows its space begins again, and shares lines. */
static uint64_t place(struct ctxsan_code_section *section, uint64_t at, struct ctx_table *shared) {
  struct ctx_entry *first = section->shared ? ctx_table_at(shared, section->shared) : NULL;
  if (first && first->value) {
    section->chunk = first->value;
    return at;
  }
  at = ctx_round_up(at, section->alignment);
  if (at + section->size > CTX_LIBRARY_CODE)
    at = CTX_SMALLEST_PAGE;
  section->chunk = at / CTXSAN_CODE_CHUNK;
  if (first)
    first->value = section->chunk;
  return at + section->size;
}

void __ctxsan_add_code(struct ctxsan_plain_unit *unit) {
  ctx_lock();
  *pending_end = unit;
  pending_end = &unit->next;
  ctx_unlock();
}

void __ctxsan_lay_out(void) {
  static uint64_t end = CTX_SMALLEST_PAGE;
  static struct ctx_table shared;
  ctx_lock();
  if (pending) {
    uint32_t alignment = STUB;
    EACH_SECTION(each)
    if (each->group != CTXSAN_CODE_OTHER)
      alignment = ctx_max(alignment, each->alignment);
    end = ctx_round_up(ctx_round_up(end, CTX_SMALLEST_PAGE) + size_of_stubs(), alignment);
    ctx_table_clear(&shared);
    for (uint32_t group = 0; group <= CTXSAN_CODE_OTHER; group++) {
      if (group == CTXSAN_CODE_ORDINARY)
        end = ctx_round_up(end, STUB) + START_FILES;
      EACH_SECTION(each)
      if (each->group == group)
        end = place(each, end, &shared);
    }
  }
  pending = NULL;
  pending_end = &pending;
  ctx_unlock();
}
