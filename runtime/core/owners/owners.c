#include "core/owners/owners.h"

#include "core/base/lock.h"
#include "core/base/losses.h"
#include "core/base/watch.h"
#include "core/modules/module.h"
#include "core/owners/identities.h"
#include "core/shadow/shadow.h"

struct ctxsan_owner_root *__ctxsan_owner_roots;

static struct ctxsan_owner_span *spans;

CTX_INLINE void fill(uint64_t *entries, uint64_t count, uint64_t owner) {
  for (uint64_t i = 0; i < count; i++)
    entries[i] = owner;
}

/* Two threads may begin neighbouring objects at once. */
CTX_NOINLINE static void split(uint64_t *entry, uint64_t *below, uint64_t count) {
  static struct ctxsan_lock locks[64];
  struct ctxsan_lock *lock = &locks[(uintptr_t)entry / sizeof *entry % 64];
  ctxsan_lock(lock);
  if (*entry != CTXSAN_OWNER_SPLIT) {
    fill(below, count, *entry);
    CTX_STORE(*entry, CTXSAN_OWNER_SPLIT);
  }
  ctxsan_unlock(lock);
}

CTX_INLINE void set_bytes(struct ctxsan_owner_span *span, uint64_t begin, uint64_t end,
                          uint64_t owner) {
  uint64_t *word = &span->words[begin / CTXSAN_OWNER_WORD];
  if (*word != CTXSAN_OWNER_SPLIT)
    split(word, &span->bytes[ctx_round_down(begin, CTXSAN_OWNER_WORD)], CTXSAN_OWNER_WORD);
  fill(&span->bytes[begin], end - begin, owner);
}

/* Within one page. */
CTX_INLINE void set_words(struct ctxsan_owner_span *span, uint64_t begin, uint64_t end,
                          uint64_t owner) {
  uint64_t *page = &span->pages[begin / CTXSAN_OWNER_PAGE];
  if (CTX_UNLIKELY(*page != CTXSAN_OWNER_SPLIT))
    split(page, &span->words[ctx_round_down(begin, CTXSAN_OWNER_PAGE) / CTXSAN_OWNER_WORD],
          CTXSAN_OWNER_PAGE / CTXSAN_OWNER_WORD);
  uint64_t first = ctx_min(ctx_round_up(begin, CTXSAN_OWNER_WORD), end);
  uint64_t last = ctx_max(ctx_round_down(end, CTXSAN_OWNER_WORD), first);
  if (begin < first)
    set_bytes(span, begin, first, owner);
  fill(&span->words[first / CTXSAN_OWNER_WORD], (last - first) / CTXSAN_OWNER_WORD, owner);
  if (last < end)
    set_bytes(span, last, end, owner);
}

CTX_NOINLINE static struct ctxsan_owner_span *make_span(struct ctxsan_owner_root *root) {
  ctx_lock();
  struct ctxsan_owner_span *span = root->span ? NULL : ctx_shadow_map(sizeof *span);
  if (span) {
    fill(span->pages, sizeof span->pages / sizeof *span->pages, root->whole);
    span->next = spans;
    spans = span;
    CTX_STORE(root->span, span);
  } else if (!root->span) {
    root->whole = 0;
    CTX_LOSE(objects);
  }
  ctx_unlock();
  return root->span;
}

static void set(uintptr_t begin, uint64_t size, ctxsan_object object, uintptr_t origin,
                bool is_variable) {
  uint64_t owner =
      object ? (uint64_t)object << CTXSAN_OWNER_SHIFT | (origin & ctx_low_bits(CTXSAN_OWNER_SHIFT))
             : 0;
  for (uint64_t step; size; begin += step, size -= step) {
    struct ctxsan_owner_root *root =
        &__ctxsan_owner_roots[begin / CTXSAN_OWNER_SPAN % CTXSAN_OWNER_ROOTS];
    uint64_t offset = begin % CTXSAN_OWNER_SPAN;
    step = ctx_min(size, CTXSAN_OWNER_SPAN - offset);
    struct ctxsan_owner_span *span = CTX_LOAD(root->span);
    if (CTX_UNLIKELY(!span)) {
      if (step == CTXSAN_OWNER_SPAN && !is_variable)
        root->whole = owner;
      if (root->whole == owner || !(span = make_span(root)))
        continue;
    }
    step = ctx_min(step, CTXSAN_OWNER_PAGE - offset % CTXSAN_OWNER_PAGE);
    if (is_variable)
      span->has_variables[offset / CTXSAN_OWNER_PAGE] = true;
    if (step == CTXSAN_OWNER_PAGE)
      span->pages[offset / CTXSAN_OWNER_PAGE] = owner;
    else
      set_words(span, offset, offset + step, owner);
  }
}

