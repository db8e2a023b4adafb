/* main.c: run by the build, to make the man pages and the completion scripts from what the commands
 * say of themselves. Its arguments are ctxsan, docs/building.md, and the share/ folder to fill. */
#include "common/support/input.h"
#include "common/support/text.h"
#include "lib/command/cli.h"
#include "manual/help.h"

#include <errno.h>
#include <string.h>

static struct ctx_arena arena;
static const char *share, *path;
static FILE *file;

static void finish(void) {
  if (file && (ferror(file) || fclose(file)))
    ctx_fail("%s: %s", path, strerror(errno));
}

/* Finishes the file before. */
static FILE *begin(const char *name) {
  finish();
  path = ctx_arena_format(&arena, "%s/%s", share, name);
  file = fopen(path, "w");
  if (!file)
    ctx_fail("%s: %s", path, strerror(errno));
  return file;
}

int main(int argc, char **argv) {
  if (argc != 4)
    ctx_fail("usage: %s CTXSAN BUILDING.MD SHARE", argv[0]);
  if (_setjmp(arena.exhausted))
    ctx_fail("not enough memory for the manual");
  share = argv[3];
  struct ctx_input building;
  const char *error = ctx_input_read(&arena, argv[2], CTX_TEXT_LIMIT, &building);
  if (error)
    ctx_fail("%s: %s", argv[2], error);
  struct ctx_manual manual = ctx_manual_read(&arena, argv[1]);

  for (size_t i = 0; i < manual.command_count; i++)
    ctx_write_command_page(
        begin(ctx_arena_format(&arena, "man/man1/ctxsan-%s.1", manual.commands[i].name)),
        &manual.commands[i]);
  ctx_write_flags_page(begin("man/man7/ctxsan-flags.7"), ctx_split_lines(&arena, building.bytes));
  ctx_write_options_page(begin("man/man7/ctxsan-options.7"));
  ctx_write_bash_completion(begin("bash-completion/completions/ctxsan"), &manual);
  ctx_write_zsh_completion(begin("zsh/site-functions/_ctxsan"), &manual);
  ctx_write_overview_page(begin("man/man1/ctxsan.1"), &manual); /* Last, as the build's mark. */
  finish();
  return 0;
}
