/* run.c: `ctxsan run` gives one profile and one report for all the processes of a command. */
#include "common/profile/file.h"
#include "common/report/names.h"
#include "common/support/settings.h"
#include "ctxsan/request.h"
#include "ctxsan/run/job.h"
#include "ctxsan/run/spool.h"
#include "lib/command/commands.h"
#include "lib/command/destination.h"
#include "lib/command/progress.h"
#include "lib/profile/text_report.h"

#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FIRST_PROGRESS_MS = 2000, PROGRESS_MS = 10000, GRACE_MS = 5000, BUFFER_SIZE = 64 << 10 };

static const struct ctx_cli_option cli_options[] = {
    {"-o", "OUT", "The profile to write; by default, ctxsan.PROGRAM.PID.prof"},
    {0},
};

static const char usage[] =
    "Usage: ctxsan run [-o OUT] -- PROGRAM [ARGUMENT...]\n\n"
    "Runs a test suite or a script. Its instrumented processes print no reports and leave no\n"
    "profiles; their sum is written and shown at the end, even after Ctrl-C. The exit status is\n"
    "that of PROGRAM.\n";
static const char examples[] = "  ctxsan run -- ctest -j8\n"
                               "  ctxsan run -o check.prof -- make check\n"
                               "  CTXSAN_OPTIONS=analyses=cache:top=10 ctxsan run -- ./bench.sh\n";

/* CTXSAN_OPTIONS. Those about the profile and the report are used here, and the rest passed on. */
struct runtime_options {
  const char *output, *top, *log_path, *suppressions;
  const char *others;
  bool has_clients;
};

static const char *set(const struct ctx_settings *settings, const char *name, const char *value) {
  struct runtime_options *options = settings->values;
  const char *quote = strchr(value, '"') ? "'" : "\"";
  options->has_clients |= !strcmp(name, "client") && *value;
  if (!strcmp(name, "output"))
    options->output = value;
  else if (!strcmp(name, "top"))
    options->top = value;
  else if (!strcmp(name, "log_path"))
    options->log_path = value;
  else if (!strcmp(name, "suppressions"))
    options->suppressions = value;
  else
    options->others = ctx_arena_format(settings->arena, "%s%s=%s%s%s:", options->others, name,
                                       quote, value, quote);
  return NULL;
}

static struct runtime_options parse_runtime_options(struct ctx_arena *arena, const char *text) {
  static const char *const names[] = {
#define CTX_OPTION(kind, name, ...) #name,
#include "common/options/options.def"
#define CTX_OPTION(kind, name, ...) #name,
#include "ctxsan/analyses.def"
  };
  static const char *const kinds[] = {
#define CTX_OPTION(kind, ...) #kind,
#include "common/options/options.def"
#define CTX_OPTION(kind, ...) #kind,
#include "ctxsan/analyses.def"
  };
  struct runtime_options options = {"", NULL, "", "", "", false};
  struct ctx_settings settings = {arena, names,    kinds, sizeof names / sizeof *names,
                                  set,   &options, true};
  const char *error = ctx_settings_parse(&settings, text);
  if (!error && !options.has_clients) { /* Only the program knows a client's options. */
    settings.allows_unknown = false;
    options.others = "";
    error = ctx_settings_parse(&settings, text);
  }
  if (error)
    ctx_fail("CTXSAN_OPTIONS: %s", error);
  return options;
}

struct run {
  struct ctx_arena *arena;
  char **command;
  const char *output;
  struct runtime_options options;
  uint32_t top;
};

static void read_runtime_options(struct run *run) {
  const char *text = getenv("CTXSAN_OPTIONS") ? getenv("CTXSAN_OPTIONS") : "";
  run->options = parse_runtime_options(run->arena, text);
  run->top = run->options.top ? ctx_cli_number(&(struct ctx_cli){.option = "CTXSAN_OPTIONS: top",
                                                                 .value = run->options.top})
                              : CTX_DEFAULT_FINDINGS;
  const char *path = run->options.suppressions;
  const char *error = *path ? ctx_text_read(run->arena, path, &(struct ctx_text){0}) : NULL;
  if (error)
    ctx_fail("%s: %s", path, error);
}

static void parse_request(struct run *run, char **argv) {
  struct ctx_cli cli = {.argv = argv, .options = cli_options, .usage = usage, .examples = examples};
  int option;
  while ((option = ctx_cli_next(&cli)) >= 0)
    run->output = cli.value;
  if (option == CTX_CLI_END)
    ctx_fail("run needs a command, as in 'ctxsan run -- ctest'");
  run->command = argv + optind - 1;
  read_runtime_options(run);
  if (!run->output)
    run->output = *run->options.output && !strchr(run->options.output, '%')
                      ? run->options.output
                      : ctx_arena_format(run->arena, "ctxsan.%s.%d.prof",
                                         ctx_base_name(run->command[0]), getpid());
  ctx_destination_try(run->output);
}

