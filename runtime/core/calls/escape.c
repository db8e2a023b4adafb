/* escape.c: memory that uninstrumented code may read is taken as read, so that it is never called
 * dead. In doubt this takes too much, which can only hide a finding. */
#include "core/calls/escape.h"

#include "core/accesses/unread.h"
#include "core/calls/call.h"
#include "core/objects/globals.h"
#include "core/objects/objects.h"
#include "core/thread.h"
#include "core/thread_ids.h"
#include "core/watch.h"
#include "platform/modules.h"

/* The bounds on following pointers, for one call. */
enum {
  MOST_OBJECTS = 48,    /* Searched for pointers. Those that they point to are all taken. */
  MOST_WORDS = 768,     /* In all of them. */
  HANDED_WINDOW = 4096, /* Searched of a larger object that is handed over, from the pointer on. */
  FOUND_WINDOW = 256,   /* The same of one that is found, or whose bounds are unknown. */
  LOWEST_ADDRESS = 1 << 16,
  UNKNOWN_REACH = 1 << 16, /* How far before a pointer an object of unknown bounds may begin. */
};

struct search {
  unsigned count;
  struct window {
    uintptr_t begin, end;
    bool is_readable;
  } windows[MOST_OBJECTS];
};

void ctx_take_as_read(const void *begin, size_t size) { ctx_unread_clear((uintptr_t)begin, size); }

/* Where the memory that follows an address in no known object surely ends. */
static uintptr_t end_of_unknown(uintptr_t address) {
  uintptr_t end = address;
  while (ctx_chunk_at(end) && end - address < (UINT64_C(1) << 36))
    end = ctx_round_down(end, CTX_CHUNK) + CTX_CHUNK;
  struct ctx_object next;
  if (ctx_regions_next(CTX_OUTER, address, &next))
    end = ctx_min(end, next.begin);
  if (ctx_global_next(address, &next))
    end = ctx_min(end, next.begin);
  return end;
}

/* Takes what follows, up to the first known object that has unread bytes. */
static void take_unknown(uintptr_t address, uintptr_t end) {
  struct ctx_object known;
  while ((address = ctx_unread_next(address, end)) < end) {
    uintptr_t stop = ctx_min(ctx_round_down(address, CTX_CARD) + CTX_CARD, end), at = address;
    const uint8_t *states = &ctx_chunk_at(address)->state[ctx_chunk_offset(address)];
    while (at < stop && !(states[at - address] & CTX_IS_UNREAD && ctx_object_find(at, &known)))
      at += states[at - address] & CTX_IS_UNREAD ? CTX_EXTENT_UNIT - at % CTX_EXTENT_UNIT : 1;
    ctx_unread_clear(address, ctx_min(at, stop) - address);
    if (at < stop)
      return;
    address = stop;
  }
}

/* The same of what goes before, for a pointer into the middle of a thread-local variable. */
static void take_unknown_before(uintptr_t address, uintptr_t begin) {
  begin = ctx_unread_next(ctx_max(begin, address - UNKNOWN_REACH), address);
  struct ctx_object known;
  for (uintptr_t stop; address > begin; address = stop) {
    stop = ctx_max(ctx_round_down(address - 1, CTX_CARD), begin);
    if (ctx_unread_next(stop, address) == address)
      continue;
    const uint8_t *states = &ctx_chunk_at(stop)->state[ctx_chunk_offset(stop)];
    uintptr_t at = address;
    while (at > stop && !(states[at - 1 - stop] & CTX_IS_UNREAD && ctx_object_find(at - 1, &known)))
      at--;
    ctx_unread_clear(at, address - at);
    if (at > stop)
      return;
  }
}

static void add_window(struct search *search, struct window window) {
  for (unsigned i = 0; i < search->count; i++)
    if (search->windows[i].begin == window.begin)
      return;
  if (search->count < MOST_OBJECTS)
    search->windows[search->count++] = window;
}

static bool may_hold_data(uintptr_t address) {
  return address >= LOWEST_ADDRESS && !(address >> CTX_ADDRESS_BITS);
}

static bool is_readable(const struct ctx_object *object) {
  if (object->kind == CTXSAN_OBJECT_STACK)
    return ctx_is_on_own_stack(object->begin);
  bool may_vanish = object->end - object->begin >= CTX_MAY_BE_MAPPED && !ctx_is_only_thread();
  return ctx_blocks_are_readable && (object->kind == CTXSAN_OBJECT_STATIC ||
                                     (object->kind == CTXSAN_OBJECT_HEAP && !may_vanish));
}

