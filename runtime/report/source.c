#include "report/source.h"

#include <string.h>

enum { FILE_LIMIT = 32 << 20, TOTAL_LIMIT = 256 << 20 };

static const struct ctx_input *open_source(struct ctx_arena *arena, struct ctx_sources *sources,
                                           const struct ctx_profile *profile, uint32_t file) {
  uint64_t *position = ctx_map_at(arena, &sources->positions, file);
  if (!*position) {
    struct ctx_input *input = CTX_PUSH(arena, sources->files, sources->count);
    *position = sources->count;
    if (sources->bytes_read >= TOTAL_LIMIT ||
        ctx_input_read(arena, profile->strings[file], FILE_LIMIT, input))
      *input = (struct ctx_input){0};
    sources->bytes_read += input->size;
  }
  return &sources->files[*position - 1];
}

struct ctx_source_line ctx_source_line(struct ctx_arena *arena, struct ctx_sources *sources,
                                       const struct ctx_profile *profile, uint32_t file,
                                       uint32_t line) {
  const struct ctx_source_line none = {0};
  const struct ctx_input *input = file && line ? open_source(arena, sources, profile, file) : NULL;
  if (!input || !input->size)
    return none;
  for (const char *text = input->bytes, *end = text + input->size; text < end;) {
    const char *newline = memchr(text, '\n', (size_t)(end - text));
    size_t length = (size_t)((newline ? newline : end) - text);
    if (!--line) {
      while (length && strchr(" \t\r", text[length - 1]))
        length--;
      return (struct ctx_source_line){text, length};
    }
    text += length + 1;
  }
  return none;
}
