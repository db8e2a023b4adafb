/* completion.c: the scripts for bash and zsh. */
#include "common/support/starts.h"
#include "manual/help.h"

#include <string.h>

#define CTXSAN_ANALYSIS(identifier, name, needs, can_use, kind, ...) NAME_OF_##kind(name)
#define NAME_OF_DEFAULT(name) " " name
#define NAME_OF_COUNTED(name) " " name
#define NAME_OF_CLIENT(name) " " name
#define NAME_OF_CAUSE(name) " " name
#define NAME_OF_ADD_ON(name)
static const char analyses[] =
#include "ctxsan/analyses.def"
    ;

/* Both give words with spaces between, or one of these. */
#define FILES "<files>"
#define PROCESSES "<processes>"

static const char *values_of(const struct ctx_help_option *option) {
  static const char *const paths[] = {"FILE", "OUT", "DIR", "PATH", "PROFILE", "PROGRAM", "BINARY"};
  for (size_t i = 0; i < sizeof paths / sizeof *paths; i++)
    if (!strcmp(option->value, paths[i]))
      return FILES;
  return strcmp(option->name, "--analysis") ? option->choices : analyses + 1;
}

/* Of the operand that `*operands` begins with. It moves on to the next. */
static const char *next_operand(const struct ctx_help *command, const char **operands) {
  const char *operand = *operands;
  *operands += strcspn(operand, " ");
  *operands += strspn(*operands, " ");
  return ctx_starts_with(operand, "PID")      ? PROCESSES
         : ctx_starts_with(operand, "ACTION") ? command->actions
                                              : FILES;
}

static const char bash_driver[] =
    "_ctxsan() {\n"
    "  local line=${COMP_LINE:0:COMP_POINT} words word option='' values='' position=0 current=''\n"
    "  # Bash parts words at an equals sign, so part them again. A backslash still quotes.\n"
    "  # shellcheck disable=SC2162\n"
    "  read -a words <<<\"${line}x\"\n"
    "  current=${words[-1]%x}\n"
    "  local command=${words[1]}\n"
    "  for word in \"${words[@]:2:(${#words[@]} > 2 ? ${#words[@]} - 3 : 0)}\"; do\n"
    "    if [[ -n $option ]]; then option=''\n"
    "    elif [[ $word != -* ]]; then ((++position))\n"
    "    elif _ctxsan_values \"$command $word\"; then option=$word\n"
    "    fi\n"
    "  done\n"
    "  values=''\n"
    "  if ((${#words[@]} == 2)) || [[ $command == help ]]; then _ctxsan_values ''\n"
    "  elif [[ -n $option ]]; then _ctxsan_values \"$command $option\"\n"
    "  elif [[ $current == -*=* ]]; then\n"
    "    _ctxsan_values \"$command ${current%%=*}\"\n"
    "    current=${current#*=}\n"
    "  elif [[ $current == -* ]]; then _ctxsan_values \"$command options\"\n"
    "  else _ctxsan_values \"$command $position\" || _ctxsan_values \"$command more\"\n"
    "  fi\n"
    "  case $values in\n"
    "    '" FILES "')\n"
    "      compopt -o filenames 2>/dev/null\n"
    "      mapfile -t COMPREPLY < <(compgen -f -- \"$current\")\n"
    "      return ;;\n"
    "    '" PROCESSES "') values=$(cd /proc && echo [0-9]*) ;;\n"
    "  esac\n"
    "  mapfile -t COMPREPLY < <(compgen -W \"$values\" -- \"$current\")\n"
    "  [[ ${COMPREPLY[*]} != *= ]] || compopt -o nospace 2>/dev/null\n"
    "  return 0\n"
    "}\n"
    "complete -F _ctxsan ctxsan\n";

