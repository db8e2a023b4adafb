/* machine_code.c: the instructions of each line in a plain build, from llvm-objdump. That gives
 * only an instruction's innermost frame, so llvm-symbolizer finds the user's line for those that
 * were inlined from the standard library. */
#include "ctxsan/annotate/annotate.h"

#include "common/report/names.h"
#include "common/support/sort.h"
#include "common/support/starts.h"
#include "config.h"
#include "lib/command/cli.h"
#include "lib/command/progress.h"
#include "lib/process/process.h"

#include <stdlib.h>
#include <string.h>

enum { ADDRESSES_AT_ONCE = 20000 };
#define IN_LIBRARY UINT32_MAX

struct reader {
  const struct ctx_view *view;
  struct ctx_arena *arena;
  struct ctx_file_list files;
  const char *binary;
  struct ctx_map known_paths; /* From a hash to the profile's file, plus one. */
  struct ctx_machine_code code;
};

static char *run(const struct reader *r, const char *const *command) {
  int status;
  char *output = ctx_run_captured((char *const *)command, &status);
  if (status) {
    const char *cause = strstr(output, "error: ");
    cause = cause ? cause + strlen("error: ") : output;
    ctx_fail("%s: %s failed: %.*s", r->binary, ctx_base_name(command[0]), (int)strcspn(cause, "\n"),
             cause);
  }
  char *copy = ctx_arena_string(r->arena, output, strlen(output));
  free(output);
  return copy;
}

/* Cuts ":12" from the end of a place, and returns the number. */
static uint32_t take_number(char *place) {
  char *colon = strrchr(place, ':');
  if (!colon)
    return 0;
  *colon = '\0';
  return (uint32_t)strtoul(colon + 1, NULL, 10);
}

/* The profile's file for a path of the binary, IN_LIBRARY if it folds, or 0. */
static uint32_t file_of(struct reader *r, const char *path) {
  uint64_t *known = ctx_map_at(r->arena, &r->known_paths, ctx_hash_bytes(path, strlen(path)));
  if (!*known && !r->view->options->unfolded && ctx_is_library_file(path))
    *known = (uint64_t)IN_LIBRARY + 1;
  if (!*known) {
    struct ctx_file_list found = ctx_match_files(r->arena, r->view->profile, r->files, path);
    *known = (found.count == 1 ? found.files[0] : 0) + 1;
  }
  return (uint32_t)(*known - 1);
}

/* "callq 0x1130 <put>", with a short name; and none for a place within the same function. */
static const char *shortened(const struct reader *r, char *text, const char *function) {
  char *symbol = strstr(text, " <");
  if (!symbol || text[strlen(text) - 1] != '>')
    return text;
  text[strlen(text) - 1] = '\0';
  *symbol = '\0';
  symbol += strlen(" <");
  if (ctx_starts_with(symbol, function) && symbol[strlen(function)] == '+')
    return text;
  return ctx_arena_format(r->arena, "%s <%s>", text, ctx_short_name(r->arena, symbol));
}

/* Its lines are "0000000000001130 <put>:", "; put():", "; /src/app.c:6" and "  1130:  \tretq". */
static void read_disassembly(struct reader *r, char *text) {
  struct ctx_instruction next = {.function = ""};
  for (char *line; (line = strsep(&text, "\n"));) {
    char *rest;
    size_t length = strlen(line);
    next.address = strtoull(line, &rest, 16);
    if (!strncmp(line, "; ", 2) && line[length - 1] != ':') {
      next.line = take_number(line);
      next.file = file_of(r, line + 2);
    } else if (rest > line && !strncmp(rest, " <", 2) && !strcmp(line + length - 2, ">:")) {
      line[length - 2] = '\0';
      next = (struct ctx_instruction){.function = rest + 2};
    } else if (rest > line && *rest == ':' && next.file) {
      next.text = shortened(r, rest + 1 + strspn(rest + 1, " \t"), next.function);
      /* Padding has no line of its own. */
      if (strncmp(next.text, "nop", 3) && strcmp(next.text, "int3"))
        *CTX_PUSH(r->arena, r->code.instructions, r->code.count) = next;
    }
  }
}

