/* help.h: the commands, as their own --help describes them. */
#ifndef CTX_MANUAL_HELP_H
#define CTX_MANUAL_HELP_H

#include "common/support/arena.h"

#include <stdbool.h>
#include <stdio.h>

struct ctx_lines {
  char **items;
  size_t count;
};

struct ctx_help_option {
  const char *name, *help;
  const char *value;   /* "" if it takes none. */
  const char *choices; /* With spaces between; "" if they are not known. */
};

/* A heading such as "Formats", and the indented lines under it. */
struct ctx_help_section {
  const char *heading;
  struct ctx_lines lines;
};

struct ctx_help {
  const char *name, *summary;
  const char *operands; /* Such as "PID ACTION". */
  const char *actions;  /* What ACTION may be, with spaces between. */
  struct ctx_lines usages, description, examples;
  struct ctx_help_section *sections;
  struct ctx_help_option *options;
  size_t section_count, option_count;
};

struct ctx_manual {
  struct ctx_arena *arena;
  struct ctx_help overview; /* From `ctxsan --help`. */
  struct ctx_help *commands;
  size_t command_count;
};

/* Runs the program. It fails if that does not run. */
struct ctx_manual ctx_manual_read(struct ctx_arena *arena, char *program);

struct ctx_lines ctx_split_lines(struct ctx_arena *arena, char *text);

/* Each of these writes one file. `building` is the text of docs/building.md. */
void ctx_write_overview_page(FILE *file, const struct ctx_manual *manual);
void ctx_write_command_page(FILE *file, const struct ctx_help *command);
void ctx_write_flags_page(FILE *file, struct ctx_lines building);
void ctx_write_options_page(FILE *file);
void ctx_write_bash_completion(FILE *file, const struct ctx_manual *manual);
void ctx_write_zsh_completion(FILE *file, const struct ctx_manual *manual);

#endif
