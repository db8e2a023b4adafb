/* export.c: `ctxsan export` writes profiles in a format of export/formats.h. */
#include "ctxsan/export/formats.h"
#include "ctxsan/request.h"
#include "lib/command/cli.h"
#include "lib/command/commands.h"
#include "lib/command/destination.h"
#include "lib/command/load.h"
#include "lib/command/progress.h"
#include "lib/process/process.h"

#include <string.h>

enum { BUFFER_SIZE = 64 << 10 };

static const struct format {
  const char *name, *ending;
  unsigned flags;
  void (*write)(struct ctx_export *e);
} formats[] = {
#define ROW(name, ending, flags, help) {#name, ending, flags, ctx_export_##name},
    CTX_EXPORT_FORMATS(ROW)};

#define NAME(name, ending, flags, help) #name,
static const char *const format_names[] = {CTX_EXPORT_FORMATS(NAME) NULL};

static const char *const graphs[] = {[CTX_GRAPH_TREE] = "tree", [CTX_GRAPH_CALLS] = "calls", NULL};

enum {
  TO,
  OUTPUT,
  METRIC,
  LINES,
  GRAPH,
  BEFORE,
  NO_SOURCE,
  ANALYSIS,
  EARLIER,
  THREAD,
  FOCUS,
  IGNORE,
  SUPPRESSIONS,
  TOP,
  ALL,
  REMAP
};

/* Those that mean what they do in a report. */
static const int shared_options[] = {
    [ANALYSIS] = CTX_OPTION_ANALYSIS, [EARLIER] = CTX_OPTION_EARLIER,
    [THREAD] = CTX_OPTION_THREAD,     [FOCUS] = CTX_OPTION_FOCUS,
    [IGNORE] = CTX_OPTION_IGNORE,     [SUPPRESSIONS] = CTX_OPTION_SUPPRESSIONS,
    [TOP] = CTX_OPTION_TOP,           [ALL] = CTX_OPTION_ALL,
    [REMAP] = CTX_OPTION_REMAP};

static const struct ctx_cli_option cli_options[] = {
    [TO] = {"--to", "FORMAT", "One of the formats above; by default, what the ending of OUT says"},
    [OUTPUT] = {"-o", "OUT", "The file to write; by default, standard output"},
    [METRIC] = {"--metric", "NAME", "Export this metric, not the one that ranks the rows"},
    [LINES] = {"--lines", NULL, "In folded stacks and the tree, keep a function's lines apart"},
    [GRAPH] = {"--graph", "KIND", "For dot: tree (the default) or calls"},
    [BEFORE] = {"--before", "PROFILE", "For html: also show what changed since this profile"},
    [NO_SOURCE] = {"--no-source", NULL, "For html: leave the source text out of the page"},
    [ANALYSIS] = {"--analysis", "NAME", "Export only this analysis"},
    [EARLIER] = {"--earlier", NULL, "Charge each pair to its earlier access"},
    [THREAD] = {"--thread", "N", "Export only this thread; the main thread is 0"},
    [FOCUS] = {"--focus", "PATTERN",
               "Keep only paths through such a function or file; may be repeated"},
    [IGNORE] = {"--ignore", "PATTERN",
                "Leave out paths through such a function or file; may be repeated"},
    [SUPPRESSIONS] = {"--suppressions", "FILE",
                      "Hide what the file's rules match; may be repeated"},
    [TOP] = {"--top", "N", "In a format that prunes, keep N nodes or findings"},
    [ALL] = {"--all", NULL, "Prune nothing"},
    [REMAP] = {"--remap", "OLD=NEW", "Read source that was under OLD from NEW; may be repeated"},
    {0},
};

#define HELP(name, ending, flags, help) "  " #name ": " help " (" ending ")\n"
static const char usage[] = "Usage: ctxsan export [OPTION...] PROFILE...\n\n"
                            "Writes a profile for another tool. Several profiles are summed.\n\n"
                            "Formats:\n" CTX_EXPORT_FORMATS(HELP);
static const char examples[] =
    "  ctxsan export -o app.html app.prof\n"
    "  ctxsan export --to=folded --analysis=dead-store app.prof | flamegraph.pl > app.svg\n"
    "  ctxsan export --to=callgrind -o callgrind.out app.prof && kcachegrind callgrind.out\n"
    "  ctxsan export --to=pprof -o app.pb.gz app.prof && go tool pprof -top app.pb.gz\n"
    "  ctxsan export --to=dot --graph=calls --analysis=calls app.prof | dot -Tsvg > calls.svg\n"
    "  ctxsan export -o findings.sarif app.prof\n";

struct request {
  struct ctx_export export;
  struct ctx_request shared;
  const struct format *format;
  const char *output;
};

