/* shadow.h: the history of the program's bytes.
 *
 * A table maps each 4 MB of addresses to a chunk, which is mapped on first use and holds planes.
 * A byte has a state, which gives the size class of its last store and of its last load, and the
 * value that the load saw. Each class has a plane with one handle for each aligned unit of its
 * size, so a partial overlap splits nothing, and 8-byte data touches only the smallest plane.
 *
 * Invariant: an access writes only the states of its own bytes, and only the handles of units that
 * it covers whole. Threads that use neighbouring bytes therefore need no lock.
 * patterns.h has the one exception. */
#ifndef CTX_CORE_SHADOW_SHADOW_H
#define CTX_CORE_SHADOW_SHADOW_H

#include "core/shadow/access.h"
#include "platform/layout.h"

/* A class is 0 for none; or 1, 3 or 4 for units of 1, 4 and 8 bytes. Pages of mixed data touch
 * every plane, so 2-byte values make do with two 1-byte units. */
enum ctx_state {
  CTX_STORE_CLASS = 7,
  CTX_LOAD_SHIFT = 3,
  CTX_LOAD_CLASS = 7 << CTX_LOAD_SHIFT,
  CTX_IS_UNSCANNED = 64, /* It may be part of a pointer that calls/escape.h has not followed. */
  CTX_IS_UNREAD = 128,
  CTX_JUST_STORED = CTX_IS_UNSCANNED | CTX_IS_UNREAD,
  CTX_KEPT_BY_LOAD = CTX_IS_UNSCANNED | CTX_STORE_CLASS,
};

enum {
  CTX_CHUNK_SHIFT = 22,
  CTX_CHUNK = 1 << CTX_CHUNK_SHIFT,
  CTX_ZEROED_UNIT = 4096,
  CTX_HEAT_UNIT = 4096,
  CTX_LINE = 64,
  CTX_CARD = 512,
  CTX_CARD_GROUP = 64 * CTX_CARD,
  CTX_EXTENT_UNIT = 8,
};
#define CTX_CHUNK_COUNT (UINT64_C(1) << (CTX_ADDRESS_BITS - CTX_CHUNK_SHIFT))

/* A card says whether its bytes may be unread, so that big objects are searched quickly. It is
 * searched once more after that finds nothing, in case a store raced with the first search. The
 * fast paths store only into dirty cards. */
enum ctx_card { CTX_CLEAN, CTX_DIRTY, CTX_STALE, CTX_DIRTY_BUT_FOR_POINTERS };

/* What objects/lent.h knows of a card. 0 is nothing yet. */
enum ctx_loan {
  CTX_IS_CLASSIFIED = 1,
  CTX_SOME_LENT = 2,
  CTX_ALL_LENT = 4,
  CTX_IS_LISTED = 8,
  CTX_WAS_TAKEN = 16, /* It was taken as read while another thread may have been storing. */
  CTX_IS_UNREADABLE = 32,
  CTX_IS_SHARED = 64,   /* With another process or the kernel. */
  CTX_IS_FOREIGN = 128, /* In a stack, or in other pages that came unseen and may go unseen. */
};

enum ctx_extent_plane { CTX_VARIABLES, CTX_BLOCKS, CTX_CUSTOM, CTX_EXTENT_PLANES };

/* The gaps let a wide read run past a plane's end, and keep a byte's entries in the planes, and
 * the byte itself, from falling in the same cache set. */
#define CTX_GAP(name, lines) char name[64 * (lines)]

/* For the scope add-on: when each of a chunk's handles was set. */
struct ctx_times {
  struct {
    CTX_GAP(gap0, 21);
    uint64_t of8[CTX_CHUNK / 8];
    CTX_GAP(gap1, 5);
    uint64_t of4[CTX_CHUNK / 4];
    CTX_GAP(gap2, 5);
    uint64_t of1[CTX_CHUNK];
  } sides[2];
};

