#include "ctxsan/export/sarif_source.h"

#include "common/support/escape.h"

#include <ctype.h>
#include <string.h>

enum { HASHED_UNITS = 100, HASH_BASE = 37, END_OF_FILE = 0xffff, REPLACEMENT = 0xfffd };

static uint32_t column_at(const char *text, size_t offset) {
  uint32_t column = 1, character;
  for (size_t at = 0; at < offset; column++)
    at += ctx_next_character(text + at, offset - at, &character);
  return column;
}

static bool is_in_word(char c) { return isalnum((unsigned char)c) || c == '_' || c & 0x80; }

struct ctx_sarif_region ctx_sarif_region(struct ctx_sources *sources,
                                         const struct ctx_profile_context *c) {
  struct ctx_source_line line = ctx_source_line(sources, c->file, c->line);
  if (!line.text || line.changed || c->column > line.length)
    return (struct ctx_sarif_region){c->line ? c->line : 1, c->column ? c->column : 1,
                                     c->column ? c->column + 1 : 0};
  size_t start = c->column ? c->column - 1 : 0, end = c->column ? c->column : line.length;
  while (end < line.length && is_in_word(line.text[start]) && is_in_word(line.text[end]))
    end++;
  return (struct ctx_sarif_region){c->line, column_at(line.text, start), column_at(line.text, end)};
}

/* A polynomial in the first UTF-16 units from `at` on, blanks aside and with plain newlines. */
static uint64_t hash_from(const char *at, const char *end) {
  uint64_t hash = 0;
  unsigned count = 0;
  while (at < end && count < HASHED_UNITS) {
    uint32_t unit;
    at += ctx_next_character(at, (size_t)(end - at), &unit);
    if (unit == ' ' || unit == '\t' || (unit == '\r' && at < end && *at == '\n'))
      continue;
    unit = unit == '\r' ? '\n' : unit == CTX_INVALID_UTF8 ? REPLACEMENT : unit;
    if (unit > UINT16_MAX) {
      hash = hash * HASH_BASE + 0xd800 + ((unit - 0x10000) >> 10);
      unit = 0xdc00 + (unit & 0x3ff);
      if (++count == HASHED_UNITS)
        break;
    }
    hash = hash * HASH_BASE + unit;
    count++;
  }
  for (uint32_t unit = END_OF_FILE; count < HASHED_UNITS; count++, unit = 0)
    hash = hash * HASH_BASE + unit;
  return hash;
}

const char *ctx_sarif_line_hash(struct ctx_sources *sources, struct ctx_map *hashes,
                                const struct ctx_profile_context *c) {
  struct ctx_arena *arena = sources->arena;
  struct ctx_source_line line = ctx_source_line(sources, c->file, c->line);
  if (!line.text || line.changed) { /* The next best: the line's own text, in its function. */
    const struct ctx_profile *p = sources->profile;
    const char *name = p->strings[p->functions[c->function].name];
    uint32_t text = ctx_source_fingerprint(sources, c->file, c->line);
    return ctx_arena_format(arena, "%lx:1",
                            ctx_hash(ctx_hash_bytes(name, strlen(name)), text ? text : c->line));
  }
  const struct ctx_source *source = ctx_source_file(sources, c->file);
  uint64_t *entry = ctx_map_at(arena, hashes, c->file);
  if (!*entry) {
    uint64_t *all = CTX_NEW(arena, uint64_t, source->line_count);
    for (uint32_t i = 0; i < source->line_count; i++)
      all[i] = hash_from(source->input.bytes + source->starts[i],
                         source->input.bytes + source->input.size);
    *entry = (uintptr_t)all;
  }
  const uint64_t *all = (const uint64_t *)*entry;
  uint32_t occurrence = 0;
  for (uint32_t i = 0; i < c->line; i++)
    occurrence += all[i] == all[c->line - 1];
  return ctx_arena_format(arena, "%lx:%u", all[c->line - 1], occurrence);
}
