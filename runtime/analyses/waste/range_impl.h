/* range_impl.h: the body of range.h, included once for each vector width.
 * The includer defines WIDTH, in bytes, and RANGES, the name of the set.
 *
 * An access is judged a block of WIDTH bytes at a time, with a bit for each byte, and only then
 * marked: marking a unit would lose the handle that the next block may still have to blame. */
#include "analyses/waste/add_ons.h"
#include "analyses/waste/likeness.h"
#include "analyses/waste/mode.h"
#include "analyses/waste/range.h"
#include "analyses/waste/silent_values.h"
#include "core/base/losses.h"
#include "core/base/watch.h"
#include "core/shadow/patterns.h"

typedef uint8_t bytes __attribute__((ext_vector_type(WIDTH), aligned(1)));
typedef bool flags __attribute__((ext_vector_type(WIDTH)));
typedef uint32_t handles __attribute__((ext_vector_type(WIDTH / 4), aligned(4)));

#define BITS_OF(comparison) bits_of(__builtin_convertvector(comparison, flags))
#define EVERY_PIECE UINT64_C(0x0101010101010101)

CTX_INLINE uint64_t bits_of(flags set) { return ctx_read(&set, WIDTH / 8); }

#if WIDTH == 64
CTX_INLINE bytes read_part(const void *from, uint64_t size) {
  return (bytes)_mm512_maskz_loadu_epi8(ctx_low_bits(size), from);
}
CTX_INLINE void write_part(void *to, bytes value, uint64_t size) {
  _mm512_mask_storeu_epi8(to, ctx_low_bits(size), (__m512i)value);
}
#else
/* Two overlapping moves copy any size between a power of two and the next. */
CTX_INLINE void copy_part(char *to, const char *from, uint64_t size) {
#pragma unroll
  for (unsigned unit = WIDTH / 2; unit; unit /= 2)
    if (size / unit == 1) {
      __builtin_memcpy(to, from, unit);
      __builtin_memcpy(to + size - unit, from + size - unit, unit);
    }
}
/* Reading on is safe within a page, and the bytes past `size` are ignored. */
CTX_INLINE bytes read_part(const void *from, uint64_t size) {
  if (CTX_LIKELY(size == WIDTH || (uintptr_t)from % CTX_SMALLEST_PAGE <= CTX_SMALLEST_PAGE - WIDTH))
    return *(const bytes *)from;
  bytes value = 0;
  copy_part((char *)&value, from, size);
  return value;
}
CTX_INLINE void write_part(void *to, bytes value, uint64_t size) {
  if (size == WIDTH)
    *(bytes *)to = value;
  else
    copy_part(to, (const char *)&value, size);
}
#endif

/* Counts go to the table only when the pair changes. */
struct run {
  uint32_t handle, earlier;
  unsigned outcome;
  uint64_t size;
};

CTX_INLINE void end_run(struct run *run) {
  if (run->size)
    ctx_count(run->handle, run->earlier, run->outcome, run->size);
}

CTX_INLINE void extend_run(struct run *run, uint32_t earlier, unsigned outcome, uint64_t size) {
  if (run->earlier != earlier || run->outcome != outcome) {
    end_run(run);
    *run = (struct run){run->handle, earlier, outcome, 0};
  }
  run->size += size;
}

CTX_INLINE bytes classes_of(bytes states, enum ctx_side side) {
  return side == CTX_STORES ? states & CTX_STORE_CLASS
                            : (states & CTX_LOAD_CLASS) >> CTX_LOAD_SHIFT;
}

CTX_INLINE bool are_all(const uint32_t *first, uint64_t count, uint32_t handle) {
  uint64_t differ = 0;
  for (uint64_t i = 0; i < count; i += WIDTH / 4)
    differ |= BITS_OF((bytes)(*(const handles *)(first + i) ^ handle) != 0) &
              ctx_low_bits(ctx_min(4 * (count - i), WIDTH));
  return !differ;
}

