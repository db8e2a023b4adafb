/* output.c: collects, saves and reports, on one thread at a time.
 *
 * The work runs with every signal blocked and on a stack of its own, since the caller's may be
 * tiny, or may just have overflowed. */
#include "lifecycle/output/output.h"

#include "common/report/report.h"
#include "common/support/syscall.h"
#include "core/base/options.h"
#include "core/base/process.h"
#include "lifecycle/options/registry.h"
#include "lifecycle/output/collect.h"
#include "lifecycle/output/save.h"
#include "lifecycle/run/family.h"
#include "lifecycle/run/run.h"
#include "platform/floats.h"
#include "platform/log.h"
#include "platform/message.h"
#include "platform/symbolize.h"
#include "platform/system.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <sys/auxv.h>

enum action { DUMP, CALL, MAY_FINISH, WITHDRAW, FINISH };

struct job {
  enum action action;
  enum ctx_ending ending;
  const char *how, *label;
  struct outcome {
    struct ctx_out *out;
    bool is_told, is_saved;
  } *outcome;               /* Of a dump, if someone waits for it. */
  void (*function)(void *); /* For CALL. */
  void *argument;
};

static struct ctx_suppressions suppressions;

enum { FREE, HELD, CONTENDED };

/* The lock guards all that follows it. */
static _Atomic int lock;
static bool is_finished;
static char provisional_path[PATH_MAX];
static struct ctx_arena arena;
static alignas(16) char stack[1 << 20];

static void acquire(void) {
  if (!atomic_compare_exchange_strong(&lock, &(int){FREE}, HELD))
    while (atomic_exchange(&lock, CONTENDED) != FREE)
      ctx_syscall(SYS_futex, &lock, FUTEX_WAIT_PRIVATE, CONTENDED);
}

static void release(void) {
  if (atomic_exchange(&lock, FREE) == CONTENDED)
    ctx_syscall(SYS_futex, &lock, FUTEX_WAKE_PRIVATE, INT_MAX);
}

static void print_report(const struct ctx_profile *profile, const char *profile_name) {
  char buffer[1 << 14];
  struct ctx_out out = ctx_out_to(ctx_log_open(), buffer, sizeof buffer);
  if (out.fd < 0)
    return;
  struct ctx_report_options options = {.top = ctx_options.top,
                                       .color = ctx_report_wants_color(out.fd),
                                       .suppressions = &suppressions,
                                       .profile_path = profile_name};
  const int fd = out.fd;
  if (_setjmp(arena.exhausted)) {
    ctx_warn("no memory is left for the report; `ctxsan report` can show the profile");
  } else {
    ctx_report(&arena, profile, &options, &out);
    if (profile_name && ctx_has_descendants())
      ctx_out_string(&out,
                     "note: There are more profiles, from the processes that this one started.\n");
    ctx_out_flush(&out);
  }
  ctx_log_close(fd);
}

static void begin_symbols(const struct job *job) {
  ctx_symbolize_begin(ctx_options.symbolize && job->ending != CTX_ENDING_CRASH &&
                      !getauxval(AT_SECURE));
}

static void tell(struct outcome *outcome, struct ctx_saved saved) {
  outcome->is_told = true;
  outcome->is_saved = !saved.failure;
  if (saved.failure || saved.path)
    ctx_out_format(outcome->out, saved.failure ? "It %s\n" : "%s\n",
                   saved.failure ? saved.failure : saved.path);
}

static void write_profile(const struct job *job) {
  struct ctx_profile profile = {0};
  begin_symbols(job);
  ctx_collect(&arena, &profile, job->action == FINISH);
  ctx_symbolize_end();
  ctx_run_describe(&arena, &profile, job->how, job->label);
  struct ctx_saved saved = ctx_save(&arena, &profile, job->action == DUMP);
  if (job->outcome)
    tell(job->outcome, saved);
  if (job->action == MAY_FINISH && saved.path)
    ctx_format(provisional_path, sizeof provisional_path, "%s", saved.path);
  /* A descendant's parent may be reading its standard error. */
  bool is_quiet = ctx_is_descendant() && !*ctx_options.log_path;
  if (job->action != DUMP && ctx_options.top && !is_quiet)
    print_report(&profile, saved.name);
}

static void perform(void *argument) {
  const struct job *job = argument;
  if (job->action == CALL) {
    begin_symbols(job);
    job->function(job->argument);
    ctx_symbolize_end();
    return;
  }
  if (job->action != DUMP && *provisional_path) {
    ctx_save_withdraw(provisional_path);
    *provisional_path = '\0';
  }
  if (job->action == WITHDRAW)
    return;
  if (job->action == FINISH) {
    is_finished = true;
    ctx_log_hold();
  }
  if (_setjmp(arena.exhausted)) {
    ctx_symbolize_end();
    ctx_warn("no memory is left to write the profile; a lower max_contexts needs less");
  } else {
    write_profile(job);
  }
  ctx_arena_free(&arena);
}

static void submit(struct job job) {
  if (!ctx_is_own_process())
    return;
  int saved_errno = errno;
  struct ctx_signal_shield shield = ctx_shield_begin();
  acquire();
  if (!is_finished) {
    struct ctx_file_rights rights = ctx_use_callers_rights();
    uint32_t floats = ctx_floats_hold();
    ctx_call_on_stack(perform, &job, stack + sizeof stack);
    ctx_floats_restore(floats);
    ctx_restore_rights(rights);
  }
  if (job.ending == CTX_ENDING_EXIT)
    release();
  else
    shield.mask = UINT64_MAX; /* A handler that ran now and called exit would wait for ever. */
  ctx_shield_end(shield);
  errno = saved_errno;
}

void ctx_output_dump(const char *label) {
  submit((struct job){.action = DUMP, .how = "dump", .label = label});
}

bool ctx_output_dump_telling(const char *label, struct ctx_out *out) {
  struct outcome outcome = {.out = out};
  submit((struct job){.action = DUMP, .how = "dump", .label = label, .outcome = &outcome});
  if (!outcome.is_told)
    ctx_out_string(out, "It is ending, or has no memory left for a profile\n");
  return outcome.is_saved;
}

void ctx_output_with_symbols(void (*function)(void *), void *argument) {
  submit((struct job){.action = CALL, .function = function, .argument = argument});
}

void ctx_output_finish(enum ctx_ending ending, const char *how) {
  submit((struct job){.action = FINISH, .ending = ending, .how = how});
}

void ctx_output_may_finish(const char *how) {
  submit((struct job){.action = MAY_FINISH, .how = how});
}

void ctx_output_did_not_finish(void) { submit((struct job){.action = WITHDRAW}); }

void ctx_output_forked(void) {
  /* Another thread of the parent may have been in the middle of a job. */
  if (atomic_exchange(&lock, FREE) != FREE)
    arena = (struct ctx_arena){0};
  *provisional_path = '\0';
  ctx_run_forked();
  ctx_save_forked();
  ctx_log_forked();
}

void ctx_output_init(void) {
  static struct ctx_arena lasting;
  if (_setjmp(lasting.exhausted))
    ctx_die("no memory is left to start");
  if (*ctx_options.suppressions) {
    const char *error =
        ctx_suppressions_load(&lasting, ctx_options.suppressions,
                              ctx_analysis_names() + CTX_BUILT_IN_COUNT, &suppressions);
    if (error)
      ctx_die("%s", error);
  }
  ctx_run_init(&lasting);
  ctx_family_init();
  ctx_log_init(ctx_run.directory, ctx_options.log_path);
  ctx_save_init(&lasting);
}