struct ctx_chunk {
  struct ctx_chunk *next, *previous;
  uintptr_t begin;
  struct ctx_times *times; /* Null until it is needed. */
  bool has_extents[CTX_EXTENT_PLANES];
  uint16_t heat[CTX_CHUNK / CTX_HEAT_UNIT]; /* See patterns.h. */
  uint8_t is_dirty, card_groups[CTX_CHUNK / CTX_CARD_GROUP], cards[CTX_CHUNK / CTX_CARD];
  uint8_t loans[CTX_CHUNK / CTX_CARD];
  uint32_t zeroed[CTX_CHUNK / CTX_ZEROED_UNIT]; /* The calloc of bytes that have no other store. */
  CTX_GAP(gap0, 9);
  _Alignas(64) uint8_t state[CTX_CHUNK];
  CTX_GAP(gap1, 11);
  uint16_t extents[CTX_EXTENT_PLANES][CTX_CHUNK / CTX_EXTENT_UNIT];
  uint8_t value[CTX_CHUNK];
  CTX_GAP(gap2, 13);
  struct {
    uint32_t of8[CTX_CHUNK / 8];
    CTX_GAP(gap0, 3);
    uint32_t of4[CTX_CHUNK / 4];
    CTX_GAP(gap1, 3);
    uint32_t of1[CTX_CHUNK];
    CTX_GAP(gap2, 11);
  } handles[2];
  uint64_t lent[CTX_CHUNK / CTX_LINE];   /* A bit for each byte, in cards that are partly lent. */
  uint8_t touched[CTX_CHUNK / CTX_CARD]; /* See ctx_touch. */
};

/* Null until ctx_shadow_init succeeds. */
extern CTX_HIDDEN char **ctx_chunks;
/* Read it with the lock held. */
extern struct ctx_chunk *ctx_chunks_in_use;

/* A bit for each 4 GB that has ever held an object, so that most numbers are soon seen to point to
 * none. The address has 48 bits. */
extern CTX_HIDDEN uint8_t ctx_occupied[1 << 13];
CTX_INLINE bool ctx_may_hold_objects(uintptr_t address) {
  return ctx_occupied[address >> 35] >> (address >> 32) % 8 & 1 && address >= CTX_SMALLEST_PAGE;
}
/* Call with the lock held. */
void ctx_occupy(uintptr_t begin, uintptr_t end);

CTX_INLINE uint64_t ctx_chunk_index(uintptr_t address) {
  return (address >> CTX_CHUNK_SHIFT) & (CTX_CHUNK_COUNT - 1);
}
CTX_INLINE uint64_t ctx_chunk_offset(uintptr_t address) { return address & (CTX_CHUNK - 1); }
/* Only for an address that the program accesses: if that is out of range, it crashes anyway. */
CTX_INLINE struct ctx_chunk *ctx_chunk_in(char *const *chunks, uintptr_t address) {
  return (struct ctx_chunk *)
      chunks[CTX_ADDRESS_TAGS ? ctx_chunk_index(address) : address >> CTX_CHUNK_SHIFT];
}
CTX_INLINE struct ctx_chunk *ctx_chunk_at(uintptr_t address) {
  return (struct ctx_chunk *)ctx_chunks[ctx_chunk_index(address)];
}
/* How much of a range lies in its first chunk. */
CTX_INLINE uint64_t ctx_chunk_span(uintptr_t address, uint64_t size) {
  return ctx_min(size, CTX_CHUNK - ctx_chunk_offset(address));
}

CTX_INLINE bool ctx_is_dirty(const struct ctx_chunk *chunk, uint64_t offset, bool may_be_pointer) {
  uint8_t card = chunk->cards[offset / CTX_CARD];
  return may_be_pointer ? card == CTX_DIRTY : card & CTX_DIRTY;
}

/* wipe.h erases only the cards that this has marked. Call it when a byte's state stops being 0. A
 * store need not, since its card was marked as it got its loan. */
CTX_INLINE void ctx_touch(struct ctx_chunk *chunk, uint64_t offset) {
  chunk->touched[offset / CTX_CARD] = true;
}

/* The size is not 0. */
CTX_INLINE void ctx_touch_range(struct ctx_chunk *chunk, uint64_t offset, uint64_t size) {
  ctx_touch(chunk, offset + size - 1);
  for (uint64_t at = 0; at < size; at += CTX_CARD)
    ctx_touch(chunk, offset + at);
}

CTX_INLINE unsigned ctx_class_of(unsigned size) { return __builtin_ctz(size) + 1; }

CTX_INLINE uint8_t ctx_stored_state(const struct ctx_access *access) {
  return access->is_shared ? 0 : CTX_JUST_STORED;
}

/* The classes of eight bytes, a byte for each. */
CTX_INLINE uint64_t ctx_classes_at(const struct ctx_chunk *chunk, uint64_t offset,
                                   enum ctx_side side) {
  return ctx_read(&chunk->state[offset], 8) >> (side == CTX_LOADS ? CTX_LOAD_SHIFT : 0) &
         ctx_repeat(CTX_STORE_CLASS, 8);
}

