#include "core/contexts/tree.h"

#include "common/support/map.h"
#include "core/base/losses.h"
#include "core/base/options.h"
#include "core/contexts/budget.h"

#include <string.h>

enum { LEAF_HANDLES = 1 << 18, HANDLES = 1 << CTX_HANDLE_BITS, KEPT_FOR_MERGED = HANDLES / 16 };
enum { HANDLE_BYTES = 5 };

static struct ctx_frame **frames_by_handle[HANDLES / LEAF_HANDLES];
static struct ctx_pool shared_pool;
static uint64_t next_handle = CTX_FIRST_HANDLE;

static struct ctx_frame **table_entry(uint32_t handle) {
  struct ctx_frame **leaf = CTX_LOAD(frames_by_handle[handle / LEAF_HANDLES]);
  return leaf ? &leaf[handle % LEAF_HANDLES / CTX_HANDLE_UNIT] : NULL;
}

struct ctx_frame *ctx_frame_of(uint32_t handle) {
  struct ctx_frame **entry = handle < HANDLES ? table_entry(handle) : NULL;
  return entry ? CTX_LOAD(*entry) : NULL;
}

const struct ctxsan_site *ctx_site_of(uint32_t handle, const struct ctxsan_unit **unit) {
  const struct ctx_frame *frame = ctx_frame_of(handle);
  if (!frame || !frame->function || handle - frame->shared.base >= frame->function->site_count)
    return NULL;
  *unit = ctx_unit_of(frame->function);
  return &ctx_sites_of(frame->function)[handle - frame->shared.base];
}

uint32_t ctx_handle_limit(void) { return ctx_min(CTX_LOAD(next_handle), HANDLES); }

bool ctx_frame_has_run(struct ctx_frame *frame) {
  uint64_t any = 0;
  for (uint32_t i = 0; frame->function && i < frame->function->counter_count && !any; i++)
    any = ctx_frame_counters(frame)[i];
  return any;
}

static size_t frame_size(const struct ctxsan_function *function) {
  size_t words = function ? function->slot_count + function->counter_count : 1;
  return sizeof(struct ctx_frame) + words * sizeof(uint64_t);
}

/* With no handles left a frame keeps base 0, and its counts have no path. */
static void give_handles(struct ctx_frame *frame, uint32_t count) {
  uint64_t base = CTX_ADD(next_handle, ctx_round_up(count, CTX_HANDLE_UNIT));
  if (base + count > HANDLES)
    return;
  frame->shared.base = base;
  for (uint32_t handle = base; handle < base + count; handle += CTX_HANDLE_UNIT) {
    if (!table_entry(handle)) {
      struct ctx_frame **none = NULL;
      void *leaf = ctx_pool_require(&shared_pool, LEAF_HANDLES / CTX_HANDLE_UNIT * sizeof none);
      CTX_SWAP_IF(frames_by_handle[handle / LEAF_HANDLES], &none, leaf);
    }
    CTX_STORE(*table_entry(handle), frame);
  }
}

static uint64_t id_of(const struct ctx_frame *frame) {
  return frame->function ? frame->function->id : ctx_frame_tag(frame);
}

/* Calls have one edge if they go from the same function, through the same inlined ones, to the same
 * callee. A root is no function, so the caller of its children is its own. */
static uint64_t edge_of(uint64_t word, uint64_t callee) {
  const struct ctx_frame *caller = ctx_call_frame(word);
  if (!caller)
    return 0;
  uint64_t edge = ctx_hash(0, ctx_frame_is_root(caller) ? caller->edge : id_of(caller));
  const struct ctxsan_site *site = ctx_call_site(word);
  if (site) {
    const struct ctxsan_place *places =
        CTX_UNIT_TABLE(ctx_unit_of(caller->function), struct ctxsan_place, places);
    for (uint32_t place = site->place; places[place].inlined_at; place = places[place].inlined_at)
      edge = ctx_hash(edge, places[place].routine);
  }
  return ctx_hash(edge, callee);
}

/* The frame that brought this edge into the chain; null if the chain lacks it. */
static struct ctx_frame *first_with_edge(const struct ctx_frame *chain, uint64_t edge) {
  for (; chain; chain = chain->anchor->parent)
    if (chain->anchor->edge == edge)
      return chain->anchor;
  return NULL;
}

static bool folds(void) { return ctx_options.recursion == CTX_RECURSION_FOLD; }

static uint32_t site_count(const struct ctxsan_function *function) {
  return function ? function->site_count : 1;
}

/* A handle has a share of the table of frames, and a context's number as the profile is made. */
static bool may_make(struct ctx_thread *thread, const struct ctxsan_function *function) {
  uint64_t handles = ctx_round_up(site_count(function), CTX_HANDLE_UNIT);
  return CTX_LOAD(next_handle) <= HANDLES - KEPT_FOR_MERGED &&
         ctx_budget_take(thread, frame_size(function) + CTX_ENTRY_BYTES + handles * HANDLE_BYTES);
}

