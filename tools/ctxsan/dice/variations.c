#include "ctxsan/dice/variations.h"

#include "common/support/starts.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { GENERAL = 16, REGISTERS = GENERAL + 16 };

static const char *const general_names[GENERAL] = {"eax",  "ecx",  "edx",  "ebx", "esp",  "ebp",
                                                   "esi",  "edi",  "r8d",  "r9d", "r10d", "r11d",
                                                   "r12d", "r13d", "r14d", "r15d"};

/* A bit for the register whose name, at any width, starts here; or 0. */
static uint32_t register_at(const char *name) {
  if (name[0] && !strncmp(name + 1, "mm", 2)) {
    unsigned long number = strtoul(name + 3, NULL, 10);
    return number < REGISTERS - GENERAL ? 1u << (GENERAL + number) : 0;
  }
  if (name[0] == 'r' && isdigit((unsigned char)name[1]))
    return 1u << strtoul(name + 1, NULL, 10) % GENERAL;
  name += name[0] == 'r' || name[0] == 'e';
  for (unsigned i = 0; i < GENERAL / 2; i++) {
    const char *stem = general_names[i] + 1;
    if (name[0] == stem[0] && (name[1] == stem[1] || (stem[1] == 'x' && name[1] == 'l')))
      return 1u << i;
  }
  return 0;
}

static bool starts(const char *line, const char *prefix) {
  return ctx_starts_with(line + (*line == 'v'), prefix);
}

static size_t mnemonic_length(const char *line) { return strcspn(line, " \t"); }

static bool is_integer_division(const char *line) {
  line += *line == 'i';
  return starts(line, "div") && mnemonic_length(line) == strlen("divq");
}

struct effects {
  uint32_t reads, writes, addresses;
  bool loads, is_packed;
};

static struct effects effects_of(const char *line) {
  struct effects effects = {0};
  uint32_t last = 0;
  unsigned depth = 0, operands = 1;
  size_t length = mnemonic_length(line);
  for (const char *at = line + length; *at; at++) {
    depth += (*at == '(') - (*at == ')');
    if (*at == ',' && !depth) {
      effects.reads |= last;
      last = 0;
      operands++;
    } else if (*at == '%') {
      *(depth ? &effects.addresses : &last) |= register_at(at + 1);
    }
  }
  bool is_move = starts(line, "mov"), is_lea = starts(line, "lea");
  bool clears = (starts(line, "xor") || starts(line, "pxor")) && effects.reads == last;
  bool replaces = is_move || is_lea || (*line == 'v' && !starts(line, "f")) ||
                  (operands == 3 && starts(line, "imul"));
  bool compares = starts(line, "cmp") || starts(line, "test") || starts(line, "ucomi");
  effects.reads = clears ? 0 : effects.reads | effects.addresses | (replaces ? 0 : last);
  effects.writes = compares ? 0 : last;
  if (operands == 1 && (is_integer_division(line) || starts(line, "mul") || starts(line, "imul"))) {
    effects.reads |= register_at("ax");
    effects.writes = register_at("ax") | register_at("dx");
  }
  effects.loads = is_move && effects.addresses;
  effects.addresses = is_lea ? 0 : effects.addresses;
  effects.is_packed =
      !is_move && !clears && length > 2 && (starts(line, "p") || line[length - 2] == 'p');
  return effects;
}

/* The registers that carry one scalar result from each iteration to the next. One that walks
 * through memory waits for loads, and one with several lanes is already several chains. */
static uint32_t chains_of(const struct ctx_loop_code *code) {
  uint32_t written = 0, read_first = 0, excluded = 0;
  for (uint32_t i = 0; i < code->line_count; i++) {
    struct effects effects = effects_of(code->lines[i]);
    read_first |= effects.reads & ~written;
    written |= effects.writes;
    excluded |= effects.loads || effects.is_packed ? effects.writes : 0;
  }
  return read_first & written & ~excluded;
}

/* Each returns the line that takes the place of one, or null. */
typedef const char *replacer(struct ctx_arena *arena, const char *line);

static const char *without_division(struct ctx_arena *arena, const char *line) {
  const char *prefix = *line == 'v' ? "v" : "", *name = line + (*line == 'v' || *line == 'i');
  if (starts(name, "div"))
    return ctx_arena_format(arena, "%smul%s", prefix, name + strlen("div"));
  if (starts(name, "sqrt") && !*prefix)
    return ctx_arena_format(arena, "mul%s", name + strlen("sqrt"));
  return NULL;
}

static const char *without_multiplication(struct ctx_arena *arena, const char *line) {
  const char *operands = line + mnemonic_length(line), *comma = strchr(operands, ',');
  if (!starts(line, "imul") || !comma)
    return NULL;
  bool has_factor = operands[strspn(operands, " \t")] == '$';
  return ctx_arena_format(arena, "add%c %s", line[strlen("imul")],
                          has_factor ? comma + 1 : operands);
}

/* Null if `replace` changes nothing. */
static const char *rewrite(struct ctx_arena *arena, const struct ctx_loop_code *code,
                           replacer *replace) {
  enum { SLACK = 4 };
  size_t size = 1;
  for (uint32_t i = 0; i < code->line_count; i++)
    size += strlen(code->lines[i]) + SLACK;
  struct ctx_out out = ctx_out_to(-1, CTX_NEW(arena, char, size), size - 1);
  bool has_changed = !replace;
  for (uint32_t i = 0; i < code->line_count; i++) {
    const char *line = replace ? replace(arena, code->lines[i]) : NULL;
    has_changed |= line != NULL;
    ctx_out_format(&out, "%s\n", line ? line : code->lines[i]);
  }
  return has_changed ? out.buffer : NULL;
}

const char *ctx_loop_text(struct ctx_arena *arena, const struct ctx_loop_code *code) {
  return rewrite(arena, code, NULL);
}

uint32_t ctx_vary_loop(struct ctx_arena *arena, const struct ctx_loop_code *code,
                       struct ctx_variation **variations) {
  uint32_t count = 0, chains = chains_of(code);
  const char *text = ctx_loop_text(arena, code), *varied;
  *variations = NULL;
  for (unsigned i = 0; i < REGISTERS; i++) {
    if (!(chains >> i & 1))
      continue;
    varied = i < GENERAL
                 ? ctx_arena_format(arena, "movl $1, %%%s\n%s", general_names[i], text)
                 : ctx_arena_format(arena, "movaps (%%rsp), %%xmm%u\n%s", i - GENERAL, text);
    *CTX_PUSH(arena, *variations, count) = (struct ctx_variation){CTX_VARY_CHAIN, varied};
  }
  if ((varied = rewrite(arena, code, without_division)))
    *CTX_PUSH(arena, *variations, count) = (struct ctx_variation){CTX_VARY_DIVIDE, varied};
  if ((varied = rewrite(arena, code, without_multiplication)))
    *CTX_PUSH(arena, *variations, count) = (struct ctx_variation){CTX_VARY_MULTIPLY, varied};
  return count;
}
