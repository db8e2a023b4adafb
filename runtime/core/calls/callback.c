#include "core/calls/callback.h"

#include "common/support/map.h"
#include "core/base/watch.h"
#include "core/clients/sync_events.h"
#include "core/modules/marks.h"
#include "core/modules/module.h"
#include "core/objects/escape.h"
#include "core/objects/lifetimes.h"
#include "core/shadow/shadow.h"
#include "platform/peek.h"
#include "platform/unwind.h"

#include <signal.h>
#include <ucontext.h>

enum { DEEPEST = 128, REMEMBERED = 32, CHECKED = 40, LARGEST_FRAME = 1 << 17 };

/* An entry is known again by finding the same return addresses at the same places on the stack. */
struct remembered {
  uint64_t word, saved, changes;
  void *const *return_slot;
  struct ctx_frame *frame;
  uint32_t count;
  uint32_t places[CHECKED]; /* In words, from the return slot. */
  uintptr_t returns[CHECKED];
};

/* What one entry works on. It is not on the stack, which may be a fiber's and very small. */
struct scratch {
  uintptr_t returns[DEEPEST];
  struct remembered entry;
  struct scratch *next;
};

struct ctx_callbacks {
  struct scratch *unused; /* There is one more for each signal that interrupts an entry. */
  bool is_changing;       /* A signal handler keeps out meanwhile. */
  struct remembered entries[REMEMBERED];
};

/* The return addresses from an entry up to the nearest instrumented function, less our own. */
struct stack {
  const uintptr_t *returns;
  size_t count; /* Of those in uninstrumented code. */
  const struct ctxsan_mark *owner;
  size_t signal;     /* How many of them come before the interrupted code; 0 with no signal. */
  uintptr_t reached; /* How far up the stack the unwinder came. */
};

static uintptr_t function_start(struct ctx_thread *thread, uintptr_t return_address) {
  uint64_t key = ctx_hash(ctx_hash(1, return_address), CTX_LOAD(ctx_module_changes)) | 1;
  uintptr_t start = ctx_table_get(&thread->children, key);
  if (!start) {
    start = ctx_function_start(return_address);
    start = start ? start : return_address;
    ctx_table_set(&thread->children, key, start);
  }
  return start;
}

static const struct ctxsan_mark *mark_around(struct ctx_thread *thread, uintptr_t return_address) {
  if (!ctx_module_at(return_address))
    return NULL;
  return ctx_mark_of((const void *)function_start(thread, return_address));
}

static struct stack read_stack(struct ctx_thread *thread, uintptr_t *returns, uintptr_t first) {
  struct stack stack = {.returns = returns};
  size_t count = ctx_unwind(returns, DEEPEST, &stack.reached), i = 0;
  while (i < count && returns[i] != first)
    i++;
  for (; i < count; i++) {
    if (ctx_returns_to_runtime(returns[i]))
      continue;
    returns[stack.count] = returns[i];
    if (ctx_is_signal_return(returns[i]))
      stack.signal = stack.count + 1;
    else if ((stack.owner = mark_around(thread, returns[i])))
      break;
    stack.count++;
  }
  return stack;
}

/* When uninstrumented code catches an exception or a jump from a callback, the word left behind is
 * too deep. The stack shows which function the call really came from. A mismatch that crosses no
 * callback comes of link-time inlining or of a tail call, and the word is right. */
static uint64_t correct(uint64_t word, const struct ctxsan_mark *owner) {
  const struct ctx_frame *frame = ctx_call_frame(word);
  if (frame->function->symbol_hash == owner->symbol_hash)
    return word;
  bool left_callback = false;
  for (; frame->parent; frame = frame->parent) {
    const struct ctx_frame *parent = frame->parent;
    left_callback |= !parent->function;
    if (parent->function && parent->function->symbol_hash == owner->symbol_hash)
      return left_callback ? ctx_call_word(parent, frame->shared.parent_site) : word;
  }
  return word;
}

