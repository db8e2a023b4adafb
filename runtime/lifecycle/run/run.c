/* run.c: gathers the facts about the process that name a profile and go into it. */
#include "lifecycle/run/run.h"

#include "common/profile/profile.h"
#include "common/support/digits.h"
#include "common/support/out.h"
#include "common/support/syscall.h"
#include "core/base/options.h"
#include "core/base/process.h"
#include "core/base/watch.h"
#include "platform/modules.h"
#include "platform/system.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/utsname.h>

struct ctx_run ctx_run;

enum { LONGEST_COMMAND = 1 << 16 };

static char *keep(struct ctx_arena *arena, const char *text) {
  return ctx_arena_string(arena, text, strlen(text));
}

static const char *find_rank(struct ctx_arena *arena) {
  /* A launcher's own variables come first: under Slurm, mpirun inherits SLURM_PROCID. */
  static const char *const variables[] = {"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK",
                                          "MV2_COMM_WORLD_RANK", "SLURM_PROCID"};
  for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
    const char *rank = ctx_environment(variables[i]);
    if (rank && *rank && !rank[strspn(rank, "0123456789")])
      return keep(arena, rank);
  }
  return NULL;
}

static const char *find_directory(struct ctx_arena *arena) {
  char *path = CTX_NEW(arena, char, PATH_MAX + 1);
  long size = ctx_syscall(SYS_getcwd, path, PATH_MAX);
  if (size <= 0 || *path != '/')
    return "";
  if (path[1])
    path[size - 1] = '/';
  return path;
}

static void find_command(struct ctx_arena *arena) {
  static char command[LONGEST_COMMAND + 1];
  long size = ctx_read_file("/proc/self/cmdline", command, LONGEST_COMMAND);
  ctx_run.command = size > 0 ? command : keep(arena, program_invocation_name);
  ctx_run.command_size = size > 0 ? (size_t)size : strlen(ctx_run.command);
}

static const char *find_build(struct ctx_arena *arena) {
  struct ctx_image image;
  size_t size = 0;
  const uint8_t *id =
      ctx_image_at(getauxval(AT_ENTRY), &image) ? ctx_image_build_id(&image, &size) : NULL;
  if (!id)
    return NULL;
  uint64_t prefix = 0;
  for (size_t i = 0; i < size && i < sizeof prefix; i++)
    prefix = prefix << CHAR_BIT | id[i];
  return ctx_arena_format(arena, "%016lx", prefix);
}

/* The program may have replaced libc's function, so that is only for a sandbox. Its coarse clock
 * makes no system call, but lags. */
static struct timespec now(void) {
  struct timespec time = {0}, from = ctx_run.counted_from;
  if (!ctx_syscall(SYS_clock_gettime, CLOCK_REALTIME, &time))
    return time;
  clock_gettime(CLOCK_REALTIME_COARSE, &time);
  bool lags = time.tv_sec == from.tv_sec ? time.tv_nsec < from.tv_nsec : time.tv_sec < from.tv_sec;
  return lags ? from : time;
}

static const char *time_text(struct ctx_arena *arena, struct timespec time) {
  return ctx_arena_format(arena, "%ld.%09ld", time.tv_sec, time.tv_nsec);
}

static const char *fraction_text(struct ctx_arena *arena, double fraction) {
  char *text = ctx_arena_format(arena, "%.15f", fraction), *end = text + strlen(text);
  while (end[-1] == '0')
    *--end = '\0';
  if (end[-1] == '.')
    end[-1] = '\0';
  return text;
}

void ctx_run_init(struct ctx_arena *arena) {
  struct utsname names = {0};
  ctx_syscall(SYS_uname, &names);
  /* The caller chooses argv[0], so it must not name a privileged program's file. */
  const char *program = getauxval(AT_SECURE) ? "" : program_invocation_short_name;
  ctx_pid = ctx_process_id();
  ctx_run = (struct ctx_run){.directory = find_directory(arena),
                             .program = *program ? keep(arena, program) : "program",
                             .host = keep(arena, names.nodename),
                             .rank = find_rank(arena),
                             .counted_from = now()};
  find_command(arena);
}

void ctx_run_forked(void) {
  ctx_pid = ctx_process_id();
  ctx_run.is_forked = true;
  ctx_run_restart();
}

void ctx_run_restart(void) { ctx_run.counted_from = now(); }

uint64_t ctx_run_start_time(void) {
  enum { FIELDS_FROM_NAME_TO_START_TIME = 20 };
  char status[1024] = {0};
  ctx_read_file("/proc/self/stat", status, sizeof status - 1);
  const char *field = strrchr(status, ')');
  for (int i = 0; field && i < FIELDS_FROM_NAME_TO_START_TIME; i++)
    field = strchr(field + 1, ' ');
  return field ? ctx_take_digits(&(const char *){field + 1}) : 0;
}

const char *ctx_run_identity(struct ctx_arena *arena) {
  return ctx_arena_format(arena, "%s/%ld/%lu/", ctx_run.host, ctx_pid, ctx_run_start_time());
}

static uint32_t add_string(struct ctx_profile *profile, const char *text) {
  profile->strings[profile->string_count] = text;
  return profile->string_count++;
}

void ctx_run_describe(struct ctx_arena *arena, struct ctx_profile *profile, const char *ending,
                      const char *label) {
  const struct {
    const char *name, *value;
  } facts[] = {{"pid", ctx_arena_format(arena, "%ld", ctx_pid)},
               {"host", ctx_run.host},
               {"rank", ctx_run.rank},
               {"process", ctx_run_identity(arena)},
               {"directory", ctx_run.directory},
               {"build", find_build(arena)},
               {"fp_tolerance", fraction_text(arena, ctx_options.fp_tolerance)},
               {"recursion", ctxsan_option("recursion")},
               {"objects", ctx_watch.objects ? "1" : NULL},
               {"scope", ctx_watch.scope ? "1" : NULL},
               {"counted_from", time_text(arena, ctx_run.counted_from)},
               {"counted_to", time_text(arena, now())},
               {"ended", ending},
               {"label", label}};
  enum { FACTS = sizeof facts / sizeof *facts };

  const char *end = ctx_run.command + ctx_run.command_size;
  size_t argument_count = 0;
  for (const char *argument = ctx_run.command; argument < end; argument += strlen(argument) + 1)
    argument_count++;
  const char **strings =
      CTX_NEW(arena, const char *, profile->string_count + argument_count + 2 * FACTS);
  profile->strings = memcpy(strings, profile->strings, profile->string_count * sizeof *strings);

  profile->arguments = CTX_NEW(arena, uint32_t, argument_count);
  for (const char *argument = ctx_run.command; argument < end; argument += strlen(argument) + 1)
    profile->arguments[profile->argument_count++] = add_string(profile, argument);

  struct ctx_profile_property *properties =
      CTX_NEW(arena, struct ctx_profile_property, profile->property_count + FACTS);
  for (size_t i = 0; i < profile->property_count; i++)
    properties[i] = profile->properties[i];
  profile->properties = properties;
  for (size_t i = 0; i < FACTS; i++) {
    if (!facts[i].value)
      continue;
    struct ctx_profile_property *property = &properties[profile->property_count++];
    property->name = add_string(profile, facts[i].name);
    property->value = add_string(profile, facts[i].value);
  }
}