/* Charges each of the chosen bytes of a block to its last store, or its last load. */
CTX_INLINE void blame(struct run *run, struct ctx_chunk *chunk, uint64_t offset, uint64_t chosen,
                      enum ctx_side side, unsigned outcome) {
  if (CTX_UNLIKELY(ctx_waste_mode & CTX_ADD_ONS)) {
    ctx_blame_with_add_ons(chunk, offset, chosen, side, ctx_count_key(run->handle, 0, outcome));
    return;
  }
  bytes classes = classes_of(*(const bytes *)&chunk->state[offset], side);
  while (chosen) {
    unsigned first = __builtin_ctzll(chosen), state = chunk->state[offset + first];
    uint8_t class =
        side == CTX_STORES ? state & CTX_STORE_CLASS : (state & CTX_LOAD_CLASS) >> CTX_LOAD_SHIFT;
    uint64_t alike = (BITS_OF(classes == class) & chosen) | UINT64_C(1) << first;
    chosen &= ~alike;
    if (CTX_UNLIKELY(!class)) {
      for (; alike && side == CTX_STORES; alike &= alike - 1)
        extend_run(run, chunk->zeroed[(offset + __builtin_ctzll(alike)) / CTX_ZEROED_UNIT], outcome,
                   1);
      continue;
    }
    const uint32_t *from = ctx_handle_at(chunk, side, class, offset + first);
    const uint32_t *to = ctx_handle_at(chunk, side, class, offset + 63 - __builtin_clzll(alike));
    if (!ctx_is_pattern(*from) && (from == to || are_all(from, to - from + 1, *from))) {
      extend_run(run, *from, outcome, __builtin_popcountll(alike));
      continue;
    }
    while (alike) {
      uint64_t at = offset + __builtin_ctzll(alike);
      bool is_pattern = ctx_is_pattern(*ctx_handle_at(chunk, side, class, at));
      uint64_t unit_end = (at | (is_pattern ? 0 : (1u << (class - 1)) - 1)) + 1 - offset;
      uint64_t unit = alike & ctx_low_bits(ctx_min(unit_end, 64));
      extend_run(run, ctx_handle_of(chunk, side, class, at), outcome, __builtin_popcountll(unit));
      alike &= ~unit;
    }
  }
}

/* The bytes of the 8-byte pieces whose bytes are all chosen. */
CTX_INLINE uint64_t whole_pieces(uint64_t chosen) {
  chosen &= chosen >> 4;
  chosen &= chosen >> 2;
  chosen &= chosen >> 1;
  return (chosen & EVERY_PIECE) * 0xFF;
}

/* Of these pieces, those in which every floating-point lane that is on is near its old value. */
CTX_NOINLINE static uint64_t near_pieces(uint64_t pieces, uint64_t on, bytes old, bytes new,
                                         unsigned lane) {
  const char *a = (const char *)&old, *b = (const char *)&new;
  uint64_t tolerance = ctx_watch.tolerance;
  unsigned size = ctx_float_size(lane);
  for (uint64_t left = pieces & EVERY_PIECE; left; left &= left - 1) {
    unsigned at = __builtin_ctzll(left), whole = ctx_round_down(at, 16);
    uint64_t x = ctx_read(a + at, 8), y = ctx_read(b + at, 8);
    for (unsigned off = ~(on >> at) & 0xFF; off; off &= off - 1) {
      x &= ~(UINT64_C(0xFF) << 8 * __builtin_ctz(off));
      y &= ~(UINT64_C(0xFF) << 8 * __builtin_ctz(off));
    }
    bool near = size == 4 || size == 8 ? ctx_near_piece(x, y, 8, lane, tolerance)
                : size == 2 ? ctx_near(x, y, 8, lane, tolerance)
                            : ctx_near_bits(ctx_leading_bits(a + whole, lane),
                                            ctx_leading_bits(b + whole, lane), 15, 48, tolerance);
    if (!near)
      pieces &= ~(UINT64_C(0xFF) << at);
  }
  return pieces;
}

/* A block lies in one chunk, or rarely two. */
struct block {
  struct ctx_chunk *chunk, *next;
  uint64_t offset, size, split;
};

