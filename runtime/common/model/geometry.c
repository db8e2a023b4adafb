#include "common/model/geometry.h"

#include "common/support/out.h"
#include "common/support/syscall.h"

#include <fcntl.h>
#include <string.h>

enum { LEAST_LINE = 8, GREATEST_LINE = 4096, MOST_LINES = 1 << 26, WORD = 32, MOST_CACHES = 16 };

/* For a kernel that does not describe the caches. */
static const char usual_levels[] = "32K/8,1M/16", usual_line[] = "64";

static const char units[] = "KMG";

/* ---- This machine -------------------------------------------------------------------------- */

static bool read_fact(unsigned cache, const char *name, char word[WORD]) {
  char path[96];
  ctx_format(path, sizeof path, "/sys/devices/system/cpu/cpu0/cache/index%u/%s", cache, name);
  long fd = ctx_syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    return false;
  memset(word, 0, WORD);
  long size = ctx_syscall(SYS_read, fd, word, WORD - 1);
  ctx_syscall(SYS_close, fd);
  if (size > 0 && word[size - 1] == '\n')
    word[size - 1] = 0;
  return word[0] && word[0] != '0';
}

/* The kernel lists the caches from the innermost outward. */
static void read_levels(char text[CTX_GEOMETRY_TEXT]) {
  struct ctx_out out = ctx_out_to(-1, text, CTX_GEOMETRY_TEXT - 1);
  char type[WORD], size[WORD], ways[WORD];
  for (unsigned i = 0; i < MOST_CACHES && read_fact(i, "type", type); i++)
    if (strcmp(type, "Instruction") && read_fact(i, "size", size) &&
        read_fact(i, "ways_of_associativity", ways))
      ctx_out_format(&out, "%s%s/%s", out.used ? "," : "", size, ways);
  text[out.used] = 0;
}

/* ---- Parsing ------------------------------------------------------------------------------- */

/* Returns 0 if there is none. One that is too large for any purpose stays too large. */
static uint64_t parse_number(const char **text) {
  uint64_t number = 0;
  for (; **text >= '0' && **text <= '9'; ++*text)
    if (number <= UINT32_MAX / 4)
      number = number * 10 + (**text - '0');
    else
      number = (uint64_t)UINT32_MAX * 2;
  return number;
}

static char upper(char c) { return c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c; }

static uint64_t parse_size(const char **text) {
  uint64_t size = parse_number(text);
  const char *unit = **text ? strchr(units, upper(**text)) : NULL;
  if (unit) {
    size <<= 10 * (unit - units + 1);
    *text += (*text)[1] == 'i' ? 2 : 1;
  }
  *text += upper(**text) == 'B';
  return size;
}

static void format_size(struct ctx_out *out, uint64_t size) {
  unsigned unit = 0;
  for (; units[unit] && size % 1024 == 0; unit++)
    size /= 1024;
  ctx_out_format(out, "%llu%.*s", (unsigned long long)size, unit > 0, &units[unit ? unit - 1 : 0]);
}

#define REFUSE(...) (ctx_format(error, CTX_GEOMETRY_TEXT, __VA_ARGS__), false)

bool ctx_geometry_parse_line(struct ctx_geometry *geometry, const char *line,
                             char error[CTX_GEOMETRY_TEXT]) {
  char own[WORD];
  if (!line || !*line)
    line = read_fact(0, "coherency_line_size", own) ? own : usual_line;
  const char *end = line;
  uint64_t size = parse_size(&end);
  if (*end || size < LEAST_LINE || size > GREATEST_LINE || size & (size - 1))
    return REFUSE("cache_line=%.40s: a line must be a power of two from %d to %d bytes", line,
                  LEAST_LINE, GREATEST_LINE);
  *geometry = (struct ctx_geometry){.line_shift = __builtin_ctzll(size)};
  return true;
}

static bool parse_levels(struct ctx_geometry *geometry, const char *levels,
                         char error[CTX_GEOMETRY_TEXT]) {
  unsigned long long line = 1u << geometry->line_shift, inner = 0;
  const char *at = levels;
  for (unsigned level = 1;; level++, at++) {
    unsigned long long size = parse_size(&at), ways = 0;
    if (*at == '/') {
      at++;
      ways = parse_number(&at);
    }
    if (!size || !ways || (*at && *at != ','))
      return REFUSE("cache=%.80s: each level must be SIZE/WAYS, both above 0, from L1 outward, as "
                    "in cache=%s",
                    levels, usual_levels);
    if (level > CTX_MAX_LEVELS)
      return REFUSE("cache=%.80s: there must be 1 to %d levels", levels, CTX_MAX_LEVELS);
    if (size / line > MOST_LINES || ways > MOST_LINES)
      return REFUSE("cache=%.80s: L%u must have at most %d lines", levels, level, MOST_LINES);
    unsigned long long set = ways * line;
    if (size % set)
      return REFUSE("cache=%.80s: the size of L%u must be a multiple of its %llu ways times the "
                    "line's %llu bytes, such as %llu/%llu",
                    levels, level, ways, line, (size / set + 1) * set, ways);
    if (size < inner)
      return REFUSE("cache=%.80s: L%u must be at least as large as L%u; levels go from L1 outward",
                    levels, level, level - 1);
    inner = size;
    geometry->levels[level - 1] = (struct ctx_level_shape){size / set, ways};
    geometry->level_count = level;
    if (!*at)
      return true;
  }
}

bool ctx_geometry_parse(struct ctx_geometry *geometry, const char *levels, const char *line,
                        char error[CTX_GEOMETRY_TEXT]) {
  if (!ctx_geometry_parse_line(geometry, line, error))
    return false;
  if (levels && *levels)
    return parse_levels(geometry, levels, error);
  char own[CTX_GEOMETRY_TEXT];
  read_levels(own);
  return parse_levels(geometry, own, error) || parse_levels(geometry, usual_levels, error);
}

void ctx_geometry_format(const struct ctx_geometry *geometry, char text[CTX_GEOMETRY_TEXT]) {
  struct ctx_out out = ctx_out_to(-1, text, CTX_GEOMETRY_TEXT - 1);
  for (unsigned i = 0; i < geometry->level_count; i++) {
    ctx_out_string(&out, i ? "," : "");
    format_size(&out, ctx_level_bytes(geometry, i));
    ctx_out_format(&out, "/%u", geometry->levels[i].ways);
  }
  text[out.used] = 0;
}
