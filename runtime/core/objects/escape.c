#include "core/objects/escape.h"

#include "core/base/losses.h"
#include "core/base/watch.h"
#include "core/contexts/tree.h"
#include "core/modules/globals.h"
#include "core/objects/named.h"
#include "core/objects/objects.h"
#include "core/objects/scan.h"
#include "core/shadow/lent.h"
#include "core/shadow/unread.h"
#include "platform/modules.h"
#include "platform/peek.h"

_Thread_local uintptr_t ctx_call_out_stack, ctx_arguments_end;

/* ---- Lending ------------------------------------------------------------------------------- */

/* A cursor may stand at the end of its buffer. */
static bool find_object(uintptr_t *address, struct ctx_object *object) {
  return ctx_object_find(*address, object) || ctx_object_find(--*address, object);
}

/* It takes no lock. Pointers may carry a tag above their address. */
static bool find_private(uintptr_t word, struct ctx_object *object) {
  uintptr_t address = word & ctx_low_bits(48);
  if (!ctx_may_hold_objects(address) ||
      (ctx_is_marked_lent(address) && ctx_is_marked_lent(address - 1)) ||
      !find_object(&address, object))
    return false;
  struct ctx_chunk *chunk = ctx_chunk_at(address);
  return chunk && CTX_LOAD(*ctx_loan_at(chunk, address)) ? !ctx_is_marked_lent(address)
                                                         : !(object->flags & CTX_OBJECT_LENT);
}

/* The loader or realloc put the object's contents there, and the program may since have protected
 * some of its pages. */
static void mark_contents_unscanned(const struct ctx_object *object) {
  for (uintptr_t at = object->begin, end; at < object->end; at = end) {
    end = ctx_min(ctx_round_down(at, CTX_SMALLEST_PAGE) + CTX_SMALLEST_PAGE, object->end);
    if ((ctx_blocks_are_readable && object->kind != CTXSAN_OBJECT_MAPPING) ||
        ctx_page_is_readable(at))
      ctx_mark_unscanned(at, end - at);
  }
}

void ctx_lend_locked(uintptr_t word) {
  struct ctx_object object;
  if (CTX_UNLIKELY(word && word == ctx_arguments_end))
    ctx_lend_locked(word - 1);
  if (!find_private(word, &object))
    return;
  ctx_object_set_lent(&object);
  if (object.flags & CTX_OBJECT_UNSCANNED)
    mark_contents_unscanned(&object);
  ctx_lent_mark(object.begin, object.end, object.flags & CTX_OBJECT_UNSCANNED);
}

void ctx_lend(const void *pointer) {
  struct ctx_object object;
  if (!ctx_watch.history || !find_private((uintptr_t)pointer, &object))
    return;
  ctx_lent_lock();
  ctx_lend_locked((uintptr_t)pointer);
  ctx_lent_unlock();
}

bool ctx_is_lent(const void *address) {
  struct ctx_chunk *chunk = ctx_watch.history ? ctx_chunk_for((uintptr_t)address) : NULL;
  return chunk && ctx_loan_of(chunk, (uintptr_t)address, CTX_AMONG_ANYTHING) & CTX_SOME_LENT &&
         ctx_is_marked_lent((uintptr_t)address);
}

void ctx_lend_frames(uintptr_t begin, uint64_t size) {
  if (ctx_watch.history && ctx_chunk_for(begin) && ctx_chunk_for(begin + size))
    ctx_lent_begin(begin, size, true, CTX_AMONG_ANYTHING);
}

void ctx_stored_unseen(const void *begin, size_t size) {
  if (!ctx_watch.history)
    return;
  uintptr_t end = (uintptr_t)begin + size;
  ctx_mark_unscanned((uintptr_t)begin, size);
  for (uintptr_t at = (uintptr_t)begin; at < end; at = ctx_round_down(at, CTX_CARD) + CTX_CARD) {
    struct ctx_chunk *chunk = ctx_chunk_at(at);
    uint8_t loan = chunk ? ctx_loan_of(chunk, at, CTX_AMONG_ANYTHING) : 0;
    if (loan & CTX_SOME_LENT && !(loan & CTX_IS_LISTED)) {
      ctx_lent_lock();
      ctx_lent_list(chunk, at);
      ctx_lent_unlock();
    }
  }
}

/* ---- Taking as read ------------------------------------------------------------------------ */

