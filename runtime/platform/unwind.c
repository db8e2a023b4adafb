/* unwind.c: walks the stack, with one cache of frame rules for all threads.
 * An entry is a single word that holds both the address and its rule, so there is no lock. */
#include "platform/unwind.h"

#include "common/support/basics.h"
#include "platform/cfi.h"
#include "platform/layout.h"

#include <signal.h>
#include <stdatomic.h>
#include <ucontext.h>

/* The index stands for the address's low bits, which leaves room for the rule. */
enum { INDEX_BITS = CTX_ADDRESS_BITS + CTX_STEP_BITS - 64 };
enum { CACHE_SIZE = 1 << INDEX_BITS };
static _Atomic uint64_t cache[CACHE_SIZE];

/* A caller further away than this is a sign of a wrong unwind table. */
enum { LARGEST_FRAME = 1 << 28 };

static struct ctx_step step_at(uintptr_t pc) {
  union {
    struct ctx_step step;
    uint32_t bits;
  } rule;
  const uint32_t mask = UINT32_MAX >> (32 - CTX_STEP_BITS);
  uint64_t tag = pc >> INDEX_BITS;
  _Atomic uint64_t *slot = &cache[(pc ^ tag) % CACHE_SIZE];
  uint64_t entry = atomic_load_explicit(slot, memory_order_relaxed);
  if (__builtin_expect(entry >> CTX_STEP_BITS == tag, 1)) {
    rule.bits = entry & mask;
    return rule.step;
  }
  rule.step = ctx_cfi_step(pc);
  if (!(pc >> CTX_ADDRESS_BITS))
    atomic_store_explicit(slot, tag << CTX_STEP_BITS | (rule.bits & mask), memory_order_relaxed);
  return rule.step;
}

static bool is_plausible(const uintptr_t *above, const uintptr_t *sp) {
  return (uintptr_t)above - (uintptr_t)sp < LARGEST_FRAME;
}

struct trail {
  size_t count;
  uintptr_t reached;
  bool has_signal;
};

/* `unwind` starts from the frame that it is inlined into. */
#ifdef __x86_64__
CTX_INLINE struct trail unwind(uintptr_t *return_addresses, size_t max) {
  const uintptr_t *frame = __builtin_frame_address(0);
  const uintptr_t *fp = (const uintptr_t *)frame[0], *sp = frame + 2;
  uintptr_t address = frame[1];
  struct trail trail = {0};
  while (address && trail.count < max) {
    if (return_addresses)
      return_addresses[trail.count] = address;
    trail.count++;
    struct ctx_step step = step_at(address - 1);
    if (step.kind == CTX_STEP_NONE)
      break;
    if (step.kind == CTX_STEP_SIGNAL) {
      trail.has_signal = true;
      const greg_t *registers = ((const ucontext_t *)sp)->uc_mcontext.gregs;
      address = (uintptr_t)registers[REG_RIP] + 1;
      fp = (const uintptr_t *)registers[REG_RBP];
      sp = (const uintptr_t *)registers[REG_RSP];
      continue;
    }
    const uintptr_t *cfa = (step.kind == CTX_STEP_FROM_SP ? sp : fp) + step.words;
    if (step.kind == CTX_STEP_REALIGNED) {
      if (!is_plausible(fp, sp))
        break;
      cfa = (const uintptr_t *)*(fp - step.words);
      fp = (const uintptr_t *)*fp;
    }
    if (!is_plausible(cfa - 1, sp))
      break;
    if (step.saved_fp)
      fp = (const uintptr_t *)*(cfa - step.saved_fp);
    address = cfa[-1];
    sp = cfa;
  }
  trail.reached = (uintptr_t)sp;
  return trail;
}
#else
CTX_INLINE struct trail unwind(uintptr_t *return_addresses, size_t max) {
  const uintptr_t *frame = __builtin_frame_address(0);
  const uintptr_t *fp = (const uintptr_t *)frame[0], *sp = __builtin_sponentry();
  uintptr_t address = ctx_return_address_at(frame + 1);
  uintptr_t link = 0; /* x30, which is known only in a frame that a signal interrupted. */
  struct trail trail = {0};
  while (address && trail.count < max) {
    if (return_addresses)
      return_addresses[trail.count] = address;
    trail.count++;
    struct ctx_step step = step_at(address - 1);
    if (step.kind == CTX_STEP_SIGNAL) {
      trail.has_signal = true;
      const mcontext_t *saved = &((const ucontext_t *)((const siginfo_t *)sp + 1))->uc_mcontext;
      address = saved->pc + 1;
      fp = (const uintptr_t *)saved->regs[29];
      link = saved->regs[30];
      sp = (const uintptr_t *)saved->sp;
      continue;
    }
    const uintptr_t *cfa = (step.kind == CTX_STEP_FROM_SP ? sp : fp) + step.words;
    const uintptr_t *slot = cfa - step.saved_return;
    if (step.kind == CTX_STEP_NONE || !is_plausible(slot - step.saves_fp, sp))
      break;
    if (step.saves_fp)
      fp = (const uintptr_t *)slot[-1];
    address = ctx_return_address_at(step.saved_return ? slot : &link);
    link = 0;
    sp = cfa;
  }
  trail.reached = (uintptr_t)sp;
  return trail;
}

size_t ctx_words_above_return(uintptr_t return_address) {
  return step_at(return_address - 1).saved_return;
}
#endif

__attribute__((noinline)) size_t ctx_unwind(uintptr_t *return_addresses, size_t max,
                                            uintptr_t *reached) {
  struct trail trail = unwind(return_addresses, max);
  *reached = trail.reached;
  return trail.count;
}

bool ctx_returns_to_runtime(uintptr_t return_address) {
  __attribute__((visibility("hidden"))) extern const char ctx_text_begin[], ctx_text_end[];
  return return_address > (uintptr_t)ctx_text_begin && return_address <= (uintptr_t)ctx_text_end;
}

uintptr_t ctx_function_start(uintptr_t return_address) {
  return ctx_cfi_function(return_address - 1);
}

bool ctx_is_signal_return(uintptr_t return_address) {
  return step_at(return_address - 1).kind == CTX_STEP_SIGNAL;
}

/* It keeps no addresses, since the stack may be a fiber's and small. */
__attribute__((noinline)) bool ctx_is_in_signal_handler(void) {
  enum { NEAREST = 64 };
  return unwind(NULL, NEAREST).has_signal;
}

void ctx_unwind_flush(void) {
  for (size_t i = 0; i < CACHE_SIZE; i++)
    if (atomic_load_explicit(&cache[i], memory_order_relaxed)) /* Leaves unused pages untouched. */
      atomic_store_explicit(&cache[i], 0, memory_order_relaxed);
}