bool ctx_is_surely_readable(uintptr_t address) {
  struct ctx_object object;
  return may_hold_data(address) && ctx_object_find(address, &object) && is_readable(&object);
}

/* With no history, no byte is unread, and a search would find nothing to take. */
static bool is_worth_taking(uintptr_t address) {
  return ctx_watch.needs_history && may_hold_data(address);
}

/* `is_pointer` says that it is one by its type, and not a word that only looks like one. */
static void take(struct search *search, uintptr_t address, bool is_pointer) {
  if (!is_worth_taking(address))
    return;
  struct ctx_object object;
  bool is_inside = ctx_object_find(address, &object);
  /* A cursor may stand at the end of its buffer, where an unknown object may also begin. */
  bool is_at_end = !is_inside && ctx_object_find(address - 1, &object);
  if (is_inside || is_at_end) {
    ctx_unread_clear(object.begin, object.end - object.begin);
    uint64_t most = is_pointer ? HANDED_WINDOW : FOUND_WINDOW;
    uintptr_t begin = object.end - object.begin <= most ? object.begin : address;
    add_window(search,
               (struct window){begin, ctx_min(begin + most, object.end), is_readable(&object)});
    if (is_inside || !is_pointer || object.kind == CTXSAN_OBJECT_HEAP)
      return;
  }
  if (!is_pointer && !ctx_chunk_at(address))
    return;
  struct ctx_segment segment = {.end = UINTPTR_MAX};
  bool is_static = ctx_segment_at(address, &segment);
  if (is_static && !segment.writable)
    return;
  /* A pthread_t is the address of libc's record, which on AArch64 the thread's variables follow. */
  if (!is_pointer && !is_static && ctx_is_thread_id(address))
    return;
  uintptr_t end = is_static ? segment.end : UINTPTR_MAX;
  take_unknown(address, ctx_min(end_of_unknown(address), end));
  if (is_pointer) {
    if (!is_at_end)
      take_unknown_before(address, is_static ? segment.begin : 0);
    end = ctx_min(ctx_min(address + FOUND_WINDOW, end), (address | (CTX_SMALLEST_PAGE - 1)) + 1);
    /* Only as far as the next known object, whose pointers were not handed over. */
    for (uintptr_t at = address + 8; at < end; at += 8)
      if (ctx_object_find(at, &object))
        end = at;
    add_window(search, (struct window){address, end, is_static || ctx_is_on_own_stack(address)});
  }
}

static void follow(struct search *search) {
  uint64_t words_left = MOST_WORDS;
  for (unsigned i = 0; i < search->count; i++) {
    struct window window = search->windows[i];
    uint64_t copy[FOUND_WINDOW / 8];
    for (uintptr_t at = ctx_round_up(window.begin, 8); at + 8 <= window.end && words_left;) {
      uint64_t count = ctx_min(ctx_min((window.end - at) / 8, words_left), FOUND_WINDOW / 8);
      if (!window.is_readable && !ctx_peek(copy, (const void *)at, count * 8))
        break;
      const uint64_t *words = window.is_readable ? (const uint64_t *)at : copy;
      for (uint64_t word = 0; word < count; word++)
        /* NOLINTNEXTLINE(clang-analyzer-core.Undefined*): the kernel filled the copy. */
        if (words[word] - window.begin >= window.end - window.begin)
          take(search, words[word], false);
      at += count * 8;
      words_left -= count;
    }
  }
}

void ctx_take_arguments_as_read(const uint64_t *arguments, uint32_t count, uint64_t pointers) {
  struct search search;
  search.count = 0;
  for (uint32_t i = 0; i < count; i++)
    take(&search, arguments[i], pointers >> i & 1);
  follow(&search);
}

void ctx_take_object_as_read(const void *inside) {
  ctx_take_arguments_as_read(&(uint64_t){(uintptr_t)inside}, 1, 1);
}

void ctx_take_text_as_read(const void *inside) {
  struct search search;
  search.count = 0;
  take(&search, (uintptr_t)inside, true);
}

void __ctxsan_escape(uintptr_t address, uint64_t size) {
  if (size)
    ctx_unread_clear(address, size);
  else
    ctx_take_object_as_read((const void *)address);
}

/* The program's own variables come back to it as opaque user data, and are left alone. */
void ctx_take_output_as_read(uintptr_t address) {
  struct ctx_object object;
  if (!is_worth_taking(address))
    return;
  if (!ctx_object_find(address, &object))
    take_unknown(address, end_of_unknown(address));
  else if (object.kind != CTXSAN_OBJECT_STACK && object.kind != CTXSAN_OBJECT_STATIC)
    ctx_unread_clear(object.begin, object.end - object.begin);
}
