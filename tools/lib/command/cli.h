/* cli.h: a subcommand's arguments, output and messages. Any mistake ends the program in one line.
 */
#ifndef CTX_LIB_COMMAND_CLI_H
#define CTX_LIB_COMMAND_CLI_H

#include "common/support/out.h"

#include <stdbool.h>

/* Prints "ctxsan: " and the message, kept to one printable line, and exits with bad input. */
CTX_PRINTF(1, 2) _Noreturn void ctx_fail(const char *format, ...);

/* The same line, for something that is no failure. */
CTX_PRINTF(1, 2) void ctx_note(const char *format, ...);

struct ctx_out ctx_standard_output(struct ctx_arena *arena);

/* Both fail if standard output could not be written. The second is for stdio. */
void ctx_check_output(int error);
void ctx_flush_stdout(void);

struct ctx_cli_option {
  const char *name;  /* With its dashes. Null ends a list. */
  const char *value; /* What --help calls its value; null if it takes none. */
  const char *help;
};

struct ctx_cli {
  char **argv; /* From the subcommand's name on. */
  const struct ctx_cli_option *options;
  const char *usage, *examples; /* What --help prints before and after the options. */
  int argc;                     /* 0 at first. */
  bool only_operands;
  const char *option, *value; /* Of the argument last read. An operand has only a value. */
};

enum { CTX_CLI_END = -1, CTX_CLI_OPERAND = -2 };

/* Returns the index of the next option, or one of the above. It answers --help, and exits. */
int ctx_cli_next(struct ctx_cli *cli);

/* The last option's value, as a number or as an index into a list that ends with null. The
 * value "help" prints that list, from which shell completion learns it, and exits. */
uint32_t ctx_cli_number(const struct ctx_cli *cli);
unsigned ctx_cli_choice(const struct ctx_cli *cli, const char *const *choices);

#endif