/* Whether the call that first entered instrumented code on this thread is over: a stack with no
 * instrumented frame leads past its place, or its return address has gone. */
static bool is_abandoned(const struct ctx_thread *thread, struct stack stack) {
  void *found = NULL;
  return thread->outermost &&
         ((stack.reached > (uintptr_t)thread->outermost && stack.reached <= thread->stack_end) ||
          (ctx_peek(&found, thread->outermost, sizeof found) && found != thread->outermost_return));
}

/* A run of frames of one function, as in a merge sort, leaves only its innermost. */
static uint64_t add_frames(struct ctx_thread *thread, uint64_t word, struct stack stack) {
  for (size_t i = stack.count; i-- > 0;) {
    if (ctx_is_signal_return(stack.returns[i]))
      continue;
    if (!i ||
        function_start(thread, stack.returns[i - 1]) != function_start(thread, stack.returns[i]))
      word = ctx_tree_foreign(thread, word, stack.returns[i]);
  }
  return word;
}

/* Under a root, a signal handler is never taken for the site's callee, and never folds into a frame
 * whose counters it has interrupted. */
static uint64_t handler_root(struct ctx_thread *thread, uint64_t word, struct stack stack) {
  /* Interrupted in its own code, a function is in no call, whatever it called last. */
  if (stack.owner && stack.signal == stack.count &&
      stack.owner->symbol_hash == ctx_call_frame(word)->function->symbol_hash)
    word = ctx_call_word(ctx_call_frame(word), 0);
  return ctx_call_word(ctx_tree_root(thread, add_frames(thread, word, stack), CTX_HANDLERS_STACK),
                       0);
}

static struct remembered *entry_for(struct ctx_callbacks *callbacks,
                                    const struct ctxsan_function *function,
                                    void *const *return_slot) {
  uint64_t hash = ctx_hash(function->id + (uintptr_t)*return_slot, (uintptr_t)return_slot);
  return &callbacks->entries[hash % REMEMBERED];
}

/* The uninstrumented frames hold variables whose lifetimes we do not see. */
static void forget_frames(const struct remembered *entry) {
  if (!ctx_watch.accesses)
    return;
  size_t above = entry->count > 1 ? ctx_words_above_return(entry->returns[entry->count - 2]) : 0;
  size_t size = (entry->places[entry->count - 1] + above) * sizeof(void *);
  ctx_unseen_variables((uintptr_t)entry->return_slot, size);
  if (ctx_is_call_out(entry->saved))
    ctx_lend_frames((uintptr_t)entry->return_slot, size);
}

static void remember(struct ctx_thread *thread, struct remembered *entry, struct stack stack) {
  uint32_t place = 0;
  entry->count = ctx_min(stack.count + 1, CHECKED);
  for (uint32_t i = 0; i < entry->count; i++, place++) {
    uint32_t limit = place + LARGEST_FRAME;
    while (ctx_return_address_at(entry->return_slot + place) != stack.returns[i])
      if (++place == limit)
        return;
    entry->places[i] = place;
    entry->returns[i] = stack.returns[i];
  }
  forget_frames(entry);
  if (CTX_LOAD(thread->callbacks->is_changing))
    return;
  __atomic_store_n(&thread->callbacks->is_changing, true, __ATOMIC_SEQ_CST);
  *entry_for(thread->callbacks, entry->frame->function, entry->return_slot) = *entry;
  CTX_STORE(thread->callbacks->is_changing, false);
}

