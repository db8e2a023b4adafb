/* trace.h: finds a profile's trace, and reads it one block at a time. */
#ifndef CTX_DICE_TRACE_H
#define CTX_DICE_TRACE_H

#include "common/model/geometry.h"
#include "common/profile/format.h"
#include "common/profile/profile.h"
#include "ctxsan/dice/decoder.h"

struct ctx_trace_entry {
  uint64_t offset;
  uint64_t first_event; /* Counted through the whole list. */
  uint32_t thread, events;
};

struct ctx_trace {
  const char *path;
  int fd;
  uint64_t id, size, events, accesses;
  struct ctx_geometry geometry;
  bool prefetches;
  bool *has_pointers;             /* By context. */
  struct ctx_trace_entry *blocks; /* One thread's after another's, each in the order of time. */
  uint32_t block_count;
  struct ctx_trace_decoder decoder;
  struct ctx_trace_block *buffer;
  struct ctx_checksum *tables;
};

/* These return null, or the cause of refusal. That is about `path` if it is set, and otherwise
 * about the profile. */
const char *ctx_trace_open(struct ctx_trace *trace, struct ctx_arena *arena,
                           const struct ctx_profile *profile, const char *profile_path);

/* The same, for a file that is open already. */
const char *ctx_trace_attach(struct ctx_trace *trace, struct ctx_arena *arena,
                             const struct ctx_profile *profile, uint64_t index_offset);

/* Makes the decoder read a block. Call the second when the decoder has given its last event. */
const char *ctx_trace_load(struct ctx_trace *trace, uint32_t block);
const char *ctx_trace_check_end(const struct ctx_trace *trace);

void ctx_trace_close(struct ctx_trace *trace);

static inline uint64_t ctx_trace_line_size(const struct ctx_trace *trace) {
  return (uint64_t)1 << trace->geometry.line_shift;
}

/* Where the executable or the library that holds a function was, when it was traced. */
const char *ctx_trace_binary(struct ctx_arena *arena, const struct ctx_profile *profile,
                             const struct ctx_profile_function *function);

#endif