/* What was stored where there was no shadow may have been a pointer to anything. */
CTX_NOINLINE static void lend_everything_once(void) {
  static bool is_done;
  if (__atomic_exchange_n(&is_done, true, __ATOMIC_RELAXED))
    return;
  ctx_shadow_forget_all();
}

void ctx_take_lent_as_read(void) {
  if (!ctx_watch.history)
    return;
  if (CTX_UNLIKELY(ctx_losses.shadow))
    lend_everything_once();
  if (CTX_UNLIKELY(CTX_LOAD(ctx_named_is_pending)))
    ctx_lend_named();
  if (!CTX_LOAD(ctx_lent_is_pending))
    return;
  ctx_lent_lock();
  ctx_lent_drain(ctx_scan_card);
  ctx_lent_unlock();
}

void ctx_take_as_read(const void *begin, size_t size) { ctx_unread_clear((uintptr_t)begin, size); }

/* Memory that is in no known object is lent, and has no known bounds. */
void ctx_take_object_as_read(const void *inside) {
  uintptr_t address = (uintptr_t)inside;
  struct ctx_object object;
  struct ctx_segment segment;
  if (!ctx_watch.history || address < CTX_SMALLEST_PAGE)
    return;
  bool is_found = find_object(&address, &object), is_inside = address == (uintptr_t)inside;
  if (is_found)
    ctx_unread_clear(object.begin, object.end - object.begin);
  if (!is_inside && CTX_LOAD(ctx_lent_is_pending) && ctx_chunk_at((uintptr_t)inside) &&
      !(ctx_segment_at((uintptr_t)inside, &segment) && !segment.writable))
    ctx_take_lent_as_read();
}

/* ---- When uninstrumented code runs --------------------------------------------------------- */

/* The one thread that has run it, by its thread-local storage; or this, if there may be others. */
static const void *reader;
#define SEVERAL_READERS ((const void *)&reader)

void ctx_expect_concurrent_readers(void) {
  if (CTX_LOAD(reader) != SEVERAL_READERS)
    CTX_STORE(reader, SEVERAL_READERS);
}

void ctx_leave_instrumented_code(void) {
  const void *found = CTX_LOAD(reader);
  if (CTX_UNLIKELY(found != &__ctxsan_tls) &&
      (found || !CTX_SWAP_IF(reader, &found, &__ctxsan_tls)))
    ctx_expect_concurrent_readers();
  ctx_take_lent_as_read();
}

void ctx_synchronize(void) {
  const void *found = CTX_LOAD(reader);
  if (CTX_UNLIKELY(found && found != &__ctxsan_tls))
    ctx_take_lent_as_read();
}

/* It stands in the slot of a call out, where a callee's frame would, and matches no function. */
static struct ctxsan_frame call_out;

void ctx_set_call_out(uint32_t handle, bool is_call_out) {
  struct ctx_frame *frame = ctx_frame_of(handle);
  struct ctxsan_frame **slot = frame ? &frame->slots[handle - frame->shared.base] : NULL;
  if (slot && (*slot == &call_out) != is_call_out)
    CTX_STORE(*slot, is_call_out ? &call_out : NULL);
}

bool ctx_is_call_out(uint64_t word) {
  return !word || !ctx_call_frame(word)->function || *ctx_call_slot(word) == &call_out;
}

bool ctx_is_surely_readable(uintptr_t address) {
  struct ctx_object object;
  if (!ctx_object_find(address, &object))
    return false;
  if (object.kind == CTXSAN_OBJECT_STACK)
    return ctx_is_on_own_stack(object.begin);
  bool may_vanish = object.end - object.begin >= CTX_MAY_BE_MAPPED && !ctx_is_only_thread();
  return ctx_blocks_are_readable && (object.kind == CTXSAN_OBJECT_STATIC ||
                                     (object.kind == CTXSAN_OBJECT_HEAP && !may_vanish));
}

/* ---- Hooks --------------------------------------------------------------------------------- */

void __ctxsan_take(uintptr_t address, uint64_t size) {
  if (size)
    ctx_unread_clear(address, size);
  else
    ctx_take_object_as_read((const void *)address);
}

void __ctxsan_stored_unseen(uintptr_t address, uint64_t size) {
  ctx_stored_unseen((const void *)address, size);
}

void __ctxsan_lend(uintptr_t word) { ctx_lend((const void *)word); }
void __ctxsan_call_out(void) { ctx_leave_instrumented_code(); }
