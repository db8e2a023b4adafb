/* tree.h: the calling-context tree.
 *
 * Invariant: no frame moves or is freed, so shadow memory can hold a handle after its thread has
 * gone. A frame is complete before any slot points to it, and two frames for one path are harmless,
 * since the profile merges them; so threads, fibers and signal handlers all add frames unlocked.
 *
 * Recursion: an edge is a caller and its callee. A folded chain has the same set of edges as the
 * true one, and only sites that the true one has, so no function gains or loses a caller or a
 * count. A frame whose edge is new on its chain is an anchor. The chains between one anchor and the
 * next all have one set of edges, so there each site needs only one frame for each callee. A root
 * is an anchor too, so that no stack counts in another's frames. */
#ifndef CTX_CORE_CONTEXTS_TREE_H
#define CTX_CORE_CONTEXTS_TREE_H

#include "core/base/unit.h"
#include "core/contexts/thread.h"

/* A frame with no function has one site, and is one of these. */
#define CTX_FRAME_ROOT 0   /* The bottom of a thread's or a fiber's stack. */
#define CTX_FRAME_MERGED 1 /* The parent of the frames made past max_contexts. */
/* Any other value is a return address in uninstrumented code. */

/* The name of the signal handlers' stack. A thread's is 0, and a fiber's is its page. */
#define CTX_HANDLERS_STACK 2

struct ctx_frame {
  const struct ctxsan_function *function; /* A copy, once its module is unloaded. */
  struct ctx_frame *parent;
  struct ctx_frame *anchor; /* The nearest, which may be itself. */
  uint64_t edge;            /* A hash. */
  struct ctx_frame *next;
  const struct ctx_thread *thread; /* The record that made it. */
  struct ctxsan_frame shared;      /* With no function, its key is one of the values above. */
  struct ctxsan_frame *slots[];
};

/* Bases are multiples of this, so that a table can lead from a handle to its frame. */
#define CTX_HANDLE_UNIT 16

CTX_INLINE uintptr_t ctx_frame_tag(const struct ctx_frame *frame) {
  return (uintptr_t)frame->shared.key;
}

CTX_INLINE bool ctx_frame_is_root(const struct ctx_frame *frame) {
  return !frame->function && ctx_frame_tag(frame) == CTX_FRAME_ROOT;
}

CTX_INLINE uint64_t *ctx_frame_counters(struct ctx_frame *frame) {
  return (uint64_t *)&frame->slots[frame->function->slot_count];
}

bool ctx_frame_has_run(struct ctx_frame *frame);

/* The handle of the call that led to a frame, which must have a parent. */
CTX_INLINE uint32_t ctx_caller_handle(const struct ctx_frame *frame) {
  return frame->parent->shared.base + frame->shared.parent_site;
}

CTX_INLINE uint64_t ctx_call_word(const struct ctx_frame *frame, uint32_t site) {
  return (uintptr_t)&frame->slots[site] | (uint64_t)site << CTXSAN_CALL_INDEX_SHIFT;
}
CTX_INLINE uint32_t ctx_call_index(uint64_t word) { return word >> CTXSAN_CALL_INDEX_SHIFT; }
CTX_INLINE struct ctxsan_frame **ctx_call_slot(uint64_t word) {
  return (struct ctxsan_frame **)(word & CTXSAN_CALL_SLOT);
}

/* These take any call word, even 0, for which they return null or 0. */
CTX_INLINE struct ctx_frame *ctx_call_frame(uint64_t word) {
  char *slots = (char *)(ctx_call_slot(word) - (word ? ctx_call_index(word) : 0));
  return word ? (struct ctx_frame *)(slots - offsetof(struct ctx_frame, slots)) : NULL;
}
CTX_INLINE const struct ctxsan_site *ctx_call_site(uint64_t word) {
  const struct ctx_frame *frame = ctx_call_frame(word);
  return frame && frame->function ? &ctx_sites_of(frame->function)[ctx_call_index(word)] : NULL;
}
CTX_INLINE uint32_t ctx_call_handle(uint64_t word) {
  const struct ctx_frame *frame = ctx_call_frame(word);
  return frame && frame->function ? frame->shared.base + ctx_call_index(word) : 0;
}

/* Null if no frame has this handle. */
struct ctx_frame *ctx_frame_of(uint32_t handle);
/* Null if the handle is not an instrumented function's. */
const struct ctxsan_site *ctx_site_of(uint32_t handle, const struct ctxsan_unit **unit);
uint32_t ctx_handle_limit(void);

/* The frame that a function has when called by this call word; after recursion, it may have
 * another parent. */
struct ctx_frame *ctx_tree_child(struct ctx_thread *thread, uint64_t word,
                                 const struct ctxsan_function *function);
/* The same, if this thread has asked before; or else null. */
struct ctx_frame *ctx_tree_known_child(struct ctx_thread *thread, uint64_t word,
                                       const struct ctxsan_function *function);
/* Whether later calls by this word get that frame too. If not, they must ask again: the call was
 * merged, and may yet prove hot enough for a frame of its own. */
bool ctx_tree_is_settled(uint64_t word, const struct ctx_frame *child);
/* The same site, in the thread's merged frame for its function. */
uint32_t ctx_tree_merged_handle(struct ctx_thread *thread, uint32_t handle);
/* The call word of an uninstrumented frame under this one. */
uint64_t ctx_tree_foreign(struct ctx_thread *thread, uint64_t word, uintptr_t return_address);
/* The bottom of the stack with this name, which the given call started. */
struct ctx_frame *ctx_tree_root(struct ctx_thread *thread, uint64_t word, uintptr_t stack);

/* A frame that belongs to no tree, for code that runs before the runtime. */
struct ctx_frame *ctx_tree_orphan(const struct ctxsan_function *function);

/* Call with the lock held, before a module goes: frames get copies of its descriptions. */
void ctx_tree_detach(uintptr_t begin, uintptr_t end);

#endif
