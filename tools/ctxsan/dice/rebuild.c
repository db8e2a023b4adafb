/* rebuild.c: times the user's own program, built with a resolution (see ctxsan/dice.h) and without.
 *
 * Both builds write the same files, so each one's are copied aside and put back before each run.
 * The profiled build's are put back at the end. */
#include "config.h"
#include "ctxsan/dice.h"
#include "ctxsan/dice/scratch.h"
#include "ctxsan/dice/timing.h"
#include "lib/command/cli.h"
#include "lib/process/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum version { ORIGINAL, CHANGED, PROFILED, VERSIONS };

struct binary {
  const char *path, *copies[VERSIONS];
};

struct ctx_rebuilder {
  struct ctx_dicer *dicer;
  struct binary *binaries; /* The executable and libraries that have instrumented code. */
  uint32_t binary_count;
  const char *output; /* The file that takes a run's standard output. */
  bool has_original, has_run;
  uint64_t output_hash;
};

const char ctx_output_differs[] =
    "Built with the change, the program gave another output or status.";

/* With its mode and its time. */
static bool copy(const char *from, const char *to) {
  struct stat status;
  int input = open(from, O_RDONLY | O_CLOEXEC), output = -1;
  if (input >= 0 && !fstat(input, &status) && (!unlink(to) || errno == ENOENT))
    output = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, status.st_mode);
  ssize_t sent = -1;
  while (output >= 0 && (sent = sendfile(output, input, NULL, INT32_MAX)) > 0)
    ;
  bool is_copied = !sent && !futimens(output, (struct timespec[]){status.st_atim, status.st_mtim});
  if (input >= 0)
    close(input);
  return output >= 0 && !close(output) && is_copied;
}

static bool install(void *data, unsigned version) {
  const struct ctx_rebuilder *rebuilder = data;
  for (uint32_t i = 0; i < rebuilder->binary_count; i++)
    if (!copy(rebuilder->binaries[i].copies[version], rebuilder->binaries[i].path))
      ctx_fail("%s: %s", rebuilder->binaries[i].path, strerror(errno));
  return true;
}

static const struct ctx_rebuilder *unfinished;

static void restore(void) {
  for (uint32_t i = 0; unfinished && i < unfinished->binary_count; i++)
    copy(unfinished->binaries[i].copies[PROFILED], unfinished->binaries[i].path);
  unfinished = NULL;
}

static volatile sig_atomic_t is_interrupted;

static void interrupt(int number) { is_interrupted = number; }

static void check_interrupt(void) {
  if (is_interrupted)
    ctx_fail("%s", strsignal(is_interrupted));
}

/* Builds, keeps the result, and returns whether the pass changed anything. */
static bool build(struct ctx_rebuilder *rebuilder, const char *resolution, enum version version) {
  struct ctx_arena *arena = rebuilder->dicer->arena;
  int status;
  setenv(CTXSAN_RESOLUTION_VARIABLE, resolution, true);
  char *output = ctx_scratch_run(
      arena, (const char *[]){"/bin/sh", "-c", rebuilder->dicer->options->build, NULL}, &status);
  unsetenv(CTXSAN_RESOLUTION_VARIABLE);
  check_interrupt();
  const char *line = strstr(output, "error") ? strstr(output, "error") : output;
  if (status)
    ctx_fail("--build failed with status %d: %.*s", status, (int)strcspn(line, "\n"), line);
  bool is_marked = false;
  for (uint32_t i = 0; i < rebuilder->binary_count; i++) {
    const struct binary *binary = &rebuilder->binaries[i];
    struct ctx_input file;
    if (ctx_map_input(binary->path, &file) || !copy(binary->path, binary->copies[version]))
      ctx_fail("%s: --build did not leave this file, which the profile names", binary->path);
    is_marked |=
        memmem(file.bytes, file.size, CTXSAN_RESOLVED_MARK, strlen(CTXSAN_RESOLVED_MARK)) != NULL;
    ctx_unmap_input(file);
  }
  return is_marked;
}

static bool run(void *data, unsigned version) {
  struct ctx_rebuilder *rebuilder = data;
  const char *command[] = {"/bin/sh", "-c", rebuilder->dicer->options->run, NULL};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, rebuilder->output,
                                   O_WRONLY | O_CREAT | O_TRUNC, S_IRUSR | S_IWUSR);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child;
  int status = 0,
      error = posix_spawn(&child, command[0], &actions, NULL, (char **)command, environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error || waitpid(child, &status, 0) < 0)
    ctx_fail("--run: %s", strerror(error ? error : errno));
  check_interrupt();
  if (status && version == ORIGINAL)
    ctx_fail("--run failed with status %d, before anything was changed",
             WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));

  uint64_t hash = 0;
  struct ctx_input output;
  if (!ctx_map_input(rebuilder->output, &output)) {
    hash = ctx_hash_bytes(output.bytes, output.size);
    ctx_unmap_input(output);
  }
  rebuilder->output_hash = rebuilder->has_run ? rebuilder->output_hash : hash;
  rebuilder->has_run = true;
  return !status && hash == rebuilder->output_hash;
}