CTX_INLINE bool locate(struct block *block, uintptr_t address, uint64_t size) {
  *block = (struct block){ctx_chunk_for(address), NULL, ctx_chunk_offset(address), size,
                          ctx_chunk_span(address, size)};
  if (CTX_UNLIKELY(block->split < size) && !(block->next = ctx_chunk_for(address + block->split)))
    return false;
  return block->chunk;
}

CTX_INLINE bytes read_plane(const struct block *block, size_t plane) {
  const char *first = (const char *)block->chunk + plane + block->offset;
  if (CTX_LIKELY(!block->next))
    return *(const bytes *)first;
  bytes joined = *(const bytes *)first;
  for (uint64_t i = block->split; i < block->size; i++)
    ((char *)&joined)[i] = ((const char *)block->next + plane)[i - block->split];
  return joined;
}

CTX_NOINLINE static void blame_apart(uint32_t handle, struct ctx_chunk *chunk, uint64_t offset,
                                     uint64_t chosen, enum ctx_side side, unsigned outcome) {
  struct run run = {.handle = handle};
  blame(&run, chunk, offset, chosen, side, outcome);
  end_run(&run);
}

CTX_INLINE void blame_block(struct run *run, const struct block *block, uint64_t chosen,
                            enum ctx_side side, unsigned outcome) {
  if (!chosen)
    return;
  if (CTX_UNLIKELY(block->next)) {
    blame_apart(run->handle, block->next, 0, chosen >> block->split, side, outcome);
    chosen &= ctx_low_bits(block->split);
  }
  if (run->outcome == outcome || !run->size)
    blame(run, block->chunk, block->offset, chosen, side, outcome);
  else
    blame_apart(run->handle, block->chunk, block->offset, chosen, side, outcome);
}

/* Splits the bytes that have a history into pieces that are equal and pieces that are near. */
struct verdict {
  uint64_t same, near;
};

CTX_INLINE struct verdict compare(uint64_t known, uint64_t on, bytes old, bytes new,
                                  unsigned lane) {
  uint64_t same = whole_pieces(BITS_OF(old == new) | ~on), rest = known & ~same;
  uint64_t near = rest && ctx_float_size(lane) ? near_pieces(rest, on, old, new, lane) : 0;
  return (struct verdict){same & known & on, near & on};
}

CTX_INLINE void judge_load(const struct ctx_access *access, struct run *run,
                           const struct block *block, uint64_t at) {
  uint64_t on = ctx_low_bits(block->size) & ~access->off;
  bytes states = read_plane(block, offsetof(struct ctx_chunk, state));
  uint64_t known = whole_pieces(BITS_OF((states & CTX_LOAD_CLASS) != 0) | ~on);
  if (!(known & on))
    return;
  struct verdict verdict = compare(known, on, read_plane(block, offsetof(struct ctx_chunk, value)),
                                   read_part(access->value + at, block->size), access->lane);
  blame_block(run, block, verdict.same, CTX_LOADS, CTX_REDUNDANT);
  if (verdict.near)
    blame_block(run, block, verdict.near, CTX_LOADS, CTX_NEARLY_REDUNDANT);
}

CTX_INLINE uint64_t zeroed_bytes(const struct block *block) {
  uint64_t page = block->offset / CTX_ZEROED_UNIT;
  uint64_t available = (page + 1) * CTX_ZEROED_UNIT - block->offset;
  if (CTX_LIKELY(available >= block->size))
    return block->chunk->zeroed[page] ? UINT64_MAX : 0;
  uint32_t next = block->next ? block->next->zeroed[0] : block->chunk->zeroed[page + 1];
  return (block->chunk->zeroed[page] ? ctx_low_bits(available) : 0) |
         (next ? ~ctx_low_bits(available) : 0);
}

