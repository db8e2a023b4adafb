#include "ctxsan/request.h"

#include "ctxsan/load.h"
#include "report/text_columns.h"
#include "support/nearest.h"

#include <string.h>
#include <unistd.h>

enum { BUFFER_SIZE = 64 << 10 };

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
    ctx_add_remap(arena, &options->remaps, cli->value);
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

void ctx_add_remap(struct ctx_arena *arena, struct ctx_remaps *remaps, const char *rule) {
  const char *equals = strchr(rule, '=');
  if (!equals || equals == rule || !equals[1])
    ctx_fail("--remap takes OLD=NEW, as in --remap=/build/app=., not '%s'", rule);
  *CTX_PUSH(arena, remaps->rules, remaps->count) = rule;
}

/* A pattern for --metrics, or else a name. */
static void check_metric(const struct ctx_request *request, const struct ctx_profile *p,
                         const char *wanted, bool is_pattern) {
  const char **names = NULL, *only = request->options.analysis;
  size_t count = 0;
  for (const struct ctx_profile_analysis *a = p->analyses; a < p->analyses + p->analysis_count; a++)
    for (uint32_t i = 0; i < a->metric_count && ctx_shows_analysis(&request->options, p, a); i++) {
      const char *name = p->strings[a->metrics[i].name];
      if (is_pattern ? ctx_names_metric(request->arena, wanted, p->strings[a->name], name)
                     : !strcmp(wanted, name))
        return;
      *CTX_PUSH(request->arena, names, count) = name;
    }
  if (count)
    ctx_fail("%s: It has no metric '%s'%s%s; the nearest is '%s'", request->operands[0], wanted,
             only ? " in " : "", only ? only : "",
             ctx_nearest(wanted, strlen(wanted), names, count));
}

static void check_metrics(const struct ctx_request *request, const struct ctx_profile *profile) {
  if (request->options.sort)
    check_metric(request, profile, request->options.sort, false);
  const char *list = request->options.metrics ? request->options.metrics : "";
  for (size_t length; *list; list += length + (list[length] != '\0')) {
    length = strcspn(list, ",");
    check_metric(request, profile, ctx_arena_string(request->arena, list, length), true);
  }
}

static bool has_match(struct ctx_arena *arena, const struct ctx_profile *profile,
                      struct ctx_suppression *rule) {
  const bool *matched =
      ctx_suppressed_contexts(arena, &(struct ctx_suppressions){rule, 1}, profile, "");
  return matched && memchr(matched, true, profile->context_count);
}

/* An empty report would pass for a clean one. */
static void check_focus(const struct ctx_request *request,
                        const struct ctx_profile *const *profiles, size_t count) {
  for (uint32_t i = 0; i < request->focus.count; i++) {
    struct ctx_suppression *rule = &request->focus.rules[i];
    size_t at = 0;
    while (at < count && !has_match(request->arena, profiles[at], rule))
      at++;
    if (at == count)
      ctx_fail("%s: No function or file in it matches --focus=%s; a pattern matches a whole name, "
               "and * stands for any text",
               request->operands[0], rule->pattern);
  }
}

static void check_thread(const struct ctx_request *request,
                         const struct ctx_profile *const *profiles, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (ctx_has_thread(profiles[i], request->options.thread))
      return;
  ctx_fail("%s: It has no thread %u; it has %u, numbered from 0", request->operands[0],
           request->options.thread, profiles[0]->threads);
}

void ctx_request_fit(struct ctx_request *request, const struct ctx_profile *const *profiles,
                     size_t count) {
  struct ctx_report_options *options = &request->options;
  if (options->by >= CTX_BY_OBJECT) {
    if (options->tree)
      ctx_fail("--tree goes with --by=context, line, function, file or module");
    /* An object has no callees, and both accesses of a pair have the same one. */
    options->inclusive = options->earlier = false;
  }
  if (options->one_thread)
    check_thread(request, profiles, count);
  for (size_t i = 0; i < count; i++)
    ctx_fit_options(request->arena, profiles[i], request->operands[i], request->suppression_files,
                    request->suppression_file_count, options);
  check_metrics(request, profiles[0]);
  check_focus(request, profiles, count);
}

struct ctx_out ctx_standard_output(struct ctx_arena *arena) {
  return ctx_out_to(STDOUT_FILENO, CTX_NEW(arena, char, BUFFER_SIZE), BUFFER_SIZE);
}
