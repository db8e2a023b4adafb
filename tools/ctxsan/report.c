/* report.c: `ctxsan report` shows profiles with the renderer that the runtime uses at exit. */
#include "report/report.h"
#include "ctxsan/cli.h"
#include "ctxsan/commands.h"
#include "ctxsan/load.h"

#include <unistd.h>

enum { BUFFER_SIZE = 64 << 10 };

enum { FORMAT, ANALYSIS, BY, INCLUSIVE, EARLIER, THREAD, TOP, ALL, SUPPRESSIONS, COLOR };
static const struct ctx_cli_option cli_options[] = {
    [FORMAT] = {"--format", "FORMAT", "text (the default) or json"},
    [ANALYSIS] = {"--analysis", "NAME", "Show only this analysis"},
    [BY] = {"--by", "GROUP", "Show a table by context, line, function, object or field"},
    [INCLUSIVE] = {"--inclusive", NULL, "In a table, add what callees did"},
    [EARLIER] = {"--earlier", NULL, "In a table, charge each pair to its earlier access"},
    [THREAD] = {"--thread", "N", "Show only this thread; the main thread is 0"},
    [TOP] = {"--top", "N", "Show N findings or rows for each analysis"},
    [ALL] = {"--all", NULL, "Show every finding or row, and every frame"},
    [SUPPRESSIONS] = {"--suppressions", "FILE",
                      "Hide what the file's rules match; may be repeated"},
    [COLOR] = {"--color", "WHEN", "auto (the default), always or never"},
    {0},
};

static const char usage[] = "Usage: ctxsan report [OPTION...] PROFILE...\n\n"
                            "Shows the findings in a profile. Several profiles are summed.\n";
static const char examples[] =
    "  ctxsan report ctxsan.app.*.prof\n"
    "  ctxsan report --analysis=dead-store --top=10 app.prof\n"
    "  ctxsan report --by=function --inclusive app.prof\n"
    "  ctxsan report --format=json --all app.prof | jq '.analyses[].totals'\n";

enum when { AUTO, ALWAYS, NEVER };

struct request {
  struct ctx_report_options options;
  enum when color;
  const char **profiles, **suppression_files;
  size_t profile_count, suppression_file_count;
};

static void apply_option(struct ctx_arena *arena, struct request *request, int option,
                         const struct ctx_cli *cli) {
  static const char *const formats[] = {
      [CTX_FORMAT_TEXT] = "text", [CTX_FORMAT_JSON] = "json", NULL};
  static const char *const whens[] = {
      [AUTO] = "auto", [ALWAYS] = "always", [NEVER] = "never", NULL};
  struct ctx_report_options *options = &request->options;
  switch (option) {
  case CTX_CLI_OPERAND:
    *CTX_PUSH(arena, request->profiles, request->profile_count) = cli->value;
    break;
  case FORMAT:
    options->format = ctx_cli_choice(cli, formats);
    break;
  case ANALYSIS:
    options->analysis = cli->value;
    break;
  case BY:
    options->by = ctx_cli_choice(cli, ctx_report_by_names);
    break;
  case INCLUSIVE:
    options->inclusive = true;
    break;
  case EARLIER:
    options->earlier = true;
    break;
  case THREAD:
    options->one_thread = true;
    options->thread = ctx_cli_number(cli);
    break;
  case TOP:
    options->top = ctx_cli_number(cli);
    options->totals_only = !options->top;
    break;
  case ALL:
    options->all = true;
    break;
  case SUPPRESSIONS:
    *CTX_PUSH(arena, request->suppression_files, request->suppression_file_count) = cli->value;
    break;
  case COLOR:
    request->color = ctx_cli_choice(cli, whens);
    break;
  }
}

static struct request parse_request(struct ctx_arena *arena, char **argv) {
  struct request request = {0};
  struct ctx_cli cli = {
      .next = argv + 1, .options = cli_options, .usage = usage, .examples = examples};
  for (int option; (option = ctx_cli_next(&cli)) != CTX_CLI_END;)
    apply_option(arena, &request, option, &cli);
  if (!request.profile_count)
    ctx_fail("report needs a profile, as in 'ctxsan report ctxsan.*.prof'");
  struct ctx_report_options *options = &request.options;
  if ((options->inclusive || options->earlier) &&
      (options->by == CTX_BY_OBJECT || options->by == CTX_BY_FIELD))
    ctx_fail("%s goes with --by=context, line or function",
             cli_options[options->inclusive ? INCLUSIVE : EARLIER].name);
  options->color =
      request.color == AUTO ? ctx_report_wants_color(STDOUT_FILENO) : request.color == ALWAYS;
  return request;
}

static void report(struct ctx_arena *arena, struct request *request) {
  const struct ctx_profile *profile =
      ctx_load_profiles(arena, request->profiles, request->profile_count);
  ctx_fit_options(arena, profile, request->profiles[0], request->suppression_files,
                  request->suppression_file_count, &request->options);
  struct ctx_out out = ctx_out_to(STDOUT_FILENO, CTX_NEW(arena, char, BUFFER_SIZE), BUFFER_SIZE);
  ctx_report(arena, profile, &request->options, &out);
  ctx_check_output(ctx_out_flush(&out));
}

int ctx_command_report(int argc, char **argv) {
  (void)argc;
  struct ctx_arena arena = {0};
  if (_setjmp(arena.exhausted))
    ctx_fail("not enough memory for this report");
  struct request request = parse_request(&arena, argv);
  report(&arena, &request);
  ctx_arena_free(&arena);
  return CTX_EXIT_DONE;
}