CTX_NOINLINE static void tally_block(const struct ctx_access *access, uint64_t at, uint64_t silent,
                                     uint64_t weight) {
  while (silent) {
    unsigned first = __builtin_ctzll(silent);
    unsigned size = ctx_min(__builtin_ctzll(~(silent >> first & 0xFF)), 8 - first % 8);
    uint64_t bits = access->is_fill ? ctx_repeat(*access->value, size)
                                    : ctx_read(access->value + at + first, size);
    ctx_tally_silent(access->handle, bits, size, weight);
    silent &= ~(ctx_low_bits(size) << first);
  }
}

/* `stretches` is found when the first block is silent. */
CTX_INLINE void sample_block(const struct ctx_access *access, uint64_t at, uint64_t silent,
                             uint64_t **stretches) {
  if (!silent || (!*stretches && !(*stretches = ctx_silent_stretches(access->handle))))
    return;
  uint64_t weight = ctxsan_sample_weight((**stretches)++);
  if (weight)
    tally_block(access, at, silent, weight);
}

/* Returns the bytes that are silent. */
CTX_INLINE uint64_t judge_store(const struct ctx_access *access, struct run *run,
                                const struct block *block, uint64_t at) {
  uint64_t on = ctx_low_bits(block->size) & ~access->off;
  bytes states = read_plane(block, offsetof(struct ctx_chunk, state));
  uint64_t dead = BITS_OF((states & CTX_IS_UNREAD) != 0) & on;
  struct verdict verdict = {0, 0};
  if (at < access->old_size) {
    uint64_t size = ctx_min(block->size, access->old_size - at);
    uint64_t stored = BITS_OF((states & CTX_STORE_CLASS) != 0) | zeroed_bytes(block);
    uint64_t known = whole_pieces((stored & ctx_low_bits(size)) | ~on);
    if (known & on)
      verdict = compare(known, on, read_part(access->old + at, size),
                        access->is_fill ? (bytes)(uint8_t)*access->value
                                        : read_part(access->value + at, block->size),
                        access->lane);
  }
  if (dead == verdict.same) {
    blame_block(run, block, dead, CTX_STORES, CTX_DEAD | CTX_SILENT);
  } else {
    uint64_t chosen[] = {dead, verdict.same};
#pragma nounroll
    for (unsigned i = 0; i < 2; i++)
      blame_block(run, block, chosen[i], CTX_STORES, i ? CTX_SILENT : CTX_DEAD);
  }
  if (verdict.near)
    blame_block(run, block, verdict.near, CTX_STORES, CTX_NEARLY_SILENT);
  return verdict.same;
}

/* `unread` is CTX_JUST_STORED or 0. */
CTX_INLINE void mark_states(struct ctx_chunk *chunk, uint64_t offset, uint64_t size,
                            enum ctx_side side, unsigned class, uint8_t unread) {
  uint8_t kept = side == CTX_STORES ? CTX_LOAD_CLASS : CTX_KEPT_BY_LOAD;
  uint8_t added = side == CTX_STORES ? class | unread : class << CTX_LOAD_SHIFT;
  for (uint64_t at = 0; at < size; at += WIDTH) {
    uint8_t *states = &chunk->state[offset + at];
    write_part(states, (*(bytes *)states & kept) | added, ctx_min(size - at, WIDTH));
  }
}

/* The range is whole units of the class. */
CTX_INLINE void mark_units(struct ctx_chunk *chunk, uint64_t offset, uint64_t size,
                           enum ctx_side side, unsigned class, uint8_t unread, uint32_t handle) {
  char *first = (char *)ctx_handle_at(chunk, side, class, offset);
  for (uint64_t at = 0, end = (size >> (class - 1)) * sizeof handle; at < end; at += WIDTH)
    write_part(first + at, (bytes)(handles)handle, ctx_min(end - at, WIDTH));
  mark_states(chunk, offset, size, side, class, unread);
}

/* Any class would be right. The size of a lane is likely to suit the next access, and wide units
 * take the least memory. */
