/* The trace reader. An input is a trace file. Its checksums are put right first, or few would get
 * past, and its first index is taken for the profile's. */
#include "ctxsan/dice/trace.h"
#include "common/trace/encoder.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { CONTEXTS = 1000, OBJECTS = 100, MOST_BLOCKS = 8 };

static struct ctx_arena arena;

/* Returns the offset of the index. */
static uint64_t seal(char *file, size_t size) {
  struct ctx_checksum *tables = ctx_checksum_new(&arena);
  struct ctx_trace_block block;
  uint64_t at = sizeof(struct ctx_trace_header);
  for (; at + sizeof block <= size; at += sizeof block + block.size) {
    memcpy(&block, file + at, sizeof block);
    if (block.size > size - at - sizeof block)
      break;
    block.checksum = ctx_checksum_extend(tables, 0, file + at + sizeof block.checksum,
                                         sizeof block - sizeof block.checksum + block.size);
    memcpy(file + at, &block, sizeof block);
    if (block.kind == CTX_TRACE_INDEX)
      break;
  }
  return at;
}

static void read_events(struct ctx_trace *trace) {
  for (uint32_t i = 0; i < trace->block_count && i < MOST_BLOCKS && !ctx_trace_load(trace, i);
       i++) {
    uint32_t events = 0;
    for (const struct ctx_trace_site *site; (site = ctx_trace_read(&trace->decoder)); events++) {
      assert(ctx_trace_key_kind(site->key) < CTX_TRACE_KINDS);
      assert(site->context < CONTEXTS && site->object < OBJECTS);
      assert(!ctx_trace_has_address(site->key) ||
             ctx_trace_key_detail(site->key) - 1 < CTX_TRACE_MAX_SIZE);
    }
    assert(events == trace->blocks[i].events || ctx_trace_check_end(trace));
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (_setjmp(arena.exhausted))
    abort();
  char *file = ctx_arena_string(&arena, (const char *)data, size);
  uint64_t index = seal(file, size);
  struct ctx_trace trace = {.fd = memfd_create("trace", 0)};
  assert(write(trace.fd, file, size) == (ssize_t)size);
  const struct ctx_profile profile = {.context_count = CONTEXTS, .object_count = OBJECTS};
  if (!ctx_trace_attach(&trace, &arena, &profile, index))
    read_events(&trace);
  ctx_trace_close(&trace);
  ctx_arena_free(&arena);
  return 0;
}
