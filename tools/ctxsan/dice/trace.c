#include "ctxsan/dice/trace.h"

#include "common/report/names.h"
#include "common/support/out.h"
#include "common/support/sort.h"
#include "common/trace/encoder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char cut_short[] = "The trace is truncated; record it again";
static const char corrupt[] = "The trace is corrupt; record it again";

static const char *read_at(const struct ctx_trace *trace, void *bytes, size_t size,
                           uint64_t offset) {
  for (ssize_t got; size; size -= (size_t)got, offset += (size_t)got, bytes = (char *)bytes + got)
    if ((got = pread(trace->fd, bytes, size, (off_t)offset)) <= 0)
      return got ? ctx_error_text(errno) : cut_short;
  return NULL;
}

/* Reads a block of any size into the arena. */
static const char *read_whole(const struct ctx_trace *trace, struct ctx_arena *arena,
                              uint64_t offset, struct ctx_trace_block **block) {
  struct ctx_trace_block header;
  const char *error =
      offset > trace->size ? cut_short : read_at(trace, &header, sizeof header, offset);
  if (error || header.size > trace->size - offset)
    return error ? error : cut_short;
  *block = ctx_arena_array(arena, sizeof header + header.size, 1);
  if ((error = read_at(trace, *block, sizeof header + header.size, offset)))
    return error;
  bool is_intact = (*block)->size == header.size &&
                   (*block)->checksum == ctx_trace_checksum(trace->tables, *block);
  return is_intact ? NULL : corrupt;
}

static bool are_valid(struct ctx_trace_names names, uint32_t limit) {
  for (uint32_t i = 0; i < names.count; i++)
    if (names.pairs[i].in_profile >= limit)
      return false;
  return true;
}

static const char *read_index(struct ctx_trace *trace, struct ctx_arena *arena,
                              const struct ctx_profile *profile, uint64_t offset) {
  struct ctx_trace_block *block;
  const char *error = read_whole(trace, arena, offset, &block);
  if (error)
    return error;
  struct ctx_trace_index *index = (struct ctx_trace_index *)(block + 1);
  if (block->kind != CTX_TRACE_INDEX || block->size < sizeof *index ||
      (uint64_t)index->context_count + index->object_count >
          (block->size - sizeof *index) / sizeof(struct ctx_trace_pair))
    return corrupt;
  struct ctx_trace_decoder *decoder = &trace->decoder;
  decoder->contexts = (struct ctx_trace_names){(const void *)(index + 1), index->context_count};
  decoder->objects =
      (struct ctx_trace_names){decoder->contexts.pairs + index->context_count, index->object_count};
  if (!are_valid(decoder->contexts, profile->context_count) ||
      !are_valid(decoder->objects, profile->object_count))
    return "The trace names contexts that the profile lacks; record both again";
  trace->has_pointers = CTX_NEW(arena, bool, profile->context_count);
  for (const struct ctx_trace_pair *pair = decoder->contexts.pairs; pair < decoder->objects.pairs;
       pair++)
    trace->has_pointers[pair->in_profile] |= pair->flags & CTX_TRACE_POINTER;
  char unused[CTX_GEOMETRY_TEXT];
  index->cache[sizeof index->cache - 1] = '\0';
  trace->prefetches = index->prefetch;
  return ctx_geometry_parse(&trace->geometry, index->cache,
                            ctx_arena_format(arena, "%u", index->cache_line), unused)
             ? NULL
             : corrupt;
}

static int by_thread(const void *a, const void *b, void *context) {
  (void)context;
  const struct ctx_trace_entry *x = a, *y = b;
  return x->thread != y->thread ? CTX_ORDER(x->thread, y->thread) : CTX_ORDER(x->offset, y->offset);
}

static bool fits(const struct ctx_trace_block *block) {
  return block->size <= CTX_TRACE_MAX_BYTES && block->events <= CTX_TRACE_MAX_EVENTS &&
         block->accesses <= block->events;
}

static const char *list_blocks(struct ctx_trace *trace, struct ctx_arena *arena, uint64_t end) {
  struct ctx_trace_block block, *skipped;
  uint64_t offset = sizeof(struct ctx_trace_header);
  for (; offset < end; offset += sizeof block + block.size) {
    const char *error = read_at(trace, &block, sizeof block, offset);
    if (error || (block.kind == CTX_TRACE_EVENTS && !fits(&block)))
      return error ? error : corrupt;
    if (block.kind == CTX_TRACE_EVENTS) {
      *CTX_PUSH(arena, trace->blocks, trace->block_count) = (struct ctx_trace_entry){
          .offset = offset, .thread = block.thread, .events = block.events};
      trace->accesses += block.accesses;
    } else if (read_whole(trace, arena, offset, &skipped)) {
      return corrupt;
    } else {
      ctx_arena_release(arena, skipped, sizeof block + skipped->size, 1);
    }
  }
  ctx_sort(trace->blocks, trace->block_count, sizeof *trace->blocks, by_thread, NULL);
  for (uint32_t i = 0; i < trace->block_count; i++) {
    trace->blocks[i].first_event = trace->events;
    trace->events += trace->blocks[i].events;
  }
  return offset == end ? NULL : corrupt;
}