CTX_INLINE void mark(struct ctx_chunk *chunk, uint64_t offset, uint64_t size, enum ctx_side side,
                     unsigned lane, uint8_t unread, uint32_t handle) {
  enum { SHORT = 16 };
  unsigned unit = 1u << __builtin_ctzll(offset | size | (lane == CTXSAN_LANE_FLOAT ? 4 : 8));
  if (unit < 8 && !ctx_is_spread(chunk, offset) && ctx_pack(chunk, side, offset, size, handle))
    return mark_states(chunk, offset, size, side, ctx_class_of(8), unread);
  if (unit >= 4 || size <= SHORT) {
    mark_units(chunk, offset, size, side, ctx_class_of(unit >= 4 ? unit : 1), unread, handle);
    return;
  }
  uint64_t first = ctx_round_up(offset, 8), last = ctx_round_down(offset + size, 8);
  mark_units(chunk, offset, first - offset, side, ctx_class_of(1), unread, handle);
  mark_units(chunk, first, last - first, side, ctx_class_of(8), unread, handle);
  mark_units(chunk, last, offset + size - last, side, ctx_class_of(1), unread, handle);
}

CTX_INLINE void mark_span(const struct ctx_access *access, uint64_t at, uint64_t end,
                          enum ctx_side side, uint8_t unread) {
  for (uint64_t span; at < end; at += span) {
    span = ctx_chunk_span(access->address + at, end - at);
    struct ctx_chunk *chunk = ctx_chunk_at(access->address + at);
    uint64_t offset = ctx_chunk_offset(access->address + at);
    if (!chunk)
      continue;
    ctx_touch_range(chunk, offset, span);
    mark(chunk, offset, span, side, access->lane, unread, access->handle);
    if (side == CTX_LOADS)
      for (uint64_t i = 0; i < span; i += WIDTH) {
        uint64_t size = ctx_min(span - i, WIDTH);
        write_part(&chunk->value[offset + i], read_part(access->value + at + i, size), size);
      }
  }
}

CTX_INLINE void apply(const struct ctx_access *access, enum ctx_side side) {
  struct run run = {.handle = access->handle};
  bool is_lost = false;
  uint64_t *stretches = NULL;
  for (uint64_t at = 0; at < access->size; at += WIDTH) {
    struct block block;
    if (!locate(&block, access->address + at, ctx_min(access->size - at, WIDTH)))
      is_lost = true;
    else if (side == CTX_LOADS)
      judge_load(access, &run, &block, at);
    else
      sample_block(access, at, judge_store(access, &run, &block, at), &stretches);
  }
  end_run(&run);
  if (is_lost)
    CTX_LOSE(shadow);

  /* Each stretch of bytes that are on; with no mask, that is all of them. */
  for (uint64_t at = 0, end; at < access->size; at = end) {
    uint64_t off = access->off >> at;
    if (off & 1) {
      end = at + __builtin_ctzll(~off);
      continue;
    }
    end = off ? ctx_min(at + __builtin_ctzll(off), access->size) : access->size;
    mark_span(access, at, end, side, ctx_stored_state(access));
  }
}

static void load(const struct ctx_access *access) { apply(access, CTX_LOADS); }
static void store(const struct ctx_access *access) { apply(access, CTX_STORES); }

static void zero(uintptr_t address, uint64_t size, uint32_t handle) {
  if (size && ctx_chunk_for(address) && ctx_chunk_for(address + size - 1))
    mark_span(&(struct ctx_access){.address = address, .handle = handle}, 0, size, CTX_STORES, 0);
}

static void blame_unread(struct ctx_chunk *chunk, uint64_t offset, uint64_t size, uint32_t handle) {
  struct run run = {.handle = handle};
  for (uint64_t at = 0; at < size; at += WIDTH) {
    bytes states = *(const bytes *)&chunk->state[offset + at];
    uint64_t on = ctx_low_bits(ctx_min(size - at, WIDTH));
    blame(&run, chunk, offset + at, BITS_OF((states & CTX_IS_UNREAD) != 0) & on, CTX_STORES,
          CTX_UNREAD);
  }
  end_run(&run);
}

const struct ctx_ranges RANGES = {load, store, zero, blame_unread};
