/* report.c: `ctxsan report` shows profiles with the renderer that the runtime uses at exit. */
#include "ctxsan/request.h"
#include "lib/command/commands.h"
#include "lib/command/load.h"
#include "lib/profile/json_parts.h"
#include "lib/profile/text_report.h"

enum { TREE = CTX_TABLE_OPTIONS_END, DEPTH };
static const struct ctx_cli_option cli_options[] = {
    CTX_VIEW_OPTIONS("findings or rows"),
    CTX_TABLE_OPTIONS,
    [TREE] = {"--tree", "WAY", "Show a call tree, top-down or bottom-up"},
    [DEPTH] = {"--depth", "N", "Show N levels of the tree"},
    {0},
};

static const char usage[] = "Usage: ctxsan report [OPTION...] PROFILE...\n\n"
                            "Shows the findings in a profile. Several profiles are summed.\n";
static const char examples[] =
    "  ctxsan report ctxsan.app.*.prof\n"
    "  ctxsan report --analysis=dead-store --top=10 app.prof\n"
    "  ctxsan report --by=function --inclusive --focus='parse*' app.prof\n"
    "  ctxsan report --tree=bottom-up --analysis=cache --sort=l2_misses app.prof\n"
    "  ctxsan report --format=json --all app.prof | jq '.analyses[].totals'\n";

static void parse_request(struct ctx_request *request, char **argv) {
  static const char *const ways[] = {"top-down", "bottom-up", NULL};
  struct ctx_report_options *options = &request->options;
  struct ctx_cli cli = {.argv = argv, .options = cli_options, .usage = usage, .examples = examples};
  for (int option; (option = ctx_cli_next(&cli)) != CTX_CLI_END;) {
    if (option == TREE)
      options->tree = CTX_TREE_TOP_DOWN + ctx_cli_choice(&cli, ways);
    else if (option == DEPTH)
      options->depth = ctx_cli_number(&cli);
    else
      ctx_request_apply(request, &cli, option);
  }
  if (!request->operand_count)
    ctx_fail("report needs a profile, as in 'ctxsan report ctxsan.*.prof'");
  if (options->depth && !options->tree)
    ctx_fail("--depth goes with --tree");
  if (options->inclusive && options->tree == CTX_TREE_BOTTOM_UP)
    ctx_fail("--inclusive does not go with --tree=bottom-up, which divides self costs by caller");
}

int ctx_command_report(struct ctx_arena *arena, char **argv) {
  struct ctx_request request;
  ctx_request_init(&request, arena);
  parse_request(&request, argv);
  const struct ctx_profile *profile =
      ctx_load_profiles(arena, request.operands, request.operand_count);
  ctx_request_fit(&request, &profile, 1);
  struct ctx_out out = ctx_standard_output(arena);
  struct ctx_view view;
  ctx_view_init(&view, arena, profile, &request.options, &out);
  if (request.options.format == CTX_FORMAT_JSON)
    ctx_render_json(&view);
  else
    ctx_render_text(&view);
  ctx_check_output(ctx_out_flush(&out));
  return CTX_EXIT_DONE;
}
