/* commands.h: the subcommands. Each is a row here and a file that defines ctx_command_NAME.
 * Its argv[0] is its own name, and it returns an exit status. One that takes arguments answers
 * --help itself. Running out of the arena ends the program with a message. */
#ifndef CTX_LIB_COMMAND_COMMANDS_H
#define CTX_LIB_COMMAND_COMMANDS_H

#include "common/support/arena.h"

#define CTX_COMMANDS(COMMAND)                                                                      \
  COMMAND(report, "PROFILE...", "Show the findings or the rows of profiles, as text or JSON")      \
  COMMAND(run, "PROGRAM ...", "Run a test suite or a script, for one profile and one report")      \
  COMMAND(annotate, "PROFILE ...", "Show source, and machine code, with its metrics")              \
  COMMAND(diff, "BEFORE AFTER", "Show what was fixed, is new or grew, and gate CI on it")          \
  COMMAND(merge, "PROFILE...", "Sum processes, ranks or runs into one profile")                    \
  COMMAND(export, "PROFILE...", "Write profiles as a web page, or for another tool")               \
  COMMAND(control, "PID ACTION", "Dump, start, stop, reset or trace a running process")            \
  COMMAND(dice, "ACTION ...", "Replay a trace, and test why the program is slow")                  \
  COMMAND(cargo, "ARG...", "Run Cargo with the crate instrumented")                                \
  COMMAND(env, "", "Print the shell commands that make clang know -fsanitize=ctx")                 \
  COMMAND(doctor, "", "Check the installation, and say what to fix")

#define CTX_DECLARE_COMMAND(name, arguments, help)                                                 \
  int ctx_command_##name(struct ctx_arena *arena, char **argv);
CTX_COMMANDS(CTX_DECLARE_COMMAND)
#undef CTX_DECLARE_COMMAND

enum ctx_exit_status { CTX_EXIT_DONE, CTX_EXIT_GATE_FAILED, CTX_EXIT_BAD_INPUT };

#endif
