/* diff.c: `ctxsan diff` compares two profiles, and can fail if a total has grown. */
#include "ctxsan/diff/render.h"
#include "ctxsan/request.h"
#include "lib/command/commands.h"
#include "lib/command/load.h"
#include "lib/command/progress.h"

enum { FAIL_ABOVE = CTX_TABLE_OPTIONS_END, INPUTS };
static const struct ctx_cli_option cli_options[] = {
    CTX_VIEW_OPTIONS("findings or rows"),
    CTX_TABLE_OPTIONS,
    [FAIL_ABOVE] = {"--fail-above", "GATE",
                    "Exit with 1 above ANALYSIS.METRIC=GROWTH or a new finding's gain=SHARE"},
    [INPUTS] = {"--inputs", NULL, "The two are one program on two inputs"},
    {0},
};

static const char usage[] =
    "Usage: ctxsan diff [OPTION...] BEFORE AFTER\n\n"
    "Shows what was fixed, what is new and what grew. Each metric is AFTER minus BEFORE.\n";
static const char examples[] =
    "  ctxsan diff old.prof new.prof\n"
    "  ctxsan diff --by=function --analysis=dead-store old.prof new.prof\n"
    "  ctxsan diff --fail-above=dead-store.wasted=5% --fail-above=cache.l1_misses=2M old.prof "
    "new.prof\n"
    "  ctxsan diff --inputs small.prof large.prof\n";

static int compare(struct ctx_request *request, struct ctx_diff_report *report, bool two_inputs) {
  struct ctx_arena *arena = request->arena;
  const struct ctx_profile *profiles[CTX_SIDES];
  report->paths = request->operands;
  profiles[CTX_BEFORE] = ctx_load_profiles(arena, &report->paths[CTX_BEFORE], 1);
  profiles[CTX_AFTER] = ctx_load_counterpart(arena, report->paths[CTX_AFTER], profiles[CTX_BEFORE]);
  ctx_request_fit(request, profiles, CTX_SIDES);

  struct ctx_out out = ctx_standard_output(arena);
  ctx_progress("aligning profiles", 0, 0);
  ctx_diff_init(&report->diff, arena, profiles, &request->options, &out);
  ctx_progress_end();
  report->diff.two_inputs |= two_inputs;
  if (!report->diff.analysis_count)
    ctx_fail("%s: It has no analysis%s with the same metrics as in %s", report->paths[CTX_AFTER],
             request->options.analysis ? " of that name" : "", report->paths[CTX_BEFORE]);
  for (uint32_t i = 0; i < report->gate_count; i++)
    ctx_gate_check(&report->gates[i], &report->diff, report->paths);
  ctx_diff_take_notes(report);
  if (request->options.format == CTX_FORMAT_JSON)
    ctx_render_diff_json(report);
  else
    ctx_render_diff_text(report);
  ctx_check_output(ctx_out_flush(&out));

  int status = CTX_EXIT_DONE;
  for (uint32_t i = 0; i < report->gate_count; i++) {
    if (!report->gates[i].has_failed)
      continue;
    ctx_note("%s: %s", report->paths[CTX_AFTER], report->gates[i].verdict);
    status = CTX_EXIT_GATE_FAILED;
  }
  return status;
}

int ctx_command_diff(struct ctx_arena *arena, char **argv) {
  struct ctx_request request;
  struct ctx_diff_report report = {0};
  bool two_inputs = false;
  ctx_request_init(&request, arena);
  struct ctx_cli cli = {.argv = argv, .options = cli_options, .usage = usage, .examples = examples};
  for (int option; (option = ctx_cli_next(&cli)) != CTX_CLI_END;) {
    if (option == FAIL_ABOVE)
      *CTX_PUSH(arena, report.gates, report.gate_count) = ctx_gate_parse(arena, cli.value);
    else if (option == INPUTS)
      two_inputs = true;
    else
      ctx_request_apply(&request, &cli, option);
  }
  if (request.operand_count != CTX_SIDES)
    ctx_fail("diff needs two profiles, as in 'ctxsan diff old.prof new.prof', and has %zu%s",
             request.operand_count,
             request.operand_count > CTX_SIDES ? "; 'ctxsan merge' sums several" : "");
  return compare(&request, &report, two_inputs);
}