/* Null if there is no memory, unless it `is_required`. */
static struct ctx_frame *make_frame(struct ctx_thread *thread, uint64_t word,
                                    const struct ctxsan_function *function, uintptr_t tag,
                                    bool is_required) {
  struct ctx_frame *frame =
      (is_required ? ctx_pool_require : ctx_pool_take)(&thread->pool, frame_size(function));
  if (!frame)
    return NULL;
  frame->function = function;
  frame->thread = thread;
  frame->parent = ctx_call_frame(word);
  frame->shared.key = function ? function : (const void *)tag;
  frame->shared.parent_site = ctx_call_index(word);
  frame->edge = edge_of(word, id_of(frame));
  bool repeats =
      folds() && !ctx_frame_is_root(frame) && first_with_edge(frame->parent, frame->edge);
  frame->anchor = repeats ? frame->parent->anchor : frame;
  give_handles(frame, site_count(function));
  frame->next = CTX_LOAD(thread->frames);
  while (!CTX_SWAP_IF(thread->frames, &frame->next, frame))
    continue;
  return frame;
}

static uint64_t key_of(uint64_t word, uint64_t child) {
  return ctx_hash(ctx_hash(0, word & CTXSAN_CALL_SLOT), child) | 1;
}

/* The frame with this key in the thread's table, made if there is none. */
static struct ctx_frame *intern(struct ctx_thread *thread, uint64_t word, uint64_t child,
                                const struct ctxsan_function *function, uintptr_t tag,
                                bool is_required) {
  uint64_t key = key_of(word, child);
  struct ctx_frame *frame = (struct ctx_frame *)ctx_table_get(&thread->children, key);
  if (frame)
    return frame;
  /* A frame that the table cannot hold would be made again and again. */
  if (is_required || (may_make(thread, function) && ctx_table_at(&thread->children, key)))
    frame = make_frame(thread, word, function, tag, is_required);
  if (frame)
    ctx_table_set(&thread->children, key, (uintptr_t)frame);
  return frame;
}

/* Past the limit, each function has one frame for all its new callers. These have a table of their
 * own, which stays small enough to grow when the other cannot. */
static struct ctx_frame *merged_frame(struct ctx_thread *thread,
                                      const struct ctxsan_function *function) {
  struct ctx_frame *frame = (void *)ctx_table_get(&thread->merged, function->id | 1);
  if (frame)
    return frame;
  if (!ctx_table_at(&thread->merged, function->id | 1)) /* Any frame of the function will do. */
    for (frame = thread->frames; frame; frame = frame->next)
      if (frame->function && frame->function->id == function->id)
        return frame;
  struct ctx_frame *parent = intern(thread, 0, CTX_FRAME_MERGED, NULL, CTX_FRAME_MERGED, true);
  frame = make_frame(thread, ctx_call_word(parent, 0), function, 0, true);
  ctx_table_set(&thread->merged, function->id | 1, (uintptr_t)frame);
  return frame;
}

static bool is_merged(const struct ctx_frame *frame) {
  return frame->parent && !frame->parent->function &&
         ctx_frame_tag(frame->parent) == CTX_FRAME_MERGED;
}

uint32_t ctx_tree_merged_handle(struct ctx_thread *thread, uint32_t handle) {
  const struct ctx_frame *frame = ctx_frame_of(handle);
  if (!frame || !frame->function)
    return handle;
  return merged_frame(thread, frame->function)->shared.base + (handle - frame->shared.base);
}

/* Whether no thread has made this call before, from any context. It may say no by mistake. */
static bool is_first_call(uint64_t word, const struct ctxsan_function *function) {
  static uint8_t made[1 << 16];
  const struct ctx_frame *caller = ctx_call_frame(word);
  uint64_t site = ctx_hash(caller ? id_of(caller) : 0, ctx_call_index(word));
  uint64_t bit = (ctx_hash(site, function->id) >> 32) % (8 * sizeof made);
  if (CTX_LOAD(made[bit / 8]) >> bit % 8 & 1)
    return false;
  __atomic_fetch_or(&made[bit / 8], 1 << bit % 8, __ATOMIC_RELAXED);
  return true;
}

/* Of the frames that have this one's anchor and function, the one under which all their calls go.
 * It is called from a site that is also above the anchor, and so on every chain that leads here. */
static struct ctx_frame *shared_caller(struct ctx_thread *thread, struct ctx_frame *frame) {
  uint64_t id = id_of(frame);
  if (id == id_of(frame->anchor))
    return frame->anchor;
  uint64_t key = ctx_hash(ctx_hash(3, (uintptr_t)frame->anchor), id) | 1;
  struct ctx_frame *caller = (struct ctx_frame *)ctx_table_get(&thread->children, key);
  if (!caller) {
    uint32_t site = first_with_edge(frame, frame->edge)->shared.parent_site;
    caller = intern(thread, ctx_call_word(frame->parent, site), id, frame->function, id, false);
    if (caller)
      ctx_table_set(&thread->children, key, (uintptr_t)caller);
  }
  return caller ? caller : frame;
}

