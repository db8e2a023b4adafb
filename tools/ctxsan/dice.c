/* dice.c: `ctxsan dice` replays a trace, and tests hypotheses about why its program is slow. */
#include "ctxsan/dice/dicer.h"
#include "ctxsan/request.h"
#include "lib/command/cli.h"
#include "lib/command/commands.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_CHUNKS = 1 << 14, LEAST_WINDOW = 1 << 10, MOST_WINDOW = 1 << 28 };

enum { FORMAT, CHUNKS, THRESHOLD, SEED, WINDOW, CPU, HARDWARE, BUILD, RUN, RUNS, ALL, COLOR };
static const struct ctx_cli_option cli_options[] = {
    [FORMAT] = {"--format", "FORMAT", "text (the default) or json"},
    [CHUNKS] = {"--chunks", "N", "Cut the trace into N chunks; the default is 64"},
    [THRESHOLD] = {"--threshold", "PERCENT", "Confirm a change that saves this much of the run; 5"},
    [SEED] = {"--seed", "N", "Choose other random changes"},
    [WINDOW] = {"--window", "N", "Experiment on N events at a time; 1048576"},
    [CPU] = {"--cpu", "NAME", "The processor for llvm-mca; the default is this one"},
    [HARDWARE] = {"--hardware", NULL, "Time the addresses of each confirmed change on real memory"},
    [BUILD] = {"--build", "COMMAND",
               "Rebuilds the program; with --run, time changes in the program"},
    [RUN] = {"--run", "COMMAND", "Runs the program"},
    [RUNS] = {"--runs", "N", "Time each version N times; 10"},
    [ALL] = {"--all", NULL, "Show rejected hypotheses too"},
    [COLOR] = {"--color", "WHEN", "auto (the default), always or never"},
    {0},
};

static const char usage[] =
    "Usage: ctxsan dice chunks [OPTION...] PROFILE\n"
    "       ctxsan dice splice [OPTION...] PROFILE\n"
    "       ctxsan dice compare [OPTION...] FAST SLOW\n\n"
    "Replays what analyses=trace recorded. `chunks` draws a timeline, and finds phases that evict\n"
    "each other. `splice` tries changes on each costly loop. `compare` tries them where one run "
    "is\n"
    "slower than another.\n";
static const char examples[] =
    "  clang -fsanitize=ctx -fsanitize-ctx-analyses=trace -O2 app.c -o app && ./app\n"
    "  ctxsan dice splice ctxsan.app.*.prof\n"
    "  ctxsan dice compare --format=json before.prof after.prof\n"
    "  ctxsan dice splice --build='make -B' --run='./app input' app.prof\n";

enum action { DO_CHUNKS, DO_SPLICE, DO_COMPARE };

struct request {
  struct ctx_dice_options options;
  struct ctx_request shared; /* Only its format and colour. */
  enum action action;
  const char *profiles[2];
  unsigned operands;
};

static uint32_t number_within(const struct ctx_cli *cli, uint32_t least, uint32_t most) {
  uint32_t number = ctx_cli_number(cli);
  if (number < least || number > most)
    ctx_fail("%s takes a number from %u to %u, not %u", cli->option, least, most, number);
  return number;
}

/* Of a percentage, with or without its sign. */
static double share_of(const struct ctx_cli *cli) {
  char *end;
  double percent = strtod(cli->value, &end);
  if (!(percent > 0 && percent <= 100) || end[*end == '%'])
    ctx_fail("%s takes a percentage above 0 and up to 100, as in 5 or 2.5%%, not '%s'", cli->option,
             cli->value);
  return percent / 100;
}

static void take_operand(struct request *request, struct ctx_cli cli) {
  static const char *const actions[] = {"chunks", "splice", "compare", NULL};
  if (!request->operands && strstr(cli.value, ".prof"))
    ctx_fail("dice needs an action, as in 'ctxsan dice splice %s'", cli.value);
  cli.option = "dice";
  if (!request->operands)
    request->action = ctx_cli_choice(&cli, actions);
  else if (request->operands <= 2)
    request->profiles[request->operands - 1] = cli.value;
  request->operands++;
}