static const char *read_header(struct ctx_trace *trace, struct ctx_arena *arena) {
  struct stat status;
  if (trace->fd < 0 || fstat(trace->fd, &status) || !S_ISREG(status.st_mode))
    return "It is not a regular file";
  trace->size = (uint64_t)status.st_size;
  struct ctx_trace_header header;
  const char *error = read_at(trace, &header, sizeof header, 0);
  if (error || memcmp(header.magic, CTX_TRACE_MAGIC, sizeof header.magic) != 0)
    return error ? error : "It is not a CtxSan trace";
  trace->id = header.id;
  if (header.version != CTX_TRACE_VERSION)
    return ctx_arena_format(arena, "It is a trace of version %lu, and this ctxsan reads version %u",
                            header.version, CTX_TRACE_VERSION);
  return NULL;
}

const char *ctx_trace_attach(struct ctx_trace *trace, struct ctx_arena *arena,
                             const struct ctx_profile *profile, uint64_t index_offset) {
  trace->tables = ctx_checksum_new(arena);
  trace->buffer = ctx_arena_array(arena, sizeof *trace->buffer + CTX_TRACE_MAX_BYTES, 1);
  trace->decoder.predictor.sites = CTX_NEW(arena, struct ctx_trace_site, CTX_TRACE_MAX_SITES);
  const char *error = read_header(trace, arena);
  if (error || (error = read_index(trace, arena, profile, index_offset)))
    return error;
  return list_blocks(trace, arena, index_offset);
}

const char *ctx_trace_binary(struct ctx_arena *arena, const struct ctx_profile *profile,
                             const struct ctx_profile_function *function) {
  const char *module = profile->strings[function->module];
  const char *start = *module == '/' ? ""
                      : *module      ? ctx_profile_property(profile, "directory")
                                     : ctx_profile_property(profile, CTX_TRACE_PROGRAM_PROPERTY);
  return ctx_arena_format(arena, "%s%s", start, module);
}

static const char *why_none(const struct ctx_profile *profile) {
  if (ctx_profile_analysis_named(profile, "trace"))
    return profile->processes > 1 ? "It is a sum of profiles, and a trace belongs to only one"
                                  : "Its trace could not be written; record it again";
  return "It has no trace; run the program with CTXSAN_OPTIONS=analyses=trace";
}

const char *ctx_trace_open(struct ctx_trace *trace, struct ctx_arena *arena,
                           const struct ctx_profile *profile, const char *profile_path) {
  *trace = (struct ctx_trace){.fd = -1};
  const char *file = ctx_profile_property(profile, CTX_TRACE_FILE_PROPERTY);
  const char *index = ctx_profile_property(profile, CTX_TRACE_INDEX_PROPERTY);
  if (!*file || !strchr(index, ':') || profile->processes > 1)
    return why_none(profile);
  uint64_t offset = strtoull(index, NULL, 10), id = strtoull(strchr(index, ':') + 1, NULL, 10);

  /* Both files may have been renamed, or both moved, or the profile alone. */
  int folder = (int)(ctx_base_name(profile_path) - profile_path);
  const char *paths[] = {
      ctx_arena_format(arena, "%s.trace", profile_path),
      ctx_arena_format(arena, "%.*s%s", folder, profile_path, ctx_base_name(file)), file};
  const char *error = NULL, *faulty = NULL;
  for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
    trace->fd = open(paths[i], O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (trace->fd < 0 && errno == ENOENT)
      continue;
    const char *fault = trace->fd < 0 ? ctx_error_text(errno) : read_header(trace, arena);
    if (!fault && trace->id == id) {
      trace->path = paths[i];
      return ctx_trace_attach(trace, arena, profile, offset);
    }
    ctx_trace_close(trace);
    if (!error) {
      error = fault ? fault : "It is the trace of another run than the profile's";
      faulty = paths[i];
    }
  }
  trace->path = faulty;
  return error ? error
               : ctx_arena_format(arena, "Its trace, %s, is missing; keep the two files together",
                                  ctx_base_name(file));
}

const char *ctx_trace_load(struct ctx_trace *trace, uint32_t block) {
  struct ctx_trace_block *header = trace->buffer;
  uint64_t offset = trace->blocks[block].offset;
  const char *error = read_at(trace, header, sizeof *header, offset);
  if (error || !fits(header))
    return error ? error : corrupt;
  if ((error = read_at(trace, header + 1, header->size, offset + sizeof *header)))
    return error;
  if (header->checksum != ctx_trace_checksum(trace->tables, header))
    return corrupt;
  ctx_trace_open_block(&trace->decoder, header);
  return NULL;
}

const char *ctx_trace_check_end(const struct ctx_trace *trace) {
  const struct ctx_trace_decoder *decoder = &trace->decoder;
  return decoder->is_corrupt || decoder->predictor.accesses != trace->buffer->accesses ? corrupt
                                                                                       : NULL;
}

void ctx_trace_close(struct ctx_trace *trace) {
  if (trace->fd >= 0)
    close(trace->fd);
  trace->fd = -1;
}
