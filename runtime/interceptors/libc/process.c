/* process.c: process-wide state that libc reads unasked, and vectors of strings. */
#include <errno.h>
#include <error.h>
#include <getopt.h>
#include <unistd.h>

#include "common/support/only_thread.h"
#include "interceptors/libc/ranges.h"

void ctx_libc_error_number(const struct ctx_effect *effect, struct ctx_call *call) {
  (void)effect;
  ctx_call_load(call, &errno, sizeof errno);
}

/* Weak, so that a static program with its own error() or getopt() is not given glibc's too. */
#pragma weak optind
#pragma weak opterr
#pragma weak optarg
#pragma weak optopt
#pragma weak error_print_progname
#pragma weak error_one_per_line

static void take_name(char *const *name) {
  ctx_take_as_read(name, sizeof *name);
  ctx_try_take_string(*name, 1, SIZE_MAX);
}

void ctx_libc_program_name(const struct ctx_effect *effect, struct ctx_call *call) {
  (void)effect, (void)call;
  take_name(&program_invocation_name);
  take_name(&program_invocation_short_name);
  ctx_take_as_read(&error_print_progname, sizeof error_print_progname);
  ctx_take_as_read(&error_one_per_line, sizeof error_one_per_line);
}

/* It is all probed: exec answers EFAULT, and another thread's setenv may free the old array. */
static void take_vector(char *const *vector, size_t limit) {
  struct ctx_probe entries = {0}, strings = {0};
  size_t count = 0;
  while (count < limit &&
         ctx_probe_range(&entries, vector + count, sizeof *vector) == sizeof *vector) {
    const char *string = vector[count++];
    if (string)
      ctx_take_as_read(string, ctx_probe_string(&strings, string, 1, SIZE_MAX));
    else if (limit == SIZE_MAX)
      break;
  }
  ctx_take_as_read(vector, count * sizeof *vector);
}

void ctx_libc_environment(const struct ctx_effect *effect, struct ctx_call *call) {
  (void)effect, (void)call;
  ctx_take_as_read(&environ, sizeof environ);
  if (!ctx_is_only_thread() || !environ) {
    take_vector(environ, SIZE_MAX);
    return;
  }
  char **entry = environ;
  for (; *entry; entry++)
    ctx_take_as_read(*entry, strlen(*entry) + 1);
  ctx_take_as_read(environ, (size_t)(entry + 1 - environ) * sizeof *entry);
}

void ctx_libc_vector(const struct ctx_effect *effect, struct ctx_call *call) {
  take_vector(ctx_pointer(call, effect->at), SIZE_MAX);
}

void ctx_libc_list(const struct ctx_effect *effect, struct ctx_call *call) {
  uint32_t index = effect->at - 1u;
  for (; index < call->arg_count && call->args[index]; index++)
    ctx_try_take_string((const void *)call->args[index], 1, SIZE_MAX);
  if (effect->flags & CTX_THEN_ENVIRONMENT && index + 1 < call->arg_count)
    take_vector((char *const *)call->args[index + 1], SIZE_MAX);
}

void ctx_libc_options(const struct ctx_effect *effect, struct ctx_call *call) {
  int count = (int)ctx_limit(effect, call);
  ctx_take_as_read(&optind, sizeof optind);
  ctx_take_as_read(&opterr, sizeof opterr);
  /* glibc only writes these two, but portable programs reset them for other libraries' sake. */
  ctx_take_as_read(&optarg, sizeof optarg);
  ctx_take_as_read(&optopt, sizeof optopt);
  take_vector(ctx_pointer(call, effect->at), count > 0 ? (size_t)count : 0);
  struct ctx_probe entries = {0}, names = {0};
  for (const struct option *option = ctx_pointer(call, effect->with);
       option && ctx_probe_range(&entries, option, sizeof *option) == sizeof *option; option++) {
    ctx_take_as_read(option, sizeof *option);
    if (!option->name)
      break;
    ctx_take_as_read(option->name, ctx_probe_string(&names, option->name, 1, SIZE_MAX));
  }
}