static void apply_option(struct request *request, int option, const struct ctx_cli *cli) {
  switch (option) {
  case TO:
    request->format = &formats[ctx_cli_choice(cli, format_names)];
    break;
  case OUTPUT:
    request->output = cli->value;
    break;
  case METRIC:
    request->export.metric = cli->value;
    break;
  case LINES:
    request->export.lines = true;
    break;
  case GRAPH:
    request->export.graph = ctx_cli_choice(cli, graphs);
    break;
  case BEFORE:
    request->export.before_path = cli->value;
    break;
  case NO_SOURCE:
    request->export.no_source = true;
    break;
  default:
    ctx_request_apply(&request->shared, cli,
                      option == CTX_CLI_OPERAND ? option : shared_options[option]);
  }
}

static const struct format *implied_format(const char *output) {
  const char *ending = output ? strrchr(output, '.') : NULL;
  for (size_t i = 0; ending && format_names[i]; i++)
    if (!strcmp(ending, formats[i].ending))
      return &formats[i];
#define WORD(name, ending, flags, help) " " #name
  ctx_fail("export needs --to=FORMAT, which is one of:" CTX_EXPORT_FORMATS(WORD));
}

static void check_input(const struct request *request, const char *path) {
  if (path && request->output && ctx_same_file(request->output, path))
    ctx_fail("%s: It is an input, so -o cannot name it", request->output);
}

static void parse_request(struct request *request, char **argv) {
  struct ctx_cli cli = {.argv = argv, .options = cli_options, .usage = usage, .examples = examples};
  for (int option; (option = ctx_cli_next(&cli)) != CTX_CLI_END;)
    apply_option(request, option, &cli);
  if (!request->shared.operand_count)
    ctx_fail("export needs a profile, as in 'ctxsan export --to=folded app.prof'");
  if (request->shared.options.totals_only)
    ctx_fail("--top=0 would export nothing; --all prunes nothing");
  if (!request->format)
    request->format = implied_format(request->output);
  if (request->export.before_path && request->format->write != ctx_export_html)
    ctx_fail("--before goes with --to=html; 'ctxsan diff' compares profiles as text or JSON");
  if (request->export.no_source && request->format->write != ctx_export_html)
    ctx_fail("--no-source goes with --to=html");
  if (request->export.graph != CTX_GRAPH_TREE && request->format->write != ctx_export_dot)
    ctx_fail("--graph goes with --to=dot");
  for (size_t i = 0; i < request->shared.operand_count; i++)
    check_input(request, request->shared.operands[i]);
  check_input(request, request->export.before_path);
}

static void keep_those_with_metric(struct ctx_export *e) {
  struct ctx_view *view = &e->view;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < view->selection_count; i++)
    if (!e->metric || ctx_find_metric(&view->selections[i], e->metric) != CTX_NO_METRIC)
      view->selections[kept++] = view->selections[i];
  view->selection_count = kept;
  if (!kept)
    ctx_fail("%s: It has no analyses", e->paths[0]);
}

static void export(struct ctx_arena *arena, struct request *request) {
  const struct format *format = request->format;
  struct ctx_out out =
      ctx_out_to(ctx_destination_open(request->output, format->flags & CTX_EXPORT_BINARY),
                 CTX_NEW(arena, char, BUFFER_SIZE), BUFFER_SIZE);
  const struct ctx_profile *profile =
      ctx_load_profiles(arena, request->shared.operands, request->shared.operand_count);
  ctx_request_fit(&request->shared, &profile, 1);

  struct ctx_export *e = &request->export;
  ctx_request_check_metric(&request->shared, profile, e->metric);
  e->before = e->before_path ? ctx_load_counterpart(arena, e->before_path, profile) : NULL;
  e->paths = request->shared.operands;
  e->path_count = request->shared.operand_count;
  ctx_progress("exporting", 0, 0);
  ctx_view_init(&e->view, arena, profile, &request->shared.options, &out);
  for (uint32_t i = 0; i < e->view.selection_count; i++)
    e->view.selections[i].sites = NULL; /* A format keeps every frame, or does its own folding. */
  keep_those_with_metric(e);
  format->write(e);
  ctx_destination_close(ctx_out_flush(&out));
  if (format->flags & CTX_EXPORT_ONE_ANALYSIS && e->view.selection_count > 1)
    ctx_note("%s holds one analysis, so this is %s; --analysis chooses another", format->name,
             e->view.selections->name);
}

int ctx_command_export(struct ctx_arena *arena, char **argv) {
  struct request request = {0};
  ctx_request_init(&request.shared, arena);
  request.shared.options.with_time = true;
  parse_request(&request, argv);
  export(arena, &request);
  return CTX_EXIT_DONE;
}
