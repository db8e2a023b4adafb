#include "ctxsan/request.h"

#include <string.h>
#include <unistd.h>

void ctx_request_init(struct ctx_request *request, struct ctx_arena *arena) {
  *request =
      (struct ctx_request){.arena = arena, .options.color = ctx_report_wants_color(STDOUT_FILENO)};
}

/* A filter's pattern is that of a suppression. */
static const struct ctx_suppressions *add_filter(struct ctx_arena *arena, const struct ctx_cli *cli,
                                                 struct ctx_suppressions *rules) {
  struct ctx_text text = {.next = ctx_arena_format(arena, "*:%s", cli->value)};
  const char *error = ctx_suppressions_parse(arena, &text, NULL, rules);
  if (error)
    ctx_fail("%s=%s:%s", cli->option, cli->value, strchr(error, ':') + 1);
  return rules;
}

static void add_remap(struct ctx_arena *arena, struct ctx_remaps *remaps, const char *rule) {
  const char *equals = strchr(rule, '=');
  if (!equals || equals == rule || !equals[1])
    ctx_fail("--remap takes OLD=NEW, as in --remap=/build/app=., not '%s'", rule);
  *CTX_PUSH(arena, remaps->rules, remaps->count) = rule;
}

static bool wants_color(const struct ctx_cli *cli) {
  enum { AUTO, ALWAYS, NEVER };
  static const char *const whens[] = {
      [AUTO] = "auto", [ALWAYS] = "always", [NEVER] = "never", NULL};
  unsigned when = ctx_cli_choice(cli, whens);
  return when == AUTO ? ctx_report_wants_color(STDOUT_FILENO) : when == ALWAYS;
}

void ctx_request_apply(struct ctx_request *request, const struct ctx_cli *cli, int option) {
  static const char *const formats[] = {
      [CTX_FORMAT_TEXT] = "text", [CTX_FORMAT_JSON] = "json", NULL};
  struct ctx_arena *arena = request->arena;
  struct ctx_report_options *options = &request->options;
  switch (option) {
  case CTX_CLI_OPERAND:
    *CTX_PUSH(arena, request->operands, request->operand_count) = cli->value;
    break;
  case CTX_OPTION_ANALYSIS:
    options->analysis = cli->value;
    break;
  case CTX_OPTION_METRICS:
    options->metrics = cli->value;
    break;
  case CTX_OPTION_INCLUSIVE:
    options->inclusive = true;
    break;
  case CTX_OPTION_EARLIER:
    options->earlier = true;
    break;
  case CTX_OPTION_THREAD:
    options->one_thread = true;
    options->thread = ctx_cli_number(cli);
    break;
  case CTX_OPTION_FOCUS:
    options->focus = add_filter(arena, cli, &request->focus);
    break;
  case CTX_OPTION_IGNORE:
    options->ignore = add_filter(arena, cli, &request->ignore);
    break;
  case CTX_OPTION_SUPPRESSIONS:
    *CTX_PUSH(arena, request->suppression_files, request->suppression_file_count) = cli->value;
    break;
  case CTX_OPTION_NO_FOLD:
    options->unfolded = true;
    break;
  case CTX_OPTION_TOP:
    options->top = ctx_cli_number(cli);
    options->totals_only = !options->top;
    break;
  case CTX_OPTION_ALL:
    options->all = true;
    break;
  case CTX_OPTION_REMAP:
    add_remap(arena, &options->remaps, cli->value);
    break;
  case CTX_OPTION_COLOR:
    options->color = wants_color(cli);
    break;
  case CTX_OPTION_FORMAT:
    options->format = ctx_cli_choice(cli, formats);
    break;
  case CTX_OPTION_BY:
    options->by = ctx_cli_choice(cli, ctx_report_by_names);
    break;
  case CTX_OPTION_SORT:
    options->sort = cli->value;
    break;
  }
}
