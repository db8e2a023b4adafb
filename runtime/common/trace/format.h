/* format.h: what a trace's writer and reader agree on. docs/profile-format.md describes the bytes.
 *
 * Both keep the same predictor, so an event that it foresees takes no room. It starts afresh in
 * each block, which can therefore be read alone. */
#ifndef CTX_COMMON_TRACE_FORMAT_H
#define CTX_COMMON_TRACE_FORMAT_H

#include <stdbool.h>
#include <stdint.h>

#define CTX_TRACE_MAGIC "\211CTXTRC\n"

/* The profile's properties: the trace's path, "OFFSET:ID" of the profile's own index block, and the
 * executable's path. */
#define CTX_TRACE_FILE_PROPERTY "trace.file"
#define CTX_TRACE_INDEX_PROPERTY "trace.index"
#define CTX_TRACE_PROGRAM_PROPERTY "trace.program"

enum {
  CTX_TRACE_VERSION = 1,
  CTX_TRACE_MAX_EVENTS = 1 << 20, /* These three are limits of one block of events. */
  CTX_TRACE_MAX_BYTES = 1 << 19,
  CTX_TRACE_MAX_SITES = 1 << 15,
  CTX_TRACE_RECENT = 8,
  CTX_TRACE_LARGE = 1024,       /* The least size of an object whose bounds are recorded. */
  CTX_TRACE_MAX_SIZE = 1 << 30, /* Of one access; a longer one is recorded in parts. */
};

struct ctx_trace_header {
  char magic[8];
  uint64_t version;
  uint64_t id; /* When recording began, in nanoseconds since 1970. */
};

enum ctx_trace_block_kind { CTX_TRACE_EVENTS = 1, CTX_TRACE_INDEX };

struct ctx_trace_block {
  uint32_t checksum; /* Of the rest of this header, and the bytes that follow it. */
  uint32_t kind, size;
  uint32_t thread, events, accesses;
};

/* An index block starts with this, and then has the pairs of its contexts and of its objects. */
struct ctx_trace_index {
  uint32_t context_count, object_count;
  char cache[192]; /* As the option is written. */
  uint32_t cache_line, prefetch;
};

enum ctx_trace_pair_flags { CTX_TRACE_POINTER = 1 /* The context loads or stores pointers. */ };

struct ctx_trace_pair {
  uint32_t in_trace, in_profile, flags;
};

enum ctx_trace_kind {
  CTX_TRACE_LOAD,
  CTX_TRACE_STORE,
  CTX_TRACE_PREFETCH,
  CTX_TRACE_BRANCH, /* From here on, an event has no address. */
  CTX_TRACE_JUMP,
  CTX_TRACE_KINDS,
};

/* Events with one key share a site. The detail is an access's size, whether a branch was taken, or
 * a jump's edge: so foreseeing the next site foresees a branch too. It is a ctxsan_step's key. */
static inline uint64_t ctx_trace_key(enum ctx_trace_kind kind, uint32_t context, uint32_t detail) {
  return (uint64_t)detail << 32 | (uint32_t)(kind + 1) << 29 | context;
}
static inline uint32_t ctx_trace_key_context(uint64_t key) { return key & ((1u << 29) - 1); }
static inline uint32_t ctx_trace_key_kind(uint64_t key) { return ((uint32_t)key >> 29) - 1; }
static inline uint32_t ctx_trace_key_detail(uint64_t key) { return key >> 32; }
static inline bool ctx_trace_has_address(uint64_t key) { return (int32_t)key >= 0; }

/* The key of site 0, which no event matches. */
#define CTX_TRACE_NO_SITE UINT64_MAX

/* The byte that starts the record of an event that was not foreseen. */
enum ctx_trace_token {
  CTX_TRACE_SITE_NEXT = 0,
  CTX_TRACE_SITE_OTHER = 1,
  CTX_TRACE_SITE_NUMBER = 2,
  CTX_TRACE_SITE_NEW = 3,
  CTX_TRACE_SITE_MASK = 3,
  CTX_TRACE_BY_RULE = 0 << 2,
  CTX_TRACE_BY_OTHER_RULE = 1 << 2,
  CTX_TRACE_FROM_ITSELF = 2 << 2,
  CTX_TRACE_FROM_RECENT = 3 << 2,
  CTX_TRACE_ADDRESS_MASK = 3 << 2,
  CTX_TRACE_NEW_OBJECT = 1 << 4,
  CTX_TRACE_RUN_SHIFT = 5, /* The events foreseen since the last record. */
  CTX_TRACE_LONG_RUN = 7,
};

/* An address lies at a fixed distance from some site's last: its own, if it strides. */
struct ctx_trace_rule {
  const uint64_t *base;
  uint64_t distance;
};

struct ctx_trace_extent {
  uint64_t begin, size;
};

struct ctx_trace_site {
  uint64_t key, address;
  struct ctx_trace_rule rule;
  struct ctx_trace_site *next;
  struct ctx_trace_extent checked; /* The writer's: where `object` is known to be right. */
  uint64_t count;                  /* The writer's: its accesses in this block. */
  struct ctx_trace_rule other_rule;
  struct ctx_trace_site *other_next;
  struct ctx_trace_extent bounds; /* Zero unless the object is large. */
  uint32_t object;
  uint32_t context; /* The reader's. */
  uint64_t slot;    /* The writer's: its place in the hash table. */
};

struct ctx_trace_predictor {
  struct ctx_trace_site *sites; /* Site 0 stands for none. */
  struct ctx_trace_site *last;
  uint32_t site_count, accesses;
  struct ctx_trace_site *recent[CTX_TRACE_RECENT];
};

static inline struct ctx_trace_site *ctx_trace_add_site(struct ctx_trace_predictor *predictor,
                                                        uint64_t key) {
  struct ctx_trace_site *site = &predictor->sites[predictor->site_count++];
  *site = (struct ctx_trace_site){.key = key,
                                  .rule = {&site->address, 0},
                                  .other_rule = {&site->address, 0},
                                  .next = predictor->sites,
                                  .other_next = predictor->sites};
  return site;
}

static inline void ctx_trace_restart(struct ctx_trace_predictor *predictor) {
  predictor->site_count = predictor->accesses = 0;
  predictor->last = ctx_trace_add_site(predictor, CTX_TRACE_NO_SITE);
  for (unsigned i = 0; i < CTX_TRACE_RECENT; i++)
    predictor->recent[i] = predictor->last;
}

static inline uint64_t ctx_trace_apply(struct ctx_trace_rule rule) {
  return *rule.base + rule.distance;
}

/* What these two replace becomes the other choice. */
static inline void ctx_trace_set_next(struct ctx_trace_site *site, struct ctx_trace_site *next) {
  site->other_next = site->next;
  site->next = next;
}
static inline void ctx_trace_set_rule(struct ctx_trace_site *site, struct ctx_trace_rule rule) {
  site->other_rule = site->rule;
  site->rule = rule;
}

static inline void ctx_trace_visit(struct ctx_trace_predictor *predictor,
                                   struct ctx_trace_site *site, uint64_t address) {
  site->address = address;
  predictor->recent[predictor->accesses++ % CTX_TRACE_RECENT] = site;
}

#endif
