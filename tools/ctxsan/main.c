/* main.c: the ctxsan command, which hands over to a subcommand. */
#include "common/support/nearest.h"
#include "config.h"
#include "lib/command/cli.h"
#include "lib/command/commands.h"

#include <stdio.h>
#include <string.h>

static const struct command {
  const char *name, *arguments, *help;
  int (*run)(struct ctx_arena *arena, char **argv);
} commands[] = {
#define ROW(name, arguments, help) {#name, arguments, help, ctx_command_##name},
    CTX_COMMANDS(ROW)};
enum { COMMAND_COUNT = sizeof commands / sizeof *commands };

#define NAME(name, arguments, help) #name,
static const char *const words[] = {CTX_COMMANDS(NAME) "--help", "--version"};

static bool asks_for_help(const char *word) {
  return word && (!strcmp(word, "--help") || !strcmp(word, "-h") || !strcmp(word, "help"));
}

static void print_help(void) {
  puts("Usage: ctxsan COMMAND [ARGUMENT...]\n\n"
       "CtxSan finds dead stores, silent stores and redundant loads, with their call paths.\n\n"
       "Commands:");
  for (size_t i = 0; i < COMMAND_COUNT; i++)
    printf("  %-8s %-12s %s\n", commands[i].name, commands[i].arguments, commands[i].help);
  puts("\nExample:\n"
       "  eval \"$(ctxsan env)\"\n"
       "  clang -fsanitize=ctx -O2 app.c && ./a.out\n"
       "  ctxsan report --top=10 ctxsan.a.out.*.prof\n\n"
       "'ctxsan COMMAND --help' describes a command, and 'ctxsan --version' gives the version.\n"
       "The exit status is 0 when done, 1 if a check failed, and 2 for bad usage or bad input.");
}

static int run(const struct command *command, char **argv) {
  static struct ctx_arena arena;
  if (_setjmp(arena.exhausted))
    ctx_fail("not enough memory for 'ctxsan %s'", command->name);
  return command->run(&arena, argv);
}

int main(int argc, char **argv) {
  if (argc < 2)
    ctx_fail("a command is needed; 'ctxsan --help' lists them");
  const char *word = argv[1];
  if (!strcmp(word, "help") && argc > 2) { /* `help COMMAND` is `COMMAND --help`. */
    word = argv[1] = argv[2];
    argv[2] = "--help";
  }
  const struct command *command = commands;
  while (command < commands + COMMAND_COUNT && strcmp(word, command->name))
    command++;
  bool found = command < commands + COMMAND_COUNT;
  if (found && (*command->arguments || !asks_for_help(argv[2])))
    return run(command, argv + 1);

  if (found)
    printf("Usage: ctxsan %s\n\n%s.\n", command->name, command->help);
  else if (asks_for_help(word))
    print_help();
  else if (!strcmp(word, "--version"))
    puts("CtxSan " CTX_VERSION " for LLVM " CTX_LLVM_VERSION);
  else if (strstr(word, ".prof"))
    ctx_fail("a command is needed, as in 'ctxsan report %s'", word);
  else
    ctx_fail("unknown command '%s'; did you mean '%s'?", word,
             ctx_nearest(word, strlen(word), words, sizeof words / sizeof *words));
  ctx_flush_stdout();
  return CTX_EXIT_DONE;
}
