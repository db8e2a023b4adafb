/* spatial_load.c: loads that see what the thread's last load from the same object saw elsewhere.
 *
 * The shadow cell of an object's first byte leads to a short list, with a record for each thread
 * that has loaded from there. A record stays with its address, and is emptied for each new object.
 */
#include "common/support/basics.h"
#include "ctxsan/inline.h"

enum { BYTES, WASTED, APPROX };

static const struct ctxsan_metric metrics[] = {
    [BYTES] = {"bytes", "bytes", "All bytes loaded.", .is_base = true},
    [WASTED] = {"wasted", "bytes",
                .help = "Equal to the last load from another part of the object."},
    [APPROX] = {"approx", "bytes", .help = "Different from it by less than fp_tolerance."},
    {0}};

struct last_load {
  struct last_load *next;
  const struct ctxsan_self *owner; /* Threads that follow one another share it. */
  uintptr_t address;
  uint64_t value;
  ctxsan_moment when;
  uint32_t thread;
  uint8_t size;  /* 0 if there is none. */
  uint8_t begin; /* Of the object, within the cell. */
};

enum { UNIT = 16, PIECE = 8, BATCH = 1024, LONGEST_LIST = 1 << 16 };

/* After a time unwatched no list is left, so a thread uses its records again. */
struct state {
  struct batch {
    struct batch *next;
    struct last_load records[BATCH];
  } *first, *current;
  unsigned used;
  /* A site mostly loads from one object, after one other site. */
  struct site {
    uint64_t key; /* The object at hand, and the context. */
    uint64_t *row, *pair;
    ctxsan_moment partner; /* Of that pair. */
    uintptr_t begin;
    struct last_load *last;
  } sites[1 << 12];
};

static void on_resume(struct ctxsan_self *self) {
  struct state *state = self->state;
  state->current = NULL;
  __builtin_memset(state->sites, 0, sizeof state->sites);
}

__attribute__((noinline)) static struct last_load *add(struct ctxsan_self *self,
                                                       struct last_load **list, uintptr_t begin) {
  struct state *state = self->state;
  if (!state->current || state->used == BATCH) {
    struct batch **next = state->current ? &state->current->next : &state->first;
    if (!*next && !(*next = ctxsan_map(sizeof **next))) {
      ctxsan_lose("spatial-load",
                  "Loads were not compared, for lack of memory. Raise the process's memory limit "
                  "(ulimit -v).",
                  1);
      return NULL;
    }
    state->current = *next;
    state->used = 0;
  }
  struct last_load *last = &state->current->records[state->used++];
  *last = (struct last_load){.next = *list, .owner = self, .begin = begin % UNIT};
  while (!__atomic_compare_exchange_n(list, &last->next, last, false, __ATOMIC_RELEASE,
                                      __ATOMIC_RELAXED))
    continue;
  return last;
}

/* The bound matters only if a record is used again while a late thread still follows it. */
#define EACH_RECORD(last, list)                                                                    \
  unsigned steps = 0;                                                                              \
  for (struct last_load *last = __atomic_load_n(list, __ATOMIC_ACQUIRE);                           \
       (last) && steps++ < LONGEST_LIST; (last) = (last)->next)

__attribute__((noinline)) static struct last_load *find(struct ctxsan_self *self, uintptr_t begin) {
  struct last_load **list = CTXSAN_SHADOW(self, struct last_load *, UNIT, begin);
  if (!list)
    return NULL;
  EACH_RECORD(last, list) {
    if (last->owner == self && last->begin == begin % UNIT)
      return last;
  }
  return add(self, list, begin);
}

static void on_allocate(struct ctxsan_self *self, const struct ctxsan_allocation *object) {
  struct last_load **list = CTXSAN_SHADOW(self, struct last_load *, UNIT, object->address);
  if (!list)
    return;
  EACH_RECORD(last, list) {
    if (last->begin == object->address % UNIT)
      last->size = 0;
  }
}

__attribute__((noinline)) static void count_pair(struct ctxsan_self *self, struct site *site,
                                                 unsigned metric, unsigned size) {
  site->partner = site->last->when;
  site->pair = ctxsan_pair(self, (ctxsan_context)site->key, site->partner);
  site->pair[metric] += size;
  if (self->clock) /* The scope of a pair depends on when it is counted. */
    site->partner = 0;
}

CTX_INLINE void compare(struct ctxsan_self *self, struct site *site,
                        const struct ctxsan_access *load, uint64_t at, unsigned size,
                        uint64_t value) {
  struct last_load *last = site->last;
  bool is_neighbour =
      (last->size == size) & (last->address != load->address + at) & (last->thread == self->thread);
  bool is_equal = last->value == value;
  if (__builtin_expect(site->partner == last->when && site->partner, 1))
    site->pair[WASTED] += (is_neighbour & is_equal) ? size : 0;
  else if (is_neighbour & is_equal)
    count_pair(self, site, WASTED, size);
  if (load->lane >= CTXSAN_LANE_HALF && is_neighbour && !is_equal &&
      ctxsan_near(last->value, value, size, load->lane))
    count_pair(self, site, APPROX, size);
  last->address = load->address + at;
  last->value = value;
  last->when = ctxsan_now(self, load->context);
  last->thread = self->thread;
  last->size = size;
}

static void on_load(struct ctxsan_self *self, const struct ctxsan_access *load) {
  struct state *state = self->state;
  struct site *site = &state->sites[load->context % (sizeof state->sites / sizeof *site)];
  uint64_t key = (uint64_t)self->object << 32 | load->context;
  if (__builtin_expect(site->key != key || !site->row, 0))
    *site = (struct site){.key = key, .row = ctxsan_row(self, load->context)};
  site->row[BYTES] += load->size;
  uintptr_t begin = ctxsan_inline_object_at(load->address).begin;
  if (begin != site->begin) {
    site->begin = begin;
    site->last = begin ? find(self, begin) : NULL;
  }
  if (!site->last)
    return;
  /* The halves of a long double are not two values. Its bits fold into one, to be compared whole.
   */
  if (load->lane == CTXSAN_LANE_EXTENDED || load->lane == CTXSAN_LANE_QUAD) {
    const char *value = load->value;
    uint64_t size = ctx_min(load->size, 2 * PIECE);
    compare(self, site, load, 0, size,
            ctxsan_bits(value, PIECE) * 0x9E3779B97F4A7C15u +
                ctxsan_bits(value + PIECE, size - PIECE));
    return;
  }
  for (uint64_t at = 0; at < load->size; at += PIECE) {
    unsigned size = ctx_min(load->size - at, PIECE);
    compare(self, site, load, at, size, ctxsan_bits((const char *)load->value + at, size));
  }
}

CTXSAN_INLINE_HOOKS(hooks, on_load, NULL);

static struct ctxsan_client spatial_load = {
    .abi = CTXSAN_CLIENT_ABI,
    .flags = CTXSAN_NEEDS_OBJECTS | CTXSAN_KEEPS_SHADOW,
    .name = "spatial-load",
    .help = "Loads of the value that a neighbour in the same object has.",
    .metrics = metrics,
    .state_size = sizeof(struct state),
    .shadow_size = sizeof(struct last_load *),
    .shadow_unit = UNIT,
    .on_resume = on_resume,
    .on_load = on_load,
    .on_allocate = on_allocate,
    .hooks = &hooks};
CTXSAN_REGISTER(spatial_load);
