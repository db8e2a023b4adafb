/* env.c: `ctxsan env` prints the shell commands that put this installation first on PATH. */
#include "config.h"
#include "lib/command/cli.h"
#include "lib/command/commands.h"
#include "lib/process/process.h"
#include "lib/process/words.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_quoted(const char *text) {
  putchar('\'');
  for (; *text; text++) {
    if (*text == '\'')
      fputs("'\\''", stdout);
    else
      putchar(*text);
  }
  putchar('\'');
}

/* Leaves out what is there already, so that a second eval changes nothing. */
static void add_folders(struct ctx_words *folders, const char *path) {
  while (path) {
    int length = (int)strcspn(path, ":");
    char *folder = ctx_string_format("%.*s", length, path);
    if (!ctx_words_contain(folders, folder))
      ctx_words_add(folders, folder);
    free(folder);
    path = path[length] ? path + length + 1 : NULL;
  }
}

static void print_path(const char *prefix) {
  struct ctx_words folders = {0};
  ctx_words_addf(&folders, "%s/" CTX_COMPILERS_DIR, prefix);
  /* A prefix such as /usr holds other programs too: move it forward only if that is needed. */
  char *found = ctx_find_program("ctxsan");
  if (!found || !ctx_same_file(found, "/proc/self/exe"))
    ctx_words_addf(&folders, "%s/bin", prefix);
  const char *path = getenv("PATH");
  add_folders(&folders, path && *path ? path : "/usr/bin:/bin");

  char *joined = ctx_words_join(&folders, ":");
  fputs("export PATH=", stdout);
  print_quoted(joined);
  putchar('\n');
  free(joined);
  free(found);
  ctx_words_free(&folders);
}

int ctx_command_env(struct ctx_arena *arena, char **argv) {
  (void)arena;
  if (argv[1])
    ctx_fail("unexpected '%s'; use env as: eval \"$(ctxsan env)\"", argv[1]);
  const char *prefix = ctx_prefix();
  if (strchr(prefix, ':'))
    ctx_fail("%s: PATH cannot hold a folder with ':' in its name", prefix);
  print_path(prefix);
  ctx_flush_stdout();
  return CTX_EXIT_DONE;
}