static void put_bash_command(FILE *file, const struct ctx_help *command) {
  const struct ctx_help_option *options = command->options;
  fprintf(file, "    '%s options') values='", command->name);
  for (size_t i = 0; i < command->option_count; i++)
    fprintf(file, "%s%s ", options[i].name,
            *options[i].value && options[i].name[1] == '-' ? "=" : "");
  fputs("--help' ;;\n", file);
  for (size_t i = 0; i < command->option_count; i++)
    if (*options[i].value)
      fprintf(file, "    '%s %s') values='%s' ;;\n", command->name, options[i].name,
              values_of(&options[i]));
  const char *operands = command->operands;
  for (int position = 0; *operands; position++)
    fprintf(file, "    '%s %d') values='%s' ;;\n", command->name, position,
            next_operand(command, &operands));
  if (strstr(command->operands, "..."))
    fprintf(file, "    '%s more') values='" FILES "' ;;\n", command->name);
}

void ctx_write_bash_completion(FILE *file, const struct ctx_manual *manual) {
  fputs("# shellcheck shell=bash\n"
        "# Completion for ctxsan, made from its --help.\n\n"
        "# Sets `values` to what may follow a command's option, or stand at a place in its "
        "operands.\n"
        "_ctxsan_values() {\n  case $1 in\n    '') values='",
        file);
  for (size_t i = 0; i < manual->command_count; i++)
    fprintf(file, "%s ", manual->commands[i].name);
  fputs("--help --version' ;;\n", file);
  for (size_t i = 0; i < manual->command_count; i++)
    put_bash_command(file, &manual->commands[i]);
  fprintf(file, "    *) return 1 ;;\n  esac\n}\n\n%s", bash_driver);
}

/* Inside single quotes, and inside a specification for _arguments. */
static void put_zsh_text(FILE *file, const char *text) {
  for (; *text; text++)
    if (*text == '\'')
      fputs("'\\''", file);
    else
      fprintf(file, strchr("[]:\\", *text) ? "\\%c" : "%c", *text);
}

static void put_zsh_action(FILE *file, const char *values) {
  if (!strcmp(values, FILES))
    fputs(":_files", file);
  else if (!strcmp(values, PROCESSES))
    fputs(":_pids", file);
  else
    fprintf(file, *values ? ":(%s)" : ": %s", values);
}

static void put_zsh_command(FILE *file, const struct ctx_help *command) {
  fprintf(file, "  %s) _arguments -S '--help[Describe this command]'", command->name);
  for (size_t i = 0; i < command->option_count; i++) {
    const struct ctx_help_option *option = &command->options[i];
    fprintf(file, " \\\n    '%s%s%s[", strstr(option->help, "repeated") ? "*" : "", option->name,
            *option->value && option->name[1] == '-' ? "=" : "");
    put_zsh_text(file, option->help);
    fputc(']', file);
    if (*option->value) {
      fputc(':', file);
      put_zsh_text(file, option->value);
      put_zsh_action(file, values_of(option));
    }
    fputc('\'', file);
  }
  for (const char *operands = command->operands; *operands;) {
    const char *name = *operands == '.' ? "FILE..." : operands + (*operands == '[');
    int length = (int)strcspn(name, " .]");
    fprintf(file, " \\\n    '%s:%.*s", name[length] == '.' ? "*" : "", length, name);
    put_zsh_action(file, next_operand(command, &operands));
    fputc('\'', file);
  }
  fputs(" ;;\n", file);
}

void ctx_write_zsh_completion(FILE *file, const struct ctx_manual *manual) {
  fputs("#compdef ctxsan\n# Completion for ctxsan, made from its --help.\n\nlocal -a commands=(\n",
        file);
  for (size_t i = 0; i < manual->command_count; i++) {
    fprintf(file, "  '%s:", manual->commands[i].name);
    put_zsh_text(file, manual->commands[i].summary);
    fputs("'\n", file);
  }
  fputs(")\nif ((CURRENT == 2)) || [[ $words[2] == help ]]; then\n"
        "  _describe command commands\n  return\nfi\n"
        "shift words\n((CURRENT--))\ncase $words[1] in\n",
        file);
  for (size_t i = 0; i < manual->command_count; i++)
    put_zsh_command(file, &manual->commands[i]);
  fputs("esac\n", file);
}
