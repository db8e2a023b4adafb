#include "analyses/trace/file.h"

#include "common/model/geometry.h"
#include "common/support/out.h"
#include "common/support/syscall.h"

#include <fcntl.h>
#include <time.h>

/* The contexts, or the objects, that the file mentions. */
struct mentions {
  uint64_t *bits;
  uint32_t words; /* Those after these are zero. */
};
enum { MENTION_BYTES = (1 << CTXSAN_CONTEXT_BITS) / 8 };

static struct mentions contexts, objects;
static struct ctx_checksum checksum;
static struct ctx_trace_index settings;
static struct ctx_trace_header header = {.version = CTX_TRACE_VERSION};
static uint64_t limit;

static void on_create(void) {
  struct timespec now = {0};
  ctx_syscall(SYS_clock_gettime, CLOCK_REALTIME, &now);
  __builtin_memcpy(header.magic, CTX_TRACE_MAGIC, sizeof header.magic);
  header.id = (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static struct ctxsan_file file = {
    .suffix = ".trace", .header = &header, .header_size = sizeof header, .on_create = on_create};

static inline void mention(struct mentions *mentions, uint32_t number) {
  uint32_t word = number / 64 % (MENTION_BYTES / 8);
  if (__atomic_load_n(&mentions->bits[word], __ATOMIC_RELAXED) >> number % 64 & 1)
    return;
  __atomic_fetch_or(&mentions->bits[word], (uint64_t)1 << number % 64, __ATOMIC_RELAXED);
  __atomic_fetch_max(&mentions->words, word + 1, __ATOMIC_RELEASE);
}

void ctx_trace_file_mention(ctxsan_object object) { mention(&objects, object); }

static void read_settings(void) {
  char text[CTX_GEOMETRY_TEXT];
  struct ctx_geometry geometry;
  if (!ctx_geometry_parse(&geometry, ctxsan_option("cache"), ctxsan_option("cache_line"), text))
    ctxsan_refuse("%s", text);
  ctx_geometry_format(&geometry, text);
  ctx_format(settings.cache, sizeof settings.cache, "%s", text);
  settings.cache_line = 1u << geometry.line_shift;
  settings.prefetch = ctxsan_flag("prefetch");
  limit = ctxsan_count_option("max_trace") << 20;
  limit -= limit / 16; /* For the index. */
}

void ctx_trace_file_open(void) {
  read_settings();
  contexts.bits = ctxsan_map(MENTION_BYTES);
  objects.bits = ctxsan_map(MENTION_BYTES);
  if (!contexts.bits || !objects.bits)
    ctxsan_refuse("there is no memory for a trace; raise the process's memory limit (ulimit -v)");
  ctx_checksum_init(&checksum);
  static char program[sizeof file.path];
  ctx_syscall(SYS_readlinkat, AT_FDCWD, "/proc/self/exe", program, sizeof program - 1);
  ctxsan_property(CTX_TRACE_PROGRAM_PROPERTY, program);
  ctxsan_append(&file, "", 0, 0); /* Before a child can take the plain name. */
}

void ctx_trace_file_add(struct ctx_trace_encoder *encoder, uint32_t thread) {
  for (uint32_t i = 1; i < encoder->predictor.site_count; i++)
    mention(&contexts, ctx_trace_key_context(encoder->predictor.sites[i].key));
  struct ctx_trace_block *block = ctx_trace_finish(encoder, thread, &checksum);
  if (!ctxsan_append(&file, block, sizeof *block + block->size, limit))
    ctxsan_lose("trace",
                "Accesses were counted, but the trace had no room for them. Raise max_trace, or "
                "record a part of the run with start=0 and ctxsan_start().",
                block->accesses);
}

/* ---- The index ----------------------------------------------------------------------------- */

static struct ctx_trace_pair context_pair(uint32_t context) {
  bool is_pointer = ctxsan_site_of(context).lane == CTXSAN_LANE_POINTER;
  return (struct ctx_trace_pair){context, ctxsan_profile_context(context),
                                 is_pointer ? CTX_TRACE_POINTER : 0};
}

static struct ctx_trace_pair object_pair(uint32_t object) {
  return (struct ctx_trace_pair){object, ctxsan_profile_object(object), 0};
}

/* Only counts them if `pairs` is null. Other threads may add more meanwhile. */
static uint32_t list(const struct mentions *mentions, struct ctx_trace_pair (*pair_of)(uint32_t),
                     struct ctx_trace_pair *pairs, uint32_t capacity) {
  uint32_t count = 0, words = __atomic_load_n(&mentions->words, __ATOMIC_ACQUIRE);
  for (uint32_t word = 0; word < words; word++)
    for (uint64_t bits = __atomic_load_n(&mentions->bits[word], __ATOMIC_RELAXED);
         bits && count < capacity; bits &= bits - 1, count++) {
      if (pairs)
        pairs[count] = pair_of(word * 64 + __builtin_ctzll(bits));
    }
  return count;
}

static uint64_t append_index(void) {
  uint32_t context_capacity = list(&contexts, context_pair, NULL, UINT32_MAX);
  uint32_t object_capacity = list(&objects, object_pair, NULL, UINT32_MAX);
  struct {
    struct ctx_trace_block block;
    struct ctx_trace_index index;
    struct ctx_trace_pair pairs[];
  } *whole;
  size_t size = sizeof *whole + ((size_t)context_capacity + object_capacity) * sizeof *whole->pairs;
  if (!(whole = ctxsan_map(size)))
    return 0;
  whole->index = settings;
  whole->index.context_count = list(&contexts, context_pair, whole->pairs, context_capacity);
  whole->index.object_count =
      list(&objects, object_pair, whole->pairs + context_capacity, object_capacity);
  whole->block.kind = CTX_TRACE_INDEX;
  whole->block.size = (uint32_t)(size - sizeof whole->block);
  whole->block.checksum = ctx_trace_checksum(&checksum, &whole->block);
  uint64_t offset = ctxsan_append(&file, whole, size, 0);
  ctxsan_unmap(whole, size);
  return offset;
}

void ctx_trace_file_index(void) {
  static char text[48];
  uint64_t offset = append_index();
  ctx_format(text, sizeof text, "%lu:%lu", offset, header.id);
  ctxsan_property(CTX_TRACE_FILE_PROPERTY, offset ? file.path : NULL);
  ctxsan_property(CTX_TRACE_INDEX_PROPERTY, offset ? text : NULL);
}