/* The command writes to the terminal too, so progress comes seldom, and in whole lines. */
static void follow(struct ctx_job *job, struct ctx_spool *spool) {
  uint64_t due = ctx_milliseconds() + FIRST_PROGRESS_MS;
  for (size_t shown = 0; job->command; ctx_job_wait(job)) {
    ctx_spool_collect(spool);
    if (ctx_milliseconds() < due || spool->name_count == shown)
      continue;
    due = ctx_milliseconds() + PROGRESS_MS;
    shown = spool->name_count;
    if (ctx_has_terminal())
      ctx_note("%zu profile%s merged so far", shown, ctx_plural(shown));
  }
}

/* A server that a test has just stopped, or a test whose runner was interrupted, is still writing
 * its profile. A daemon never ends, so the wait has a limit, and another signal cuts it short. */
static void await_stragglers(struct ctx_job *job, struct ctx_spool *spool) {
  uint64_t limit = ctx_milliseconds() + GRACE_MS;
  unsigned interruptions = job->interruption_count, count;
  while ((count = ctx_job_count(job)) && ctx_milliseconds() < limit &&
         job->interruption_count == interruptions) {
    ctx_progress("waiting for processes in the background", 0, 0);
    ctx_spool_collect(spool);
    ctx_job_wait(job);
  }
  if (count)
    ctx_note("warning: %u process%s still running, and left out", count,
             count == 1 ? " is" : "es are");
}

static const struct ctx_profile *save(const struct run *run, struct ctx_sum *sum) {
  sum->builder.profile.argument_count = 0;
  sum->builder.profile.arguments = NULL;
  for (char **word = run->command; *word; word++)
    ctx_builder_argument(&sum->builder, *word);
  const struct ctx_profile *profile = ctx_sum_finish(sum);
  int fd = ctx_destination_open(run->output, true);
  ctx_destination_close(ctx_profile_encode(run->arena, profile, fd));
  return profile;
}

static int open_log(const struct run *run) {
  const char *path = run->options.log_path;
  if (!*path || !strcmp(path, "stderr"))
    return STDERR_FILENO;
  if (!strcmp(path, "stdout"))
    return STDOUT_FILENO;
  path = ctx_arena_format(run->arena, "%s.%d", path, getpid());
  int fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (fd < 0)
    ctx_note("cannot write the log %s: %s", path, strerror(errno));
  return fd < 0 ? STDERR_FILENO : fd;
}

static void report(const struct run *run, const struct ctx_profile *profile) {
  struct ctx_arena *arena = run->arena;
  struct ctx_out out = ctx_out_to(open_log(run), CTX_NEW(arena, char, BUFFER_SIZE), BUFFER_SIZE);
  struct ctx_suppressions suppressions = {0};
  const char *error =
      *run->options.suppressions
          ? ctx_suppressions_load(arena, run->options.suppressions,
                                  ctx_analysis_names_of(arena, profile), &suppressions)
          : NULL;
  if (error)
    ctx_note("warning: no suppression is used: %s", error);
  struct ctx_report_options options = {.top = run->top,
                                       .color = ctx_report_wants_color(out.fd),
                                       .suppressions = error ? NULL : &suppressions,
                                       .profile_path = run->output};
  struct ctx_view view;
  ctx_view_init(&view, arena, profile, &options, &out);
  ctx_render_text(&view);
  ctx_out_flush(&out);
}

int ctx_command_run(struct ctx_arena *arena, char **argv) {
  struct run run = {.arena = arena};
  struct ctx_job job;
  parse_request(&run, argv);
  ctx_job_init(&job);
  struct ctx_spool *spool = ctx_spool_open(arena);
  ctx_job_start(&job, run.command,
                ctx_arena_format(arena, "%s%s", run.options.others, ctx_spool_options(spool)));
  follow(&job, spool);
  await_stragglers(&job, spool);
  ctx_spool_close(spool);
  if (spool->sum->has_begun) {
    const struct ctx_profile *profile = save(&run, spool->sum);
    if (run.top)
      report(&run, profile);
  } else if (job.was_started) {
    ctx_note("no process left a profile, so %s is not written%s", run.output,
             spool->message_count || job.status ? "" : "; build with -fsanitize=ctx");
  }
  return ctx_job_exit_status(&job);
}
