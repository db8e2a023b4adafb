#include "manual/help.h"

#include "lib/command/cli.h"
#include "lib/command/commands.h"
#include "lib/process/process.h"
#include "lib/process/words.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define WORD_LETTERS "abcdefghijklmnopqrstuvwxyz-"

/* Null if it fails. */
static char *output_of(struct ctx_arena *arena, char *const *command) {
  int status;
  char *output = ctx_run_captured(command, &status);
  char *kept = status ? NULL : ctx_arena_string(arena, output, strlen(output));
  free(output);
  return kept;
}

struct ctx_lines ctx_split_lines(struct ctx_arena *arena, char *text) {
  struct ctx_lines lines = {0};
  while (text && *text)
    *CTX_PUSH(arena, lines.items, lines.count) = strsep(&text, "\n");
  return lines;
}

static char *take(struct ctx_arena *arena, char **text, const char *ends) {
  char *word = ctx_arena_string(arena, *text, strcspn(*text, ends));
  *text += strlen(word);
  return word;
}

/* "--top=N   Help", "-o OUT   Help" or "--all   Help". */
static struct ctx_help_option parse_option(struct ctx_arena *arena, char *line) {
  struct ctx_help_option option = {.name = take(arena, &line, "= "), .value = "", .choices = ""};
  if (*line == '=' || (option.name[1] != '-' && *line && isupper((unsigned char)line[1]))) {
    line++;
    option.value = take(arena, &line, " ");
  }
  option.help = line + strspn(line, " ");
  return option;
}

static void add_action(struct ctx_arena *arena, struct ctx_help *help, const char *text) {
  int length = (int)strspn(text, WORD_LETTERS);
  if (length)
    help->actions =
        ctx_arena_format(arena, "%s%s%.*s", help->actions, *help->actions ? " " : "", length, text);
}

static void add_indented(struct ctx_arena *arena, struct ctx_help *help, const char *heading,
                         char *line) {
  if (!strcmp(heading, "Options")) {
    *CTX_PUSH(arena, help->options, help->option_count) = parse_option(arena, line);
  } else if (ctx_word_after(heading, "Example")) {
    *CTX_PUSH(arena, help->examples.items, help->examples.count) = line;
  } else {
    if (!help->section_count || help->sections[help->section_count - 1].heading != heading)
      CTX_PUSH(arena, help->sections, help->section_count)->heading = heading;
    struct ctx_lines *lines = &help->sections[help->section_count - 1].lines;
    *CTX_PUSH(arena, lines->items, lines->count) = line;
    if (!strcmp(heading, "Actions"))
      add_action(arena, help, line);
  }
}

/* Lines of usage come first. Then there are paragraphs, and headings over indented lines. */
static void parse(struct ctx_arena *arena, struct ctx_help *help, char *text) {
  /* A command may pass --help on to another program. */
  if (!text || !ctx_word_after(text, "Usage: ctxsan "))
    text = ctx_arena_format(arena, "Usage: ctxsan %s %s\n\n%s.", help->name, help->operands,
                            help->summary);
  struct ctx_lines lines = ctx_split_lines(arena, text + strlen("Usage: "));
  const char *command = ctx_arena_format(arena, "ctxsan %s ", help->name), *heading = NULL;
  help->actions = "";
  size_t i = 0;
  for (; i < lines.count && *lines.items[i]; i++) {
    char *usage = lines.items[i] + strspn(lines.items[i], " ");
    *CTX_PUSH(arena, help->usages.items, help->usages.count) = usage;
    if (ctx_word_after(usage, command))
      add_action(arena, help, usage + strlen(command));
  }
  for (; i < lines.count; i++) {
    char *line = lines.items[i];
    size_t indent = strspn(line, " ");
    if (indent && heading) {
      add_indented(arena, help, heading, line + indent);
    } else if (*line && !strcmp(line + strcspn(line, " :"), ":")) {
      heading = take(arena, &line, ":");
    } else {
      heading = NULL;
      *CTX_PUSH(arena, help->description.items, help->description.count) = line;
    }
  }
}

/* Any other option takes the word as its value, and the command then fails for want of operands. */
static void find_choices(struct ctx_arena *arena, char *program, struct ctx_help *help) {
  for (size_t i = 0; i < help->option_count; i++) {
    struct ctx_help_option *option = &help->options[i];
    char *question = ctx_arena_format(arena, "%s=help", option->name);
    char *answer = *option->value
                       ? output_of(arena, (char *[]){program, (char *)help->name, question, NULL})
                       : NULL;
    if (answer)
      option->choices = take(arena, &answer, "\n");
  }
}

struct ctx_manual ctx_manual_read(struct ctx_arena *arena, char *program) {
#define ROW(word, arguments, text) {.name = #word, .operands = (arguments), .summary = (text)},
  static struct ctx_help commands[] = {CTX_COMMANDS(ROW)};
  struct ctx_manual manual = {.arena = arena,
                              .overview.name = "",
                              .commands = commands,
                              .command_count = sizeof commands / sizeof *commands};
  char *overview = output_of(arena, (char *[]){program, "--help", NULL});
  if (!overview)
    ctx_fail("'%s --help' failed", program);
  parse(arena, &manual.overview, overview);
  for (struct ctx_help *help = commands; help < commands + manual.command_count; help++) {
    parse(arena, help, output_of(arena, (char *[]){program, (char *)help->name, "--help", NULL}));
    find_choices(arena, program, help);
  }
  return manual;
}
