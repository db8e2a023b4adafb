/* inline.h: the fastest way to a client that is alone in wanting loads and stores. It is for C.
 *
 * The client's callbacks are compiled into a hook for each kind of access, so that sizes and lanes
 * are constants. They see the same events, but nothing then keeps errno and the floating-point
 * flags for the program: they must leave those alone. */
#ifndef CTXSAN_INLINE_H
#define CTXSAN_INLINE_H

#include "abi.h"
#include "client.h"

/* Defines `name`, for the client's field `hooks`. The callbacks are its on_load and on_store, and
 * either may be null. */
#define CTXSAN_INLINE_HOOKS(name, on_load, on_store)                                               \
  static ctxsan_on_access *const ctxsan_inlined_load = on_load;                                    \
  static ctxsan_on_access *const ctxsan_inlined_store = on_store;                                  \
  CTXSAN_EACH_SCALAR(CTXSAN_INLINED_SCALAR)                                                        \
  CTXSAN_EACH_VECTOR(CTXSAN_INLINED_VECTOR)                                                        \
  static const struct ctxsan_access_hooks name = CTXSAN_HOOKS_OF_FILE

/* The same for a client that calls ctxsan_open_queue: every hook then tries the queue first. */
#define CTXSAN_QUEUE_HOOKS(name)                                                                   \
  CTXSAN_EACH_SCALAR(CTXSAN_QUEUED_SCALAR)                                                         \
  CTXSAN_EACH_VECTOR(CTXSAN_QUEUED_VECTOR)                                                         \
  static const struct ctxsan_access_hooks name = CTXSAN_HOOKS_OF_FILE

/* ctxsan_object_at, with no call. */
static inline struct ctxsan_instance ctxsan_inline_object_at(uintptr_t address);

/* ---- The rest serves those three, and may change with CTXSAN_CLIENT_ABI --------------------- */

#ifdef CTXSAN_BUILT_IN /* The runtime reaches its own variables without the GOT. */
#define CTXSAN_VARIABLE extern __attribute__((visibility("protected")))
#define CTXSAN_THREAD_VARIABLE CTXSAN_VARIABLE _Thread_local
#else
#define CTXSAN_VARIABLE extern __attribute__((visibility("default")))
#define CTXSAN_THREAD_VARIABLE                                                                     \
  CTXSAN_VARIABLE __attribute__((tls_model("initial-exec"))) _Thread_local
#endif

typedef void ctxsan_on_access(struct ctxsan_self *self, const struct ctxsan_access *access);

#define CTXSAN_HOOK_NAMES(kind, ...) hook_load_##kind, hook_store_##kind,
#define CTXSAN_HOOKS_OF_FILE                                                                       \
  {CTXSAN_EACH_SCALAR(CTXSAN_HOOK_NAMES) CTXSAN_EACH_VECTOR(CTXSAN_HOOK_NAMES)}

/* The hooks that serve any number of clients, in any state. */
CTXSAN_VARIABLE const struct ctxsan_access_hooks __ctxsan_general_hooks;

/* A thread's reentrancy guard keeps its callbacks from nesting. While one runs, the guard is the
 * address of a word on the stack. Otherwise it is the generation of the set of running clients that
 * the thread last caught up with. */
struct ctxsan_delivery {
  volatile uintptr_t guard;
  struct ctxsan_self *load, *store; /* Of the first client that wants each, or null. */
};
CTXSAN_THREAD_VARIABLE struct ctxsan_delivery __ctxsan_delivery;

struct ctxsan_generation {
  _Alignas(64) uintptr_t now; /* Every thread reads it, so nothing shares its line. */
};
CTXSAN_VARIABLE struct ctxsan_generation __ctxsan_generation;

/* The fences keep a signal handler from seeing the callbacks' work outside the guard. */
#define CTXSAN_GUARDED(generation, ...)                                                            \
  do {                                                                                             \
    volatile uintptr_t mark = generation;                                                          \
    __ctxsan_delivery.guard = (uintptr_t)&mark;                                                    \
    __atomic_signal_fence(__ATOMIC_SEQ_CST);                                                       \
    __VA_ARGS__;                                                                                   \
    __atomic_signal_fence(__ATOMIC_SEQ_CST);                                                       \
    __ctxsan_delivery.guard = mark;                                                                \
  } while (0)

#define CTXSAN_OLD_load(address) NULL
#define CTXSAN_OLD_store(address) (const void *)(address)

