#include "core/modules/stubs.h"

#include "core/base/lock.h"
#include "core/modules/marks.h"
#include "core/modules/module.h"
#include "platform/dynamic.h"
#include "platform/modules.h"

#include <string.h>

#ifdef __x86_64__
#define STARTS_WITH(code, bytes) (!strncmp((const char *)(code), bytes, sizeof(bytes) - 1))

static const uint8_t *past_landing_pad(const uint8_t *code) {
  return STARTS_WITH(code, "\xF3\x0F\x1E\xFA") ? code + 4 : code;
}

/* The slot that a stub jumps through, in the forms of GNU ld, gold, lld and mold; or null. */
static const uint8_t *const *slot_of(const uint8_t *code) {
  code = past_landing_pad(code);
  code += STARTS_WITH(code, "\x41\xBB") ? 6 : 0; /* mov $index, %r11d */
  code += STARTS_WITH(code, "\xF2");             /* bnd */
  if (!STARTS_WITH(code, "\xFF\x25"))            /* jmp *offset(%rip) */
    return NULL;
  return (const uint8_t *const *)(code + 6 + (int32_t)ctx_read(code + 2, sizeof(int32_t)));
}

/* It pushes the entry's index. */
static bool leads_to_binder(const uint8_t *code) {
  code = past_landing_pad(code);
  return STARTS_WITH(code, "\x68") || STARTS_WITH(code, "\x41\x53");
}
#else
static const uint32_t *past_landing_pad(const uint8_t *code) {
  const uint32_t *words = (const uint32_t *)code, bti_c = 0xD503245F;
  return words + (*words == bti_c);
}

/* The slot that a stub jumps through, or null: adrp x16, page; ldr x17, [x16, offset]. */
static const uint8_t *const *slot_of(const uint8_t *code) {
  const uint32_t *words = past_landing_pad(code);
  if ((words[0] & 0x9F00001F) != 0x90000010 || (words[1] & 0xFFC003FF) != 0xF9400211)
    return NULL;
  int64_t pages = (int32_t)(words[0] >> 5 << 13 | (words[0] >> 29 & 3) << 11) >> 11;
  return (const uint8_t *const *)(ctx_round_down((uintptr_t)words, 4096) + pages * 4096) +
         (words[1] >> 10 & 0xFFF);
}

/* stp x16, x30, [sp, -16]! */
static bool leads_to_binder(const uint8_t *code) { return *past_landing_pad(code) == 0xA9BF7BF0; }
#endif

static bool is_unbound(const void *stub, const uint8_t *target) {
  return ctx_module_at((uintptr_t)target) == ctx_module_at((uintptr_t)stub) &&
         !ctx_is_instrumented(target) && leads_to_binder(target);
}

static const void *definition_in(const struct ctx_module *module, const char *name) {
  struct ctx_image image;
  if (!module->state || !ctx_image_at((uintptr_t)module->state, &image))
    return NULL;
  struct ctx_dynamic dynamic = ctx_image_dynamic(&image);
  const Elf64_Sym *symbol = ctx_dynamic_find(&dynamic, name);
  return symbol ? (const void *)(image.bias + symbol->st_value) : NULL;
}

const void *ctx_code_of(const struct ctxsan_callee *callee) {
  if (!callee->stub)
    return callee->address;
  const uint8_t *code = (const uint8_t *)callee + callee->stub;
#ifdef __x86_64__
  return code;
#else
  const uint32_t *branch = past_landing_pad(code); /* The pass's, with 26 bits of distance. */
  return branch + ((int32_t)(*branch << 6) >> 6);
#endif
}

struct ctx_destination ctx_follow_stub(const void *code, const char *symbol) {
  const uint8_t *const *slot =
      ctx_module_at((uintptr_t)code) && !ctx_mark_of(code) ? slot_of(code) : NULL;
  const uint8_t *target = slot ? CTX_LOAD(*slot) : code;
  if (!slot || !target || !is_unbound(code, target))
    return (struct ctx_destination){target, false};
  const void *found = NULL;
  ctx_lock(); /* No module goes meanwhile. */
  for (const struct ctx_module *module = ctx_modules; module && !found; module = module->next)
    found = definition_in(module, symbol);
  ctx_unlock();
  return (struct ctx_destination){found, true};
}