static void apply_option(struct request *request, int option, const struct ctx_cli *cli) {
  struct ctx_dice_options *options = &request->options;
  switch (option) {
  case CTX_CLI_OPERAND:
    take_operand(request, *cli);
    break;
  case FORMAT:
    ctx_request_apply(&request->shared, cli, CTX_OPTION_FORMAT);
    break;
  case CHUNKS:
    options->chunks = number_within(cli, 1, MOST_CHUNKS);
    break;
  case THRESHOLD:
    options->threshold = share_of(cli);
    break;
  case SEED:
    options->seed = ctx_cli_number(cli);
    break;
  case WINDOW:
    options->window = number_within(cli, LEAST_WINDOW, MOST_WINDOW);
    break;
  case CPU:
    options->cpu = cli->value;
    break;
  case HARDWARE:
    options->on_hardware = true;
    break;
  case BUILD:
    options->build = cli->value;
    break;
  case RUN:
    options->run = cli->value;
    break;
  case RUNS:
    options->runs = number_within(cli, 2, CTX_MOST_RUNS);
    break;
  case ALL:
    options->all = true;
    break;
  case COLOR:
    ctx_request_apply(&request->shared, cli, CTX_OPTION_COLOR);
    break;
  }
}

static struct request parse_request(struct ctx_arena *arena, char **argv) {
  struct request request = {.options = ctx_dice_defaults};
  ctx_request_init(&request.shared, arena);
  struct ctx_cli cli = {.argv = argv, .options = cli_options, .usage = usage, .examples = examples};
  for (int option; (option = ctx_cli_next(&cli)) != CTX_CLI_END;)
    apply_option(&request, option, &cli);
  if (!request.operands)
    ctx_fail("dice needs an action: chunks, splice or compare");
  if (request.action == DO_COMPARE && request.operands != 3)
    ctx_fail("dice compare takes two profiles, the fast run's and then the slow run's");
  if (request.action != DO_COMPARE && request.operands != 2)
    ctx_fail("dice takes one profile here, and was given %u", request.operands - 1);
  if (!request.options.build != !request.options.run)
    ctx_fail("--build and --run go together");
  return request;
}

static void dice(struct ctx_arena *arena, const struct request *request) {
  const struct ctx_dice_options *options = &request->options;
  struct ctx_dicer *first = ctx_dicer_open(arena, request->profiles[0], options), *dicer = first;
  if (request->action == DO_COMPARE)
    dicer = ctx_dicer_open(arena, request->profiles[1], options);
  if (request->action == DO_CHUNKS)
    ctx_dice_chunks(dicer);
  else if (request->action == DO_SPLICE)
    ctx_dice_splice(dicer);
  else
    ctx_dice_compare(first, dicer);
  if (request->action != DO_CHUNKS && !dicer->survey.total.branches)
    ctx_dicer_note(dicer, "Branches and ports were not tested: they need a build with "
                          "-fsanitize-ctx-analyses=trace.");
  ctx_dicer_conclude(dicer);
  if (options->on_hardware || options->build)
    ctx_dicer_time(dicer);

  struct ctx_out out = ctx_standard_output(arena);
  dicer->view.out = &out;
  dicer->view.options = &request->shared.options;
  if (request->shared.options.format == CTX_FORMAT_JSON)
    ctx_dicer_print_json(dicer);
  else
    ctx_dicer_print_text(dicer);
  ctx_check_output(ctx_out_flush(&out));
  dicer->view.out = NULL;
  ctx_survey_close(&first->survey);
  if (dicer != first)
    ctx_survey_close(&dicer->survey);
}

int ctx_command_dice(struct ctx_arena *arena, char **argv) {
  if (_setjmp(arena->exhausted))
    ctx_fail("not enough memory to replay this trace; try a smaller --window");
  struct request request = parse_request(arena, argv);
  dice(arena, &request);
  return CTX_EXIT_DONE;
}