/* A guard of this generation means that the thread has begun, and the client is still alone. */
#define CTXSAN_INLINED_HOOK(side, kind, type, size, lane)                                          \
  __attribute__((flatten)) static void hook_##side##_##kind(uintptr_t address, type bits,          \
                                                            uint32_t handle) {                     \
    uintptr_t found = __ctxsan_delivery.guard;                                                     \
    if (__builtin_expect(found != __ctxsan_generation.now, 0)) {                                   \
      __ctxsan_general_hooks.side##_##kind(address, bits, handle);                                 \
      return;                                                                                      \
    }                                                                                              \
    struct ctxsan_self *self = __ctxsan_delivery.side;                                             \
    if (!ctxsan_inlined_##side || __builtin_expect(!self, 0))                                      \
      return;                                                                                      \
    struct ctxsan_access access = {                                                                \
        address, size, handle, lane, 0, &bits, CTXSAN_OLD_##side(address)};                        \
    CTXSAN_GUARDED(found, if (self->object) __builtin_unreachable();                               \
                   ctxsan_inlined_##side(self, &access));                                          \
  }
#define CTXSAN_INLINED_SCALAR(kind, size, lane)                                                    \
  CTXSAN_INLINED_HOOK(load, kind, uint64_t, size, lane)                                            \
  CTXSAN_INLINED_HOOK(store, kind, uint64_t, size, lane)
#define CTXSAN_INLINED_VECTOR(kind, unit, lane)                                                    \
  CTXSAN_INLINED_HOOK(load, kind, ctxsan_bits128, 16, lane)                                        \
  CTXSAN_INLINED_HOOK(store, kind, ctxsan_bits128, 16, lane)

/* False if the queue is closed or full. llvm-pass/hooks/Queue.cpp does the same in line. */
__attribute__((always_inline)) static inline bool ctxsan_enqueue(enum ctxsan_step_kind kind,
                                                                 ctxsan_context context,
                                                                 uint64_t detail,
                                                                 uint64_t address) {
  uintptr_t next = __ctxsan_tls.next_step;
  if (next >= __ctxsan_tls.steps_end)
    return false;
  volatile struct ctxsan_step *step = (struct ctxsan_step *)next;
  step->address = address;
  step->key = detail << 32 | (uint64_t)kind << CTXSAN_CONTEXT_BITS | context;
  /* One instruction, so that no signal splits it. No other thread looks, so it needs no lock. */
#if defined(__x86_64__)
  __asm__ volatile("addq %1, %0" : "+m"(__ctxsan_tls.next_step) : "i"(sizeof *step) : "cc");
#else
  __atomic_fetch_add(&__ctxsan_tls.next_step, sizeof *step, __ATOMIC_RELAXED);
#endif
  return true;
}

#define CTXSAN_QUEUED_HOOK(side, step, kind, type, size)                                           \
  static void hook_##side##_##kind(uintptr_t address, type bits, uint32_t handle) {                \
    if (__builtin_expect(!ctxsan_enqueue(step, handle, size, address), 0))                         \
      __ctxsan_general_hooks.side##_##kind(address, bits, handle);                                 \
  }
#define CTXSAN_QUEUED_HOOKS(kind, type, size)                                                      \
  CTXSAN_QUEUED_HOOK(load, CTXSAN_STEP_LOAD, kind, type, size)                                     \
  CTXSAN_QUEUED_HOOK(store, CTXSAN_STEP_STORE, kind, type, size)
#define CTXSAN_QUEUED_SCALAR(kind, size, lane) CTXSAN_QUEUED_HOOKS(kind, uint64_t, size)
#define CTXSAN_QUEUED_VECTOR(kind, unit, lane) CTXSAN_QUEUED_HOOKS(kind, ctxsan_bits128, 16)

/* The map of owners has four levels: spans, pages, words and bytes. An entry either gives the owner
 * of all its bytes or sends the search down a level, so a huge block costs little and a lookup is a
 * few loads with no lock. An owner is an object's number above the low bits of its first address.
 */
enum {
  CTXSAN_OBJECT_BITS = 24,
  CTXSAN_OWNER_SPAN = 1 << 22,
  CTXSAN_OWNER_ROOTS = (UINT64_C(1) << CTXSAN_ADDRESS_BITS) / CTXSAN_OWNER_SPAN,
  CTXSAN_OWNER_PAGE = 1 << 12,
  CTXSAN_OWNER_WORD = 8,
  CTXSAN_OWNER_SHIFT = 64 - CTXSAN_OBJECT_BITS,
  CTXSAN_OWNER_SPLIT = 1,
};

struct ctxsan_owner_span {
  struct ctxsan_owner_span *next;
  bool has_variables[CTXSAN_OWNER_SPAN / CTXSAN_OWNER_PAGE];
  uint64_t pages[CTXSAN_OWNER_SPAN / CTXSAN_OWNER_PAGE];
  uint64_t words[CTXSAN_OWNER_SPAN / CTXSAN_OWNER_WORD];
  uint64_t bytes[CTXSAN_OWNER_SPAN];
};

struct ctxsan_owner_root {
  struct ctxsan_owner_span *span; /* Null until the span is split. */
  uint64_t whole;
};
CTXSAN_VARIABLE struct ctxsan_owner_root *__ctxsan_owner_roots;

__attribute__((always_inline)) static inline uint64_t ctxsan_owner_at(uintptr_t address) {
  const struct ctxsan_owner_root *root =
      &__ctxsan_owner_roots[address / CTXSAN_OWNER_SPAN % CTXSAN_OWNER_ROOTS];
  const struct ctxsan_owner_span *span = root->span;
  if (__builtin_expect(!span, 0))
    return root->whole;
  uint64_t offset = address % CTXSAN_OWNER_SPAN, owner = span->pages[offset / CTXSAN_OWNER_PAGE];
  if (owner == CTXSAN_OWNER_SPLIT)
    owner = span->words[offset / CTXSAN_OWNER_WORD];
  return __builtin_expect(owner == CTXSAN_OWNER_SPLIT, 0) ? span->bytes[offset] : owner;
}

static inline uint64_t ctxsan_owner_offset(uint64_t owner, uintptr_t address) {
  return (address - owner) & UINT64_MAX >> CTXSAN_OBJECT_BITS;
}

static inline struct ctxsan_instance ctxsan_inline_object_at(uintptr_t address) {
  uint64_t owner = ctxsan_owner_at(address);
  return (struct ctxsan_instance){owner ? address - ctxsan_owner_offset(owner, address) : 0,
                                  owner >> CTXSAN_OWNER_SHIFT};
}

#endif
