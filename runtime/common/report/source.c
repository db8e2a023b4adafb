#include "common/report/source.h"

#include "common/support/out.h"
#include "ctxsan/fingerprints.h"

#include <string.h>

enum { FILE_LIMIT_MIB = 32, TOTAL_LIMIT = 256 << 20 };

void ctx_sources_init(struct ctx_sources *sources, struct ctx_arena *arena,
                      const struct ctx_profile *profile, struct ctx_remaps remaps) {
  *sources = (struct ctx_sources){.arena = arena, .profile = profile, .remaps = remaps};
}

uint32_t ctx_source_fingerprint(struct ctx_sources *sources, uint32_t file, uint32_t line) {
  const struct ctx_profile *p = sources->profile;
  if (!sources->fingerprints.count)
    for (const struct ctx_profile_source *s = p->sources; s < p->sources + p->source_count; s++)
      *ctx_map_at(sources->arena, &sources->fingerprints, ctx_pair(s->file, s->line)) =
          s->fingerprint;
  return (uint32_t)ctx_map_get(&sources->fingerprints, ctx_pair(file, line));
}

static const char *remapped(const struct ctx_sources *sources, const char *path) {
  for (uint32_t i = 0; i < sources->remaps.count; i++) {
    const char *rule = sources->remaps.rules[i], *equals = strchr(rule, '=');
    size_t length = (size_t)(equals - rule);
    while (length && rule[length - 1] == '/')
      length--;
    if (!strncmp(path, rule, length) && (!path[length] || path[length] == '/'))
      return ctx_arena_format(sources->arena, "%s%s", equals + 1, path + length);
  }
  return path;
}

static void index_lines(struct ctx_arena *arena, struct ctx_source *source) {
  const char *text = source->input.bytes, *end = text + source->input.size;
  uint32_t count = 0;
  for (const char *at = text;;) {
    *CTX_PUSH(arena, source->starts, count) = (uint32_t)(at - text);
    if (at >= end)
      break;
    const char *newline = memchr(at, '\n', (size_t)(end - at));
    at = (newline ? newline : end) + 1;
  }
  source->line_count = count - 1;
}

static void load(struct ctx_sources *sources, struct ctx_source *source, uint32_t file,
                 const char *path) {
  source->path = path ? path : remapped(sources, sources->profile->strings[file]);
  source->error = sources->bytes_read >= TOTAL_LIMIT
                      ? "Too much source has been read already"
                      : ctx_input_read(sources->arena, source->path, (size_t)FILE_LIMIT_MIB << 20,
                                       &source->input);
  if (source->error)
    return;
  sources->bytes_read += source->input.size;
  index_lines(sources->arena, source);
  uint32_t fingerprint = ctx_source_fingerprint(sources, file, 0);
  source->changed = fingerprint && source->input.size == source->input.file_size &&
                    fingerprint != ctxsan_file_fingerprint(source->input.bytes, source->input.size);
}

const struct ctx_source *ctx_source_file(struct ctx_sources *sources, uint32_t file) {
  return ctx_source_file_at(sources, file, NULL);
}

const struct ctx_source *ctx_source_file_at(struct ctx_sources *sources, uint32_t file,
                                            const char *path) {
  uint64_t *position = ctx_map_at(sources->arena, &sources->positions, file);
  if (!*position) {
    load(sources, CTX_PUSH(sources->arena, sources->files, sources->count), file, path);
    *position = sources->count;
  }
  return &sources->files[*position - 1];
}

struct ctx_source_line ctx_source_line(struct ctx_sources *sources, uint32_t file, uint32_t line) {
  const struct ctx_source *source = file && line ? ctx_source_file(sources, file) : NULL;
  if (!source || line > source->line_count)
    return (struct ctx_source_line){0};
  const char *text = source->input.bytes + source->starts[line - 1];
  size_t length = source->starts[line] - source->starts[line - 1] - 1;
  uint32_t fingerprint = source->changed ? ctx_source_fingerprint(sources, file, line) : 0;
  bool changed = fingerprint &&
                 (fingerprint ^ ctxsan_line_fingerprint(text, length)) & ~CTXSAN_FINGERPRINT_INDENT;
  while (length && strchr(" \t\r", text[length - 1]))
    length--;
  return (struct ctx_source_line){text, length, changed};
}