static void build_original(struct ctx_rebuilder *rebuilder) {
  if (!build(rebuilder, "none", ORIGINAL))
    ctx_fail("%s: --build did not compile it anew with -fsanitize=ctx; with make, add -B",
             rebuilder->binaries[0].path);
  run(rebuilder, ORIGINAL);
  if (!run(rebuilder, ORIGINAL))
    ctx_fail("--run prints something else each time, so a change cannot be checked; filter out "
             "times and the like");
  rebuilder->has_original = true;
}

static void add_binary(struct ctx_rebuilder *rebuilder, const char *path) {
  struct ctx_arena *arena = rebuilder->dicer->arena;
  for (uint32_t i = 0; i < rebuilder->binary_count; i++)
    if (!strcmp(rebuilder->binaries[i].path, path))
      return;
  struct binary *binary = CTX_PUSH(arena, rebuilder->binaries, rebuilder->binary_count);
  binary->path = path;
  for (unsigned i = 0; i < VERSIONS; i++)
    binary->copies[i] = ctx_scratch_path(
        arena, ctx_arena_format(arena, "binary.%u.%u", rebuilder->binary_count, i));
  if (!copy(path, binary->copies[PROFILED]))
    ctx_fail("%s: %s; --build needs the program where it was profiled", path, strerror(errno));
}

struct ctx_rebuilder *ctx_rebuilder_new(struct ctx_dicer *dicer) {
  const struct ctx_profile *profile = dicer->view.profile;
  struct ctx_rebuilder *rebuilder = CTX_NEW(dicer->arena, struct ctx_rebuilder, 1);
  rebuilder->dicer = dicer;
  rebuilder->output = ctx_scratch_path(dicer->arena, "output");
  for (const struct ctx_profile_function *f = profile->functions;
       f < profile->functions + profile->function_count; f++)
    if (f->name && !(f->flags & CTX_FUNCTION_UNINSTRUMENTED))
      add_binary(rebuilder, ctx_trace_binary(dicer->arena, profile, f));
  if (!rebuilder->binary_count)
    ctx_fail("--build needs a profile that names its program");

  const char *path = getenv("PATH");
  if (path)
    setenv("PATH",
           ctx_arena_format(dicer->arena, "%s/" CTX_COMPILERS_DIR ":%s", ctx_prefix(), path), true);
  setenv("CCACHE_DISABLE", "1", true); /* It would not know that the two builds differ. */
  atexit(restore);
  for (const int *number = (const int[]){SIGINT, SIGTERM, SIGHUP, 0}; *number; number++)
    sigaction(*number,
              &(struct sigaction){.sa_handler = interrupt, .sa_flags = SA_RESTART | SA_RESETHAND},
              NULL);
  return rebuilder;
}

static const char *at_site(const struct ctx_dicer *dicer, const char *kind, uint64_t amount,
                           uint32_t context) {
  const struct ctx_profile *profile = dicer->view.profile;
  const struct ctx_profile_context *site = &profile->contexts[context];
  return ctx_arena_format(dicer->arena, "%s %lu %u %u %s\n", kind, amount, site->line, site->column,
                          profile->strings[site->file]);
}

/* The lines that tell the pass of a remedy; none if it is of a kind that only the user can make. */
static const char *spell(struct ctx_dicer *dicer, const struct ctx_hypothesis *hypothesis) {
  const struct ctx_profile *profile = dicer->view.profile;
  const struct ctx_remedy *remedy = &hypothesis->remedy;
  if (remedy->kind == CTX_REMEDY_PREFETCH)
    return at_site(dicer, "prefetch", remedy->amount, remedy->context);
  ctx_window_load(dicer->window, hypothesis->region, false);
  uint64_t step = remedy->amount ? remedy->amount : ctx_trace_line_size(&dicer->survey.trace);
  const struct ctx_profile_object *padded = &profile->objects[remedy->object];
  /* Small blocks are spaced out by making each larger. */
  if (remedy->kind == CTX_REMEDY_PAD && remedy->is_small && padded->kind == CTXSAN_OBJECT_HEAP)
    return at_site(dicer, "shift", step, padded->allocated);
  const char *lines = "";
  for (uint32_t i = 0; remedy->kind == CTX_REMEDY_SHIFT && i < remedy->block_count; i++) {
    const struct ctx_profile_object *object =
        &profile->objects[dicer->window->blocks[remedy->blocks[i].block].object];
    const char *line = object->kind == CTXSAN_OBJECT_HEAP
                           ? at_site(dicer, "shift", step, object->allocated)
                       : object->kind == CTXSAN_OBJECT_STATIC
                           ? ctx_arena_format(dicer->arena, "move %lu 0 0 %s\n", (i + 1) * step,
                                              profile->strings[object->name])
                           : "";
    if (!strstr(lines, line))
      lines = ctx_arena_format(dicer->arena, "%s%s", lines, line);
  }
  return lines;
}

const char *ctx_time_program(struct ctx_rebuilder *rebuilder, struct ctx_hypothesis *hypothesis) {
  const char *lines = spell(rebuilder->dicer, hypothesis), *obstacle = NULL;
  if (!*lines)
    return "";
  unfinished = rebuilder;
  if (!rebuilder->has_original)
    build_original(rebuilder);
  if (!build(rebuilder, lines, CHANGED))
    obstacle = "The compiler could not make this change by itself.";
  else if (!ctx_time_contest((struct ctx_contest){install, run, rebuilder},
                             rebuilder->dicer->options->runs, &hypothesis->timing))
    obstacle = ctx_output_differs;
  restore();
  return obstacle;
}