/* The answer has "path:line:column" for each frame, from the innermost, and then an empty line. */
static void read_frames(struct reader *r, char *text, const uint32_t *asked, uint32_t count) {
  uint32_t answered = 0;
  for (char *line; answered < count && (line = strsep(&text, "\n"));) {
    struct ctx_instruction *instruction = &r->code.instructions[asked[answered]];
    answered += !*line;
    if (!*line || instruction->file != IN_LIBRARY)
      continue;
    take_number(line);
    instruction->line = take_number(line);
    instruction->file = file_of(r, line);
  }
}

static void fold_library(struct reader *r) {
  enum { FIRST_ADDRESS = 3 };
  const char **command = CTX_NEW(r->arena, const char *, FIRST_ADDRESS + ADDRESSES_AT_ONCE + 1);
  uint32_t *asked = CTX_NEW(r->arena, uint32_t, ADDRESSES_AT_ONCE);
  command[0] = CTX_LLVM_BINDIR "/llvm-symbolizer";
  command[1] = "--functions=none";
  command[2] = ctx_arena_format(r->arena, "--obj=%s", r->binary);
  for (uint32_t i = 0; i < r->code.count;) {
    uint32_t count = 0;
    ctx_progress("finding the callers of library code", i, r->code.count);
    for (; i < r->code.count && count < ADDRESSES_AT_ONCE; i++) {
      if (r->code.instructions[i].file != IN_LIBRARY)
        continue;
      command[FIRST_ADDRESS + count] =
          ctx_arena_format(r->arena, "0x%lx", r->code.instructions[i].address);
      asked[count++] = i;
    }
    command[FIRST_ADDRESS + count] = NULL;
    if (count)
      read_frames(r, run(r, command), asked, count);
  }
}

static int in_source_order(const void *a, const void *b, void *unused) {
  (void)unused;
  const struct ctx_instruction *x = a, *y = b;
  int order = CTX_ORDER(ctx_pair(x->file, x->line), ctx_pair(y->file, y->line));
  return order ? order : CTX_ORDER(x->address, y->address);
}

struct ctx_machine_code ctx_disassemble(const struct ctx_view *view, struct ctx_file_list files,
                                        const char *binary) {
  struct reader r = {.view = view, .arena = view->arena, .files = files, .binary = binary};
  struct ctx_input input;
  const char *error = ctx_input_read(r.arena, binary, 0, &input);
  if (error)
    ctx_fail("%s: %s", binary, error);
  static const char objdump[] = CTX_LLVM_BINDIR "/llvm-objdump";
  const char *path = *binary == '/' ? binary : ctx_arena_format(r.arena, "./%s", binary);
  if (strstr(run(&r, (const char *[]){objdump, "--syms", path, NULL}), " __ctxsan_"))
    ctx_fail("%s: It is instrumented; --asm takes the same source built with -g and without "
             "-fsanitize=ctx",
             binary);
  ctx_progress("disassembling", 0, 0);
  read_disassembly(&r, run(&r, (const char *[]){objdump, "--disassemble", "--line-numbers",
                                                "--demangle", "--no-show-raw-insn", path, NULL}));
  fold_library(&r);
  ctx_progress_end();
  ctx_sort(r.code.instructions, r.code.count, sizeof *r.code.instructions, in_source_order, NULL);
  uint32_t first = 0;
  while (first < r.code.count && !r.code.instructions[first].file)
    first++;
  if (first == r.code.count || r.code.instructions[first].file == IN_LIBRARY)
    ctx_fail("%s: It has no lines of the profile's source files; build it from them, with -g",
             binary);
  return r.code;
}
