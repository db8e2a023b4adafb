/* export.c: `ctxsan export` writes profiles in a format of export/formats.h. */
#include "ctxsan/cli.h"
#include "ctxsan/commands.h"
#include "ctxsan/destination.h"
#include "ctxsan/export/formats.h"
#include "ctxsan/load.h"
#include "ctxsan/progress.h"
#include "ctxsan/request.h"
#include "driver/process.h"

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
  ANALYSIS,
  METRIC,
  EARLIER,
  LINES,
  GRAPH,
  BEFORE,
  NO_SOURCE,
  REMAP,
  THREAD,
  TOP,
  ALL,
  SUPPRESSIONS
};
static const struct ctx_cli_option cli_options[] = {
    [TO] = {"--to", "FORMAT", "One of the formats above; by default, what the ending of OUT says"},
    [OUTPUT] = {"-o", "OUT", "The file to write; by default, standard output"},
    [ANALYSIS] = {"--analysis", "NAME", "Export only this analysis"},
    [METRIC] = {"--metric", "NAME", "Export this metric, not the one that ranks the rows"},
    [EARLIER] = {"--earlier", NULL, "Charge each pair to its earlier access"},
    [LINES] = {"--lines", NULL, "In folded stacks and the tree, keep a function's lines apart"},
    [GRAPH] = {"--graph", "KIND", "For dot: tree (the default) or calls"},
    [BEFORE] = {"--before", "PROFILE", "For html: also show what changed since this profile"},
    [NO_SOURCE] = {"--no-source", NULL, "For html: leave the source text out of the page"},
    [REMAP] = {"--remap", "OLD=NEW", "Read source that was under OLD from NEW; may be repeated"},
    [THREAD] = {"--thread", "N", "Export only this thread; the main thread is 0"},
    [TOP] = {"--top", "N", "In a format that prunes, keep N nodes or findings"},
    [ALL] = {"--all", NULL, "Prune nothing"},
    [SUPPRESSIONS] = {"--suppressions", "FILE",
                      "Hide what the file's rules match; may be repeated"},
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
  struct ctx_report_options options;
  const struct format *format;
  const char *output;
  const char **profiles, **suppression_files;
  size_t profile_count, suppression_file_count;
};

static void apply_option(struct ctx_arena *arena, struct request *request, int option,
                         const struct ctx_cli *cli) {
  struct ctx_report_options *options = &request->options;
  switch (option) {
  case CTX_CLI_OPERAND:
    *CTX_PUSH(arena, request->profiles, request->profile_count) = cli->value;
    break;
  case TO:
    request->format = &formats[ctx_cli_choice(cli, format_names)];
    break;
  case OUTPUT:
    request->output = cli->value;
    break;
  case ANALYSIS:
    options->analysis = cli->value;
    break;
  case METRIC:
    request->export.metric = cli->value;
    break;
  case EARLIER:
    options->earlier = true;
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
  case REMAP:
    ctx_add_remap(arena, &options->remaps, cli->value);
    break;
  case THREAD:
    options->one_thread = true;
    options->thread = ctx_cli_number(cli);
    break;
  case TOP:
    options->top = ctx_cli_number(cli);
    if (!options->top)
      ctx_fail("--top=0 would export nothing; --all prunes nothing");
    break;
  case ALL:
    options->all = true;
    break;
  case SUPPRESSIONS:
    *CTX_PUSH(arena, request->suppression_files, request->suppression_file_count) = cli->value;
    break;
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

static void parse_request(struct ctx_arena *arena, char **argv, struct request *request) {
  struct ctx_cli cli = {
      .next = argv + 1, .options = cli_options, .usage = usage, .examples = examples};
  for (int option; (option = ctx_cli_next(&cli)) != CTX_CLI_END;)
    apply_option(arena, request, option, &cli);
  if (!request->profile_count)
    ctx_fail("export needs a profile, as in 'ctxsan export --to=folded app.prof'");
  if (!request->format)
    request->format = implied_format(request->output);
  for (size_t i = 0; i < request->profile_count && request->output; i++)
    if (ctx_same_file(request->output, request->profiles[i]))
      ctx_fail("%s: It is an input, so -o cannot name it", request->output);
  const char *before = request->export.before_path;
  if (before && request->format->write != ctx_export_html)
    ctx_fail("--before goes with --to=html; 'ctxsan diff' compares profiles as text or JSON");
  if (before && request->output && ctx_same_file(request->output, before))
    ctx_fail("%s: It is an input, so -o cannot name it", before);
}

static void select_analyses(struct request *request) {
  struct ctx_view *view = &request->export.view;
  const struct ctx_profile *p = view->profile;
  const char *wanted = request->options.analysis, *metric = request->export.metric;
  view->selections = CTX_NEW(view->arena, struct ctx_selection, p->analysis_count);
  for (uint32_t i = 0; i < p->analysis_count; i++) {
    if (wanted && strcmp(wanted, p->strings[p->analyses[i].name]))
      continue;
    struct ctx_selection *s = &view->selections[view->selection_count];
    ctx_select(s, view->arena, p, &p->analyses[i], view->options);
    view->selection_count += !metric || ctx_find_metric(s, metric) != CTX_NO_METRIC;
  }
  if (!view->selection_count && metric)
    ctx_fail("%s: It has no metric '%s'%s%s", request->profiles[0], metric, wanted ? " in " : "",
             wanted ? wanted : "");
  if (!view->selection_count)
    ctx_fail("%s: It has no analyses", request->profiles[0]);
}

static void export(struct ctx_arena *arena, struct request *request) {
  const struct format *format = request->format;
  struct ctx_out out =
      ctx_out_to(ctx_destination_open(request->output, format->flags & CTX_EXPORT_BINARY),
                 CTX_NEW(arena, char, BUFFER_SIZE), BUFFER_SIZE);
  const struct ctx_profile *profile =
      ctx_load_profiles(arena, request->profiles, request->profile_count);
  ctx_fit_options(arena, profile, request->profiles[0], request->suppression_files,
                  request->suppression_file_count, &request->options);

  struct ctx_export *e = &request->export;
  e->before = e->before_path ? ctx_load_profiles(arena, &e->before_path, 1) : NULL;
  e->paths = request->profiles;
  e->path_count = request->profile_count;
  e->view = (struct ctx_view){
      .arena = arena, .profile = profile, .options = &request->options, .out = &out};
  ctx_progress("exporting", 0, 0);
  ctx_tree_init(&e->view.tree, arena, profile);
  select_analyses(request);
  format->write(e);
  ctx_destination_close(ctx_out_flush(&out));
  if (format->flags & CTX_EXPORT_ONE_ANALYSIS && e->view.selection_count > 1)
    ctx_note("%s holds one analysis, so this is %s; --analysis chooses another", format->name,
             e->view.selections->name);
}

int ctx_command_export(int argc, char **argv) {
  (void)argc;
  struct ctx_arena arena = {0};
  if (_setjmp(arena.exhausted))
    ctx_fail("not enough memory for this export");
  struct request request = {0};
  parse_request(&arena, argv, &request);
  export(&arena, &request);
  ctx_arena_free(&arena);
  return CTX_EXIT_DONE;
}
