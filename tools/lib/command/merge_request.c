#include "lib/command/merge_request.h"

#include "lib/command/cli.h"
#include "lib/command/load.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OUTPUT, FILES_FROM, FORCE, MPI };
static const struct ctx_cli_option cli_options[] = {
    [OUTPUT] = {"-o", "OUT", "The profile to write"},
    [FILES_FROM] = {"--files-from", "FILE",
                    "Read more paths, one on each line; - is standard input"},
    [FORCE] = {"--force", NULL, "Merge though the source, analyses or sampling rates differ"},
    [MPI] = {"--mpi", NULL, "Under mpirun, share the work among the ranks"},
    {0},
};

static const char usage[] =
    "Usage: ctxsan merge -o OUT [OPTION...] PROFILE...\n\n"
    "Sums processes, ranks or runs, and keeps the least and the most that any one of them had.\n"
    "A folder stands for the .prof files in it.\n";
static const char examples[] =
    "  ctxsan merge -o job.prof ctxsan.app.*.prof\n"
    "  find runs -name '*.prof' | ctxsan merge -o all.prof --files-from=-\n"
    "  mpirun -n 16 ctxsan merge --mpi -o job.prof profiles/\n";

static void add_path(struct ctx_arena *arena, struct ctx_merge_request *request, const char *path) {
  /* The output may be the last sum of this folder. */
  ctx_add_profile_paths(arena, &request->paths, &request->path_count, path, request->output);
}

static void add_list(struct ctx_arena *arena, struct ctx_merge_request *request, const char *list) {
  bool is_stdin = !strcmp(list, "-");
  if (is_stdin && request->mpi)
    ctx_fail("with --mpi every rank reads the list, so --files-from needs a file");
  FILE *file = is_stdin ? stdin : fopen(list, "r");
  if (!file)
    ctx_fail("%s: %s", list, strerror(errno));
  char *line = NULL;
  size_t capacity = 0;
  for (ssize_t length; (length = getline(&line, &capacity, file)) >= 0;) {
    if (strlen(line) != (size_t)length)
      ctx_fail("%s: It is not a list with a path on each line", list);
    while (length && strchr("\r\n", line[length - 1]))
      line[--length] = '\0';
    if (length)
      add_path(arena, request, line);
  }
  if (ferror(file))
    ctx_fail("%s: %s", list, strerror(errno));
  free(line);
  if (!is_stdin)
    fclose(file);
}

struct ctx_merge_request ctx_merge_parse(struct ctx_arena *arena, char **argv) {
  struct ctx_merge_request request = {0};
  struct ctx_cli cli = {.argv = argv, .options = cli_options, .usage = usage, .examples = examples};
  struct input {
    const char *path;
    bool is_list;
  } *inputs = NULL; /* What one stands for depends on options that may follow it. */
  uint32_t count = 0;
  for (int option; (option = ctx_cli_next(&cli)) != CTX_CLI_END;) {
    if (option == CTX_CLI_OPERAND || option == FILES_FROM)
      *CTX_PUSH(arena, inputs, count) = (struct input){cli.value, option == FILES_FROM};
    if (option == OUTPUT)
      request.output = cli.value;
    if (option == FORCE)
      request.doubts = CTX_DOUBTS_IGNORE;
    request.mpi |= option == MPI;
  }
  if (!request.output)
    ctx_fail("merge needs a file to write, as in 'ctxsan merge -o job.prof ctxsan.*.prof'");
  for (uint32_t i = 0; i < count; i++)
    (inputs[i].is_list ? add_list : add_path)(arena, &request, inputs[i].path);
  if (!request.path_count)
    ctx_fail("merge needs a profile to read, as in 'ctxsan merge -o job.prof ctxsan.*.prof'");
  return request;
}