CTX_INLINE uint32_t *ctx_handle_at(struct ctx_chunk *chunk, enum ctx_side side, unsigned class,
                                   uint64_t offset) {
  static const uint32_t planes[] = {0, offsetof(struct ctx_chunk, handles[0].of1), 0,
                                    offsetof(struct ctx_chunk, handles[0].of4),
                                    offsetof(struct ctx_chunk, handles[0].of8)};
  char *plane = (char *)chunk + planes[class] + side * sizeof chunk->handles[0];
  return (uint32_t *)plane + (offset >> (class - 1));
}

CTX_INLINE uint64_t *ctx_time_at(struct ctx_times *times, enum ctx_side side, unsigned class,
                                 uint64_t offset) {
  static const uint32_t planes[] = {0, offsetof(struct ctx_times, sides[0].of1), 0,
                                    offsetof(struct ctx_times, sides[0].of4),
                                    offsetof(struct ctx_times, sides[0].of8)};
  return (uint64_t *)((char *)&times->sides[side] + planes[class]) + (offset >> (class - 1));
}

/* It may be called again, and before the runtime starts. */
bool ctx_shadow_init(void);

/* Sparse memory for other shadows. Call these two with the lock held. The first gives null rather
 * than crowd the program out, and the second, which is for start-up, stops the program. */
void *ctx_shadow_map(size_t size);
void *ctx_shadow_table(size_t size);
/* Below this, clearing is cheaper than the page faults that follow a release. */
enum { CTX_WORTH_RELEASING = 1 << 20 };
/* Zeroes such memory, and touches no more of it than it must. */
void ctx_shadow_clear(void *at, uint64_t size);

/* A table that stays empty; or, with no memory for that, the real one. */
char **ctx_no_chunks(void);

/* Null if there is no memory for it. */
struct ctx_chunk *ctx_chunk_create(uintptr_t address);
CTX_INLINE struct ctx_chunk *ctx_chunk_for(uintptr_t address) {
  struct ctx_chunk *chunk = ctx_chunk_at(address);
  return CTX_LIKELY(chunk) ? chunk : ctx_chunk_create(address);
}

/* Null, with the loss counted, if there is no memory. */
struct ctx_times *ctx_times_create(struct ctx_chunk *chunk);

enum { CTX_SMALL = 128 };

/* Two overlapping stores clear any size between a power of two and the next. */
#define CTX_CLEAR_ENDS(unit)                                                                       \
  do {                                                                                             \
    __builtin_memset_inline(begin, 0, unit);                                                       \
    __builtin_memset_inline((char *)begin + size - (unit), 0, unit);                               \
  } while (0)

CTX_INLINE void ctx_clear_small(void *begin, uint64_t size) {
  if (size - 8 <= 8)
    CTX_CLEAR_ENDS(8);
  else if (size > 64)
    CTX_CLEAR_ENDS(64);
  else if (size > 32)
    CTX_CLEAR_ENDS(32);
  else if (size > 16)
    CTX_CLEAR_ENDS(16);
  else if (size >= 4)
    CTX_CLEAR_ENDS(4);
  else if (size >= 2)
    CTX_CLEAR_ENDS(2);
  else if (size)
    *(char *)begin = 0;
}
#undef CTX_CLEAR_ENDS

/* The chunk of a small object whose history is all in its states, and that lies in one card with
 * nothing lent; or null. */
CTX_INLINE struct ctx_chunk *ctx_small_chunk(char *const *chunks, uintptr_t begin, uint64_t size) {
  struct ctx_chunk *chunk = ctx_chunk_in(chunks, begin);
  return chunk && size - 1 < CTX_SMALL && begin % CTX_CARD + size <= CTX_CARD &&
                 !chunk->zeroed[ctx_chunk_offset(begin) / CTX_ZEROED_UNIT] &&
                 (chunk->loans[ctx_chunk_offset(begin) / CTX_CARD] &
                  (CTX_IS_CLASSIFIED | CTX_SOME_LENT)) == CTX_IS_CLASSIFIED
             ? chunk
             : NULL;
}

/* These bytes have no history, and hold no object of the inner planes. */
void ctx_shadow_forget(uintptr_t begin, uint64_t size);
/* The same for memory that the program has given up, so its shadow goes back to the system. */
void ctx_shadow_release(uintptr_t begin, uint64_t size);
/* Erases the heap blocks that were freed unseen in this range. */
void ctx_shadow_clear_blocks(uintptr_t begin, uint64_t size);
/* No byte has a history, and no stack variable is known. */
void ctx_shadow_forget_all(void);
/* Gives back all shadow memory when nothing more will be watched. */
void ctx_shadow_release_all(void);
/* Makes room for the program, whose own allocation has failed. Between these two, no chunk is made.
 */
void ctx_shadow_surrender(void);
void ctx_shadow_resume(void);

#endif
