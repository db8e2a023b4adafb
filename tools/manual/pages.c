/* pages.c: the man pages. */
#include "config.h"
#include "lib/process/words.h"
#include "manual/help.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static void put_plain(FILE *file, char c) {
  const char *special = c == '-'    ? "\\-"
                        : c == '\\' ? "\\e"
                        : c == '\'' ? "\\(aq"
                        : c == '"'  ? "\\(dq"
                                    : NULL;
  if (special)
    fputs(special, file);
  else
    fputc(c, file);
}

/* Text between backquotes is bold, and the target of a Markdown link is left out. */
static void put_text(FILE *file, const char *text) {
  fputs("\\&", file); /* Or a first dot would be a request. */
  for (bool is_code = false; *text; text++) {
    const char *middle = *text == '[' && !is_code ? strstr(text, "](") : NULL;
    if (*text == '`')
      fputs((is_code = !is_code) ? "\\fB" : "\\fR", file);
    else if (!strncmp(text, "](", 2) && strchr(text, ')'))
      text = strchr(text, ')');
    else if (!middle)
      put_plain(file, *text);
  }
}

static void put_line(FILE *file, const char *text) {
  put_text(file, text);
  fputc('\n', file);
}

static void put_heading(FILE *file, const char *heading) {
  fputs(".SH \"", file);
  for (; *heading; heading++)
    fputc(toupper((unsigned char)*heading), file);
  fputs("\"\n", file);
}

static void put_title(FILE *file, const char *name, int section, const char *summary) {
  fputs(*name ? ".TH CTXSAN\\-" : ".TH CTXSAN", file);
  for (const char *at = name; *at; at++)
    put_plain(file, (char)toupper((unsigned char)*at));
  fprintf(file, " %d \"\" \"CtxSan " CTX_VERSION "\" \"CtxSan Manual\"\n.nh\n.ad l\n", section);
  fprintf(file, ".SH NAME\nctxsan%s%s \\- %c", *name ? "\\-" : "", name,
          tolower((unsigned char)*summary));
  while (*++summary)
    put_plain(file, *summary);
  fputc('\n', file);
}

/* Shows `term` in bold, and after it `joiner` and an emphasised value if there is one. */
static void put_entry(FILE *file, const char *term, char joiner, const char *value,
                      const char *text) {
  fputs(".TP\n\\fB", file);
  put_text(file, term);
  if (joiner) {
    fprintf(file, "\\fR%c\\fI", joiner);
    put_text(file, value);
  }
  fputs("\\fR\n", file);
  put_line(file, text);
}

static void put_usage(FILE *file, const struct ctx_help *help) {
  put_heading(file, "Synopsis");
  for (size_t i = 0; i < help->usages.count; i++) {
    fputs(i ? ".br\n" : "", file);
    put_line(file, help->usages.items[i]);
  }
  put_heading(file, "Description");
  bool has_text = false, has_gap = false;
  for (size_t i = 0; i < help->description.count; i++) {
    const char *line = help->description.items[i];
    if (*line) {
      fputs(has_text && has_gap ? ".PP\n" : "", file);
      put_line(file, line);
      has_text = true;
    }
    has_gap = !*line;
  }
}

static void put_examples(FILE *file, char *const *lines, size_t count) {
  if (!count)
    return;
  put_heading(file, "Examples");
  fputs(".EX\n", file);
  for (size_t i = 0; i < count; i++) {
    fputs("\\&", file);
    for (const char *at = lines[i]; *at; at++)
      put_plain(file, *at);
    fputc('\n', file);
  }
  fputs(".EE\n", file);
}

static void put_references(FILE *file) {
  put_heading(file, "See also");
  fputs(".BR ctxsan (1),\n.BR ctxsan\\-flags (7),\n.BR ctxsan\\-options (7)\n", file);
}

void ctx_write_overview_page(FILE *file, const struct ctx_manual *manual) {
  put_title(file, "", 1, "Find wasted work in a program, with its call paths");
  put_usage(file, &manual->overview);
  put_heading(file, "Commands");
  for (size_t i = 0; i < manual->command_count; i++) {
    fprintf(file, ".TP\n.BR ctxsan\\-%s (1)\n", manual->commands[i].name);
    put_line(file, manual->commands[i].summary);
  }
  put_examples(file, manual->overview.examples.items, manual->overview.examples.count);
  put_references(file);
}

/* A line such as "dump: Write a profile" is an entry. */
static void put_section(FILE *file, const struct ctx_help_section *section) {
  put_heading(file, section->heading);
  for (size_t i = 0; i < section->lines.count; i++) {
    const char *line = section->lines.items[i];
    int length = (int)strcspn(line, " :");
    char *term = ctx_string_format("%.*s", length, line);
    put_entry(file, term, 0, NULL, line + length + strspn(line + length, " :"));
    free(term);
  }
}

void ctx_write_command_page(FILE *file, const struct ctx_help *command) {
  put_title(file, command->name, 1, command->summary);
  put_usage(file, command);
  for (size_t i = 0; i < command->section_count; i++)
    put_section(file, &command->sections[i]);
  if (command->option_count)
    put_heading(file, "Options");
  for (size_t i = 0; i < command->option_count; i++) {
    const struct ctx_help_option *option = &command->options[i];
    put_entry(file, option->name,
              (char)(!*option->value          ? 0
                     : option->name[1] == '-' ? '='
                                              : ' '),
              option->value, option->help);
  }
  put_examples(file, command->examples.items, command->examples.count);
  put_references(file);
}

/* The flags are the rows of the table that look like "| `-flag` | Its meaning. |". */
void ctx_write_flags_page(FILE *file, struct ctx_lines building) {
  put_title(file, "flags", 7, "The compiler flags of CtxSan");
  put_heading(file, "Description");
  put_line(file,
           "After `eval \"$(ctxsan env)\"`, the compilers on PATH know these flags. Give them "
           "both when compiling and when linking.");
  put_heading(file, "Flags");
  for (size_t i = 0; i < building.count; i++) {
    char *flag = building.items[i], *meaning = strstr(flag, " | ");
    if (!ctx_word_after(flag, "| `-f") || !meaning)
      continue;
    *strrchr(meaning, '|') = '\0';
    *meaning = '\0';
    fputs(".TP\n", file);
    put_line(file, flag + strlen("| "));
    put_line(file, meaning + strlen(" | "));
  }
  put_heading(file, "Analyses");
#define CTXSAN_ANALYSIS(identifier, name, ...) ", " name
  put_line(file, &(
#include "ctxsan/analyses.def"
                     ".")[strlen(", ")]);
  put_examples(file, (char *[]){"clang -fsanitize=ctx -O2 app.c && ./a.out"}, 1);
  put_references(file);
}

void ctx_write_options_page(FILE *file) {
  put_title(file, "options", 7, "CTXSAN_OPTIONS, which an instrumented program reads");
  put_heading(file, "Description");
  put_line(file,
           "Colons, commas or spaces separate options, and a list takes commas. An unknown name "
           "or a bad value stops the program before `main`. Each is shown with its default.");
  put_heading(file, "Options");
#define CTX_OPTION(kind, name, by_default, least, greatest, help)                                  \
  put_entry(file, #name, '=', by_default, help);
#include "common/options/options.def"
#define CTX_OPTION(kind, name, by_default, least, greatest, help)                                  \
  put_entry(file, #name, '=', by_default, help);
#include "ctxsan/analyses.def"
  put_examples(file, (char *[]){"CTXSAN_OPTIONS=analyses=dead-store,cache:top=5 ./a.out"}, 1);
  put_references(file);
}