/* The word under which a call gets its frame. A repeat of the anchor's edge goes beside that. */
static uint64_t fold_call(struct ctx_thread *thread, uint64_t word, uint64_t callee) {
  struct ctx_frame *frame = ctx_call_frame(word);
  if (!folds() || !frame)
    return word;
  bool is_beside = edge_of(word, callee) == frame->anchor->edge;
  return ctx_call_word(is_beside ? frame->anchor->parent : shared_caller(thread, frame),
                       ctx_call_index(word));
}

/* Threads and fibers that start each other fold too: a stack begins under the outermost frame of
 * its creator's function that has the same edges above it. */
static uint64_t fold_origin(uint64_t word) {
  const struct ctx_frame *creator = ctx_call_frame(word);
  if (!folds() || !creator->function)
    return word;
  for (const struct ctx_frame *frame = creator; frame; frame = frame->parent) {
    if (id_of(frame) == id_of(creator))
      word = ctx_call_word(frame, ctx_call_index(word));
    if (frame->anchor == frame && !ctx_frame_is_root(frame))
      break;
  }
  return word;
}

/* A library that is loaded again takes up its old frames. */
static struct ctx_frame *keyed(struct ctx_frame *frame, const struct ctxsan_function *function) {
  if (frame && frame->shared.key != function)
    frame->shared.key = function;
  return frame;
}

struct ctx_frame *ctx_tree_known_child(struct ctx_thread *thread, uint64_t word,
                                       const struct ctxsan_function *function) {
  return keyed((void *)ctx_table_get(&thread->children, key_of(word, function->id)), function);
}

struct ctx_frame *ctx_tree_child(struct ctx_thread *thread, uint64_t word,
                                 const struct ctxsan_function *function) {
  struct ctx_frame *frame = ctx_tree_known_child(thread, word, function);
  if (frame)
    return frame;
  if (is_first_call(word, function))
    ctx_budget_give_allowance(thread);
  uint64_t folded = fold_call(thread, word, function->id);
  frame = intern(thread, folded, function->id, function, 0, false);
  if (!frame) {
    CTX_LOSE(contexts);
    frame = merged_frame(thread, function);
  }
  if ((folded != word || is_merged(frame)) && ctx_tree_is_settled(word, frame)) {
    ctx_budget_charge(CTX_ENTRY_BYTES);
    ctx_table_set(&thread->children, key_of(word, function->id), (uintptr_t)frame);
  }
  return keyed(frame, function);
}

bool ctx_tree_is_settled(uint64_t word, const struct ctx_frame *child) {
  return !is_merged(child) || is_merged(ctx_call_frame(word)) || ctx_budget_is_spent();
}

uint64_t ctx_tree_foreign(struct ctx_thread *thread, uint64_t word, uintptr_t return_address) {
  struct ctx_frame *frame = intern(thread, fold_call(thread, word, return_address), return_address,
                                   NULL, return_address, false);
  if (!frame)
    CTX_LOSE(contexts);
  return frame ? ctx_call_word(frame, 0) : word;
}

struct ctx_frame *ctx_tree_root(struct ctx_thread *thread, uint64_t word, uintptr_t stack) {
  if (word && stack != CTX_HANDLERS_STACK)
    word = fold_origin(word);
  struct ctx_frame *frame = word ? intern(thread, word, stack, NULL, CTX_FRAME_ROOT, false) : NULL;
  if (word && !frame)
    CTX_LOSE(contexts);
  return frame ? frame : intern(thread, 0, CTX_FRAME_ROOT, NULL, CTX_FRAME_ROOT, true);
}

/* This may run while the runtime is not yet relocated, so it calls nothing outside it. */
struct ctx_frame *ctx_tree_orphan(const struct ctxsan_function *function) {
  static struct ctx_frame *orphans;
  struct ctx_frame *frame = orphans;
  while (frame && frame->shared.key != function)
    frame = frame->next;
  if (!frame) {
    frame = ctx_pool_require(&shared_pool, frame_size(function));
    frame->shared.key = frame->function = function;
    frame->anchor = frame;
    frame->next = orphans;
    orphans = frame;
  }
  return frame;
}

static const struct ctxsan_function *copy_of(const struct ctxsan_function *function) {
  static struct ctx_table copies;
  const struct ctxsan_unit *unit = ctx_unit_of(function);
  char *copy = (char *)ctx_table_get(&copies, unit->hash | 1);
  if (!copy) {
    copy = memcpy(ctx_pool_require(&shared_pool, unit->size), unit, unit->size);
    ctx_table_set(&copies, unit->hash | 1, (uintptr_t)copy);
  }
  return (const struct ctxsan_function *)(copy + function->unit_offset);
}

void ctx_tree_detach(uintptr_t begin, uintptr_t end) {
  for (struct ctx_thread *thread = ctx_threads; thread; thread = thread->next)
    for (struct ctx_frame *frame = CTX_LOAD(thread->frames); frame; frame = frame->next) {
      if ((uintptr_t)frame->function - begin < end - begin)
        frame->function = copy_of(frame->function);
      if (frame->function && ctx_frame_tag(frame) - begin < end - begin)
        frame->shared.key = NULL; /* Another library's function may come to have that address. */
    }
}
