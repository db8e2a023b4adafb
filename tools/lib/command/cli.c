#include "lib/command/cli.h"

#include "common/support/escape.h"
#include "common/support/nearest.h"
#include "lib/command/commands.h"
#include "lib/command/progress.h"

#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HELP_COLUMN = 24, MAX_OPTIONS = 64, BUFFER_SIZE = 64 << 10 };

CTX_PRINTF(1, 0) static void say(const char *format, va_list arguments) {
  char message[2 * PATH_MAX], buffer[BUFSIZ];
  struct ctx_out text = ctx_out_to(-1, message, sizeof message);
  ctx_out_vformat(&text, format, arguments);

  ctx_progress_end();
  struct ctx_out out = ctx_out_to(STDERR_FILENO, buffer, sizeof buffer);
  ctx_out_string(&out, "ctxsan: ");
  ctx_out_printable(&out, message, text.used);
  ctx_out_char(&out, '\n');
  ctx_out_flush(&out);
}

void ctx_fail(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  say(format, arguments);
  va_end(arguments);
  exit(CTX_EXIT_BAD_INPUT);
}

void ctx_note(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  say(format, arguments);
  va_end(arguments);
}

void ctx_check_output(int error) {
  if (error && error != EPIPE) /* A pager or `head` has seen enough. */
    ctx_fail("standard output: %s", ctx_error_text(error));
}

void ctx_flush_stdout(void) { ctx_check_output(fflush(stdout) ? errno : 0); }

struct ctx_out ctx_standard_output(struct ctx_arena *arena) {
  return ctx_out_to(STDOUT_FILENO, CTX_NEW(arena, char, BUFFER_SIZE), BUFFER_SIZE);
}

static char joiner(const struct ctx_cli_option *option) {
  return option->name[1] == '-' ? '=' : ' ';
}

static _Noreturn void print_help(const struct ctx_cli *cli) {
  printf("%s%s", cli->usage, cli->options->name ? "\nOptions:\n" : "");
  for (const struct ctx_cli_option *option = cli->options; option->name; option++) {
    int width = option->value ? printf("  %s%c%s", option->name, joiner(option), option->value)
                              : printf("  %s", option->name);
    printf("%*s%s\n", width < HELP_COLUMN ? HELP_COLUMN - width : 1, "", option->help);
  }
  printf("\nExamples:\n%s", cli->examples);
  ctx_flush_stdout();
  exit(CTX_EXIT_DONE);
}

/* getopt takes any prefix of a name, but one that is unique today may not stay so. */
static void check_spelling(const struct ctx_cli *cli, const char *word) {
  const char *names[MAX_OPTIONS] = {"--help"};
  size_t count = 1, length = strcspn(word, "=");
  for (; cli->options[count - 1].name; count++)
    names[count] = cli->options[count - 1].name;
  const char *nearest = ctx_nearest(word, length, names, count);
  if (strlen(nearest) != length || strncmp(nearest, word, length))
    ctx_fail("unknown option '%.*s'; did you mean '%s'?", (int)length, word, nearest);
}

int ctx_cli_next(struct ctx_cli *cli) {
  enum { OPERAND = 1, FIRST = 256 };
  struct option table[MAX_OPTIONS] = {0};
  for (int i = 0; cli->options[i].name; i++) {
    const struct ctx_cli_option *o = &cli->options[i];
    table[i] = (struct option){o->name + strspn(o->name, "-"), !!o->value, NULL, FIRST + i};
  }
  const char *word = cli->argv[cli->argc ? optind : 1];
  if (!cli->argc)
    for (optind = 0; cli->argv[cli->argc];)
      cli->argc++;
  int found = cli->only_operands ? -1 : getopt_long_only(cli->argc, cli->argv, "-:", table, NULL);
  cli->only_operands = found == -1;
  cli->option = NULL;
  cli->value = cli->only_operands ? cli->argv[optind++] : optarg;
  if (!word || found <= OPERAND)
    return cli->value ? CTX_CLI_OPERAND : CTX_CLI_END;
  if (!strcmp(word, "--help") || !strcmp(word, "-h"))
    print_help(cli);

  check_spelling(cli, word);
  int index = (found < FIRST ? optopt : found) - FIRST;
  if (found == '?')
    ctx_fail("%.*s takes no value", (int)strcspn(word, "="), word);
  const struct ctx_cli_option *option = &cli->options[index];
  cli->option = option->name;
  if (found == ':' || (option->value && !*cli->value))
    ctx_fail("%s needs a value, as in %s%c%s", option->name, option->name, joiner(option),
             option->value);
  return index;
}

uint32_t ctx_cli_number(const struct ctx_cli *cli) {
  unsigned long long number = strtoull(cli->value, NULL, 10);
  if (cli->value[strspn(cli->value, "0123456789")] || number > UINT32_MAX)
    ctx_fail("%s takes a whole number from 0 to %u, not '%s'", cli->option, UINT32_MAX, cli->value);
  return (uint32_t)number;
}

unsigned ctx_cli_choice(const struct ctx_cli *cli, const char *const *choices) {
  unsigned count = 0;
  for (; choices[count]; count++)
    if (!strcmp(choices[count], cli->value))
      return count;
  if (!strcmp(cli->value, "help")) {
    for (unsigned i = 0; i < count; i++)
      printf("%s%c", choices[i], i + 1 < count ? ' ' : '\n');
    ctx_flush_stdout();
    exit(CTX_EXIT_DONE);
  }
  ctx_fail("unknown value '%s' for %s; did you mean '%s'?", cli->value, cli->option,
           ctx_nearest(cli->value, strlen(cli->value), choices, count));
}