/* No allocator puts another block in the rest of an aligned block's last word. */
static uint64_t extent_of(struct ctxsan_allocation allocation) {
  return allocation.kind == CTXSAN_OBJECT_HEAP && allocation.address % (2 * CTXSAN_OWNER_WORD) == 0
             ? ctx_round_up(allocation.size, CTXSAN_OWNER_WORD)
             : allocation.size;
}

void ctx_owners_begin(struct ctxsan_allocation allocation, const char *name) {
  ctxsan_object object = 0;
  if (allocation.kind == CTXSAN_OBJECT_CUSTOM) {
    uint64_t pool = ctxsan_owner_at(allocation.address);
    const struct ctx_identity *under = ctx_identity_of(pool >> CTXSAN_OWNER_SHIFT);
    /* A pool may be a custom object itself, but one that begins here was only never ended. */
    if (under->kind == CTXSAN_OBJECT_CUSTOM && under->size <= allocation.size)
      pool = under->pool;
    object = ctx_identify_custom(allocation, name, pool);
  } else if (allocation.context || allocation.kind != CTXSAN_OBJECT_STACK) {
    object = ctx_identify(allocation);
  }
  set(allocation.address, extent_of(allocation), object, allocation.address,
      allocation.kind == CTXSAN_OBJECT_STACK);
}

void ctx_owners_end(struct ctxsan_allocation allocation) {
  uint64_t pool =
      allocation.kind == CTXSAN_OBJECT_CUSTOM
          ? ctx_identity_of(ctxsan_owner_at(allocation.address) >> CTXSAN_OWNER_SHIFT)->pool
          : 0;
  set(allocation.address, extent_of(allocation), pool >> CTXSAN_OWNER_SHIFT, pool, false);
}

void ctx_owners_add_static(uintptr_t begin, uint64_t size, ctxsan_object object) {
  set(begin, size, object, begin, false);
}

void ctx_owners_add_module(const struct ctx_module *module) {
  for (size_t i = 0; i < module->global_count; i++) {
    const struct ctxsan_global *global = &module->globals[i];
    if (global->size)
      ctx_owners_add_static((uintptr_t)global->address, global->size, ctx_identify_global(global));
  }
}

void ctx_owners_init(void) {
  __ctxsan_owner_roots = ctx_shadow_table(CTXSAN_OWNER_ROOTS * sizeof *__ctxsan_owner_roots);
  ctx_identities_init();
  for (const struct ctx_module *module = ctx_modules; module; module = module->next)
    if (module->state)
      ctx_owners_add_module(module);
}

/* Returns whether the entry leads to the level below. */
static bool forget_variable(uint64_t *entry) {
  if (ctx_identity_of(*entry >> CTXSAN_OWNER_SHIFT)->kind == CTXSAN_OBJECT_STACK)
    *entry = 0;
  return *entry == CTXSAN_OWNER_SPLIT;
}

void ctx_owners_forget_variables(void) {
  for (struct ctxsan_owner_span *span = spans; span; span = span->next)
    for (uint64_t page = 0; page < sizeof span->has_variables; page++) {
      if (!span->has_variables[page])
        continue;
      span->has_variables[page] = false;
      if (!forget_variable(&span->pages[page]))
        continue;
      for (uint64_t at = page * CTXSAN_OWNER_PAGE; at < (page + 1) * CTXSAN_OWNER_PAGE;
           at += CTXSAN_OWNER_WORD)
        if (forget_variable(&span->words[at / CTXSAN_OWNER_WORD]))
          for (unsigned i = 0; i < CTXSAN_OWNER_WORD; i++)
            forget_variable(&span->bytes[at + i]);
    }
}

struct ctxsan_instance ctxsan_object_at(uintptr_t address) {
  return ctx_watch.owners ? ctxsan_inline_object_at(address) : (struct ctxsan_instance){0};
}