struct ctx_frame *ctx_callback_known(struct ctx_thread *thread, uint64_t word,
                                     const struct ctxsan_function *function,
                                     void *const *return_slot) {
  if (!thread->callbacks || CTX_LOAD(thread->callbacks->is_changing))
    return NULL;
  const struct remembered *entry = entry_for(thread->callbacks, function, return_slot);
  struct ctx_frame *frame = CTX_LOAD(entry->frame);
  uint64_t saved = entry->saved;
  if (entry->word != word || entry->return_slot != return_slot ||
      entry->changes != CTX_LOAD(ctx_module_changes) || frame->shared.key != function)
    return NULL;
  for (uint32_t i = 0; i < entry->count; i++)
    if (ctx_return_address_at(return_slot + entry->places[i]) != entry->returns[i])
      return NULL;
  forget_frames(entry);
  __ctxsan_tls.call = saved;
  return frame;
}

static enum ctx_caller enter(struct ctx_thread *thread, uint64_t word,
                             const struct ctxsan_function *function, void *const *return_slot,
                             struct ctx_frame **frame, struct scratch *scratch) {
  struct stack stack = read_stack(thread, scratch->returns, ctx_return_address_at(return_slot));
  uint64_t saved = stack.owner && !stack.signal ? correct(word, stack.owner) : word, parent;
  /* A library that jumps to its callback this time may call it the next, so no slot says so. */
  bool is_jump = stack.owner && !stack.count && saved == word;
  if (is_jump && !ctx_is_call_out(word))
    return CTX_CALLER_DIRECT;
  /* The unwinder may have stopped short of the call out. */
  uintptr_t above = ctx_call_out_stack - (uintptr_t)return_slot;
  if (!stack.signal && ctx_is_call_out(word) && above < LARGEST_FRAME * sizeof(void *))
    ctx_lend_frames((uintptr_t)return_slot, above);
  if (stack.signal) {
    parent = handler_root(thread, word, stack);
    ctx_sync_signalled();
    if (word & CTXSAN_CALL_NOTIFY)
      saved |= CTX_CALL_WAS_NOTIFY;
    if (ctx_watch.accesses && stack.signal == 1) /* The kernel's arguments to the handler. */
      ctx_unseen_variables((uintptr_t)return_slot, sizeof(ucontext_t) + sizeof(siginfo_t));
  } else if (stack.owner) {
    parent = add_frames(thread, saved, stack);
  } else if (is_abandoned(thread, stack)) {
    return CTX_CALLER_OUTERMOST;
  } else {
    /* A new stack. Its frames are its own, since it may move to another thread. */
    parent =
        ctx_call_word(ctx_tree_root(thread, word, (uintptr_t)return_slot / CTX_SMALLEST_PAGE), 0);
    ctx_loops_begin_stack(thread, ctx_call_frame(parent));
  }
  *frame = ctx_tree_child(thread, parent, function);
  saved |= is_jump ? 0 : CTXSAN_CALL_NOTIFY;
  if (stack.owner && !stack.signal) {
    struct remembered *entry = &scratch->entry;
    entry->word = word;
    entry->saved = saved;
    entry->changes = CTX_LOAD(ctx_module_changes);
    entry->return_slot = return_slot;
    entry->frame = *frame;
    remember(thread, entry, stack);
  }
  __ctxsan_tls.call = saved;
  return CTX_CALLER_FOREIGN;
}

enum ctx_caller ctx_callback_enter(struct ctx_thread *thread, uint64_t word,
                                   const struct ctxsan_function *function, void *const *return_slot,
                                   struct ctx_frame **frame) {
  if (!thread->callbacks)
    thread->callbacks = ctx_pool_require(&thread->pool, sizeof *thread->callbacks);
  struct ctx_callbacks *callbacks = thread->callbacks;
  struct scratch *scratch = CTX_LOAD(callbacks->unused);
  while (scratch && !CTX_SWAP_IF(callbacks->unused, &scratch, scratch->next))
    continue;
  if (!scratch)
    scratch = ctx_pool_require(&thread->pool, sizeof *scratch);
  enum ctx_caller caller = enter(thread, word, function, return_slot, frame, scratch);
  scratch->next = CTX_LOAD(callbacks->unused);
  while (!CTX_SWAP_IF(callbacks->unused, &scratch->next, scratch))
    continue;
  return caller;
}
