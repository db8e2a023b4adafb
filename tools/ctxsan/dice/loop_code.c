/* loop_code.c: from the bitcode in a binary (see ctxsan/dice.h) to the assembly of one loop. */
#include "common/support/starts.h"
#include "config.h"
#include "ctxsan/dice.h"
#include "ctxsan/dice/ports.h"
#include "ctxsan/dice/scratch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct kept_loop {
  unsigned long number, length;
  const char *symbol, *bitcode;
  size_t bitcode_size;
};

struct search {
  struct ctx_arena *arena;
  const char *function;
  uint32_t line, column;
  struct kept_loop best;
};

/* A source loop may have become several, and the longest is the unrolled or vectorised one. */
static void search_unit(struct search *search, const char *begin, const char *end) {
  enum { LONGEST_NUMBER = 21 };
  const char *gap = memmem(begin, (size_t)(end - begin), "\n\n", 2);
  const char *bitcode =
      gap && end - gap > 2 + LONGEST_NUMBER ? memchr(gap + 2, '\n', LONGEST_NUMBER) : NULL;
  size_t size = bitcode ? strtoul(gap + 2, NULL, 10) : 0;
  if (!size || size > (size_t)(end - ++bitcode))
    return;
  char *lines = ctx_arena_string(search->arena, begin, (size_t)(gap - begin));
  for (char *line; (line = strsep(&lines, "\n"));) {
    unsigned long numbers[4];
    for (size_t i = 0; i < 4; i++)
      numbers[i] = strtoul(line, &line, 10);
    strsep(&line, "\t");
    const char *symbol = strsep(&line, "\t");
    if (line && !strcmp(line, search->function) && numbers[2] == search->line &&
        numbers[3] == search->column && numbers[1] > search->best.length)
      search->best = (struct kept_loop){numbers[0], numbers[1], symbol, bitcode, size};
  }
}

/* Whether it is the binary that was traced. Its clock may be a little coarser than the trace's. */
static bool is_unchanged(const char *path, uint64_t recorded) {
  struct stat status;
  return !stat(path, &status) &&
         (uint64_t)status.st_mtim.tv_sec * 1000000000 + (uint64_t)status.st_mtim.tv_nsec <=
             recorded;
}

/* Returns the path of the unit's bitcode, or null. */
static const char *extract(struct ctx_dicer *dicer, const char *module, struct search *search) {
  static const char mark[] = CTXSAN_KEPT_MARK;
  struct ctx_input file;
  if (!is_unchanged(module, dicer->survey.trace.id) || ctx_map_input(module, &file)) {
    ctx_dicer_note(dicer,
                   ctx_arena_format(dicer->arena,
                                    "Ports were not tested: %s has changed or gone since the "
                                    "trace was recorded.",
                                    module));
    return NULL;
  }
  const char *at = file.bytes, *end = at + file.size, *path = NULL;
  while ((at = memmem(at, (size_t)(end - at), mark, sizeof mark - 1)))
    search_unit(search, at += sizeof mark - 1, end);
  if (search->best.length)
    path =
        ctx_scratch_file(dicer->arena, "unit.bc", search->best.bitcode, search->best.bitcode_size);
  ctx_unmap_input(file);
  return path;
}

static char *compile(struct ctx_dicer *dicer, const char *unit, const char *symbol) {
  const char *extractor = CTX_LLVM_BINDIR "/llvm-extract", *compiler = CTX_LLVM_BINDIR "/llc";
  const char *function = ctx_scratch_path(dicer->arena, "function.bc");
  const char *only[] = {extractor, "--func", symbol, unit, "-o", function, NULL};
  /* The last two keep straight code straight, with no quick way round a division or a select. */
  const char *assemble[] = {compiler,
                            "-O2",
                            "-relocation-model=pic",
                            function,
                            "-o",
                            "-",
#if defined(__x86_64__)
                            "-mattr=-idivq-to-divl,-idivl-to-divb",
                            "-x86-cmov-converter=false",
#endif
                            NULL};
  int status;
  char *output = ctx_scratch_run(dicer->arena, only, &status);
  if (!status)
    output = ctx_scratch_run(dicer->arena, assemble, &status);
  if (status)
    ctx_dicer_note(dicer, ctx_arena_format(dicer->arena, "Ports were not tested: %.*s",
                                           (int)strcspn(output, "\n"), output));
  return status ? NULL : output;
}

static bool starts_block(const char *line) {
  return ctx_starts_with(line, ".LBB") || ctx_starts_with(line, "# %bb.");
}

/* llc's comments give each block's name in the bitcode, and the header of its innermost loop. */
static void cut_out(struct ctx_arena *arena, char *assembly, const char *name,
                    struct ctx_loop_code *code) {
  static const char member[] = "in Loop: Header=";
  struct instruction {
    const char *text, *loop;
  } *all = NULL;
  uint32_t count = 0;
  const char *block = "", *loop = "", *wanted = NULL;
  bool is_named = false;
  for (char *line; (line = strsep(&assembly, "\n"));) {
    if (starts_block(line)) {
      block = ctx_arena_string(arena, line + 2, strcspn(line + 2, ":"));
      loop = "";
      is_named = strstr(line, name);
    }
    const char *header = strstr(line, member);
    if (header)
      loop =
          ctx_arena_string(arena, header + strlen(member), strcspn(header + strlen(member), " "));
    else if (strstr(line, "This Inner Loop Header"))
      loop = block;
    if (is_named && *loop && !wanted)
      wanted = loop;
    line[strcspn(line, "#")] = '\0';
    if (line[0] == '\t' && line[1] && line[1] != '.')
      *CTX_PUSH(arena, all, count) = (struct instruction){line + 1, loop};
  }
  for (uint32_t i = 0; wanted && i < count; i++)
    if (!strcmp(all[i].loop, wanted))
      *CTX_PUSH(arena, code->lines, code->line_count) = all[i].text;
}

bool ctx_loop_code(struct ctx_dicer *dicer, uint32_t loop, struct ctx_loop_code *code) {
  const struct ctx_profile *profile = dicer->view.profile;
  const struct ctx_profile_context *start = &profile->contexts[loop], *frame = start;
  while (frame->flags & CTXSAN_CONTEXT_INLINED && frame->parent)
    frame = &profile->contexts[frame->parent];
  const struct ctx_profile_function *function = &profile->functions[frame->function];
  struct search search = {.arena = dicer->arena,
                          .function = profile->strings[function->name],
                          .line = start->line,
                          .column = start->column};
  /* A build that has no branch hooks has kept no code either. */
  const char *unit =
      start->flags & CTXSAN_CONTEXT_LOOP && dicer->survey.total.branches
          ? extract(dicer, ctx_trace_binary(dicer->arena, profile, function), &search)
          : NULL;
  char *assembly = unit ? compile(dicer, unit, search.best.symbol) : NULL;
  *code = (struct ctx_loop_code){.length = (uint32_t)search.best.length};
  if (assembly)
    cut_out(dicer->arena, assembly,
            ctx_arena_format(dicer->arena, "%%" CTXSAN_KEPT_BLOCK "%lu.", search.best.number),
            code);
  return code->line_count;
}
