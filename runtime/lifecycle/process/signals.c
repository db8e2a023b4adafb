/* signals.c: stands in for the default action of the signals that end a process.
 *
 * Invariant: the kernel holds the program's own action, except where that is SIG_DFL or is about to
 * become so through SA_RESETHAND. There it holds a handler of ours, `hidden` holds the program's
 * action, and every query is answered from that. Where such a handler would change how the process
 * ends, there is none. */
#include "lifecycle/process/signals.h"

#include "common/support/out.h"
#include "common/support/syscall.h"
#include "core/base/process.h"
#include "core/clients/sync_events.h"
#include "interceptors/interpose.h"
#include "interceptors/signal_stack.h"
#include "lifecycle/output/output.h"
#include "platform/system.h"

#include <errno.h>
#include <signal.h>
#include <ucontext.h>

/* The real-time signals are fatal too. */
static const struct {
  const char *name;
  bool is_crash;
} fatal[NSIG] = {
#define CRASH(signal) [signal] = {#signal, true}
#define REQUEST(signal) [signal] = {#signal, false}
    CRASH(SIGSEGV),   CRASH(SIGBUS),      CRASH(SIGFPE),      CRASH(SIGILL),    CRASH(SIGTRAP),
    CRASH(SIGABRT),   CRASH(SIGSYS),      REQUEST(SIGINT),    REQUEST(SIGTERM), REQUEST(SIGHUP),
    REQUEST(SIGQUIT), REQUEST(SIGPIPE),   REQUEST(SIGALRM),   REQUEST(SIGUSR1), REQUEST(SIGUSR2),
    REQUEST(SIGXCPU), REQUEST(SIGXFSZ),   REQUEST(SIGVTALRM), REQUEST(SIGPROF), REQUEST(SIGIO),
    REQUEST(SIGPWR),  REQUEST(SIGSTKFLT),
};

/* The first process of a container ignores what it has no handler for. */
static bool is_init;
/* A sandbox may forbid what a handler needs in order to end the process by its signal. */
static bool can_raise;

static struct sigaction hidden[NSIG];

static int real_sigaction(int number, const struct sigaction *action, struct sigaction *old);
static void stand_in(int number);

static bool is_fatal(int number) {
  return number > 0 && number < NSIG && (fatal[number].name || number >= SIGRTMIN);
}

static void on_default(int number, siginfo_t *info, void *context) {
  /* Code that got round our sigaction may chain to us, where it would have skipped SIG_DFL. */
  struct sigaction action;
  if (real_sigaction(number, NULL, &action) ||
      (action.sa_sigaction != on_default && action.sa_handler != SIG_DFL))
    return;
  char real_time[sizeof "SIGRTMIN+00"];
  ctx_format(real_time, sizeof real_time, "SIGRTMIN+%d", number - SIGRTMIN);
  ctx_output_finish(fatal[number].is_crash ? CTX_ENDING_CRASH : CTX_ENDING_SUDDEN,
                    fatal[number].name ? fatal[number].name : real_time);

  /* The signal comes again as we return, so a core dump shows the program's own registers. */
  real_sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
  long pid = ctx_process_id(), tid = ctx_task_id();
  if (ctx_syscall(SYS_rt_tgsigqueueinfo, pid, tid, number, info) &&
      ctx_syscall(SYS_tgkill, pid, tid, number) && pid)
    ctx_syscall(SYS_kill, pid, number);
  *(uint64_t *)&((ucontext_t *)context)->uc_sigmask = ~((uint64_t)1 << (number - 1));
}

/* The kernel has just reset the action to SIG_DFL. */
static void on_one_shot(int number, siginfo_t *info, void *context) {
  void (*handler)(int, siginfo_t *, void *) = hidden[number].sa_sigaction;
  if (ctx_is_own_process())
    stand_in(number);
  if (handler) __attribute__
    ((musttail)) return handler(number, info, context);
}

static bool is_stand_in(sighandler_t handler) {
  return (void *)handler == (void *)on_default || (void *)handler == (void *)on_one_shot;
}

static bool is_wanted(int number) { return can_raise && (!is_init || fatal[number].is_crash); }

/* Restores the invariant after the program's action has changed. */
static void stand_in(int number) {
  struct sigaction program, ours, replaced;
  if (!is_wanted(number) || real_sigaction(number, NULL, &program) ||
      program.sa_handler == SIG_IGN || is_stand_in(program.sa_handler))
    return;
  if (program.sa_handler == SIG_DFL) {
    ours = (struct sigaction){.sa_sigaction = on_default, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigfillset(&ours.sa_mask);
  } else if (program.sa_flags & SA_RESETHAND) {
    ours = program;
    ours.sa_sigaction = on_one_shot;
  } else {
    return;
  }
  hidden[number] = program;
  real_sigaction(number, &ours, &replaced);
  if (replaced.sa_handler != program.sa_handler) /* Another thread got in between. */
    real_sigaction(number, &replaced, NULL);
}

static void before_change(sighandler_t handler) {
  if (CTX_WANTS(on_sync) && handler != SIG_DFL && handler != SIG_IGN && ctx_is_own_process())
    ctx_sync_install_handler((const void *)handler);
}

static void after_change(int number) {
  if (is_fatal(number) && ctx_is_own_process())
    stand_in(number);
}

CTX_BOUND_INTERCEPTOR(int, sigaction, int number, const struct sigaction *action,
                      struct sigaction *old) {
  if (action)
    before_change(action->sa_handler);
  int result = CTX_REAL(sigaction)(number, action, old);
  if (result || !is_fatal(number))
    return result;
  if (old && is_stand_in(old->sa_handler))
    *old = hidden[number];
  if (action)
    after_change(number);
  return 0;
}

static int real_sigaction(int number, const struct sigaction *action, struct sigaction *old) {
  return CTX_REAL(sigaction)(number, action, old);
}

/* libc's older interfaces reach the kernel without passing through sigaction. */
#define SIGNAL_INTERCEPTOR(name)                                                                   \
  CTX_BOUND_INTERCEPTOR(sighandler_t, name, int number, sighandler_t handler) {                    \
    before_change(handler);                                                                        \
    sighandler_t old = CTX_REAL(name)(number, handler);                                            \
    if (is_fatal(number) && is_stand_in(old))                                                      \
      old = hidden[number].sa_handler;                                                             \
    after_change(number);                                                                          \
    return old;                                                                                    \
  }

SIGNAL_INTERCEPTOR(signal)
SIGNAL_INTERCEPTOR(bsd_signal)
SIGNAL_INTERCEPTOR(sysv_signal)
SIGNAL_INTERCEPTOR(__sysv_signal) /* What `signal` means in strict ISO C. */
SIGNAL_INTERCEPTOR(sigset)

/* If SIGABRT is ignored or its handler returns, libc sets SIG_DFL where we cannot see it. */
CTX_BOUND_INTERCEPTOR(void, abort, void) {
  if (can_raise && ctx_is_own_process()) {
    const uint64_t mask = 1 << (SIGABRT - 1);
    ctx_syscall(SYS_rt_sigprocmask, SIG_UNBLOCK, &mask, 0, sizeof mask);
    raise(SIGABRT);
    ctx_intercept_sigaction(SIGABRT, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
  }
  CTX_REAL(abort)();
}

static struct sigaction before_assert;

static void on_failed_assert(int number, siginfo_t *info, void *context) {
  struct sigaction program = before_assert;
  if (!(program.sa_flags & SA_RESETHAND)) /* The handler may jump away. */
    real_sigaction(number, &program, NULL);
  if (program.sa_handler != SIG_IGN)
    program.sa_sigaction(number, info, context);
  ctx_output_finish(CTX_ENDING_EXIT, fatal[number].name); /* libc raises it once more. */
}

/* This reaches libc's abort directly, so the last chance is when the program's handler returns. */
CTX_BOUND_INTERCEPTOR(void, __assert_fail, const char *test, const char *file, unsigned line,
                      const char *function) {
  struct sigaction action;
  if (can_raise && ctx_is_own_process() && !real_sigaction(SIGABRT, NULL, &action) &&
      action.sa_handler != SIG_DFL && action.sa_sigaction != on_default &&
      action.sa_sigaction != on_failed_assert) {
    before_assert = action;
    action.sa_sigaction = on_failed_assert;
    real_sigaction(SIGABRT, &action, NULL);
  }
  CTX_REAL(__assert_fail)(test, file, line, function);
}

static void step_down(int number) {
  struct sigaction action;
  if (!real_sigaction(number, NULL, &action) && is_stand_in(action.sa_handler))
    real_sigaction(number, &hidden[number], NULL);
}

static void review(void) {
  long pid = ctx_process_id(), tid = ctx_task_id();
  bool could_raise = can_raise, was_init = is_init;
  is_init = pid == 1;
  can_raise =
      pid && tid && ctx_may_syscall(SYS_rt_sigaction, SIGTERM) &&
      ctx_may_syscall(SYS_rt_sigreturn) &&
      (ctx_may_syscall(SYS_tgkill, pid, tid, SIGTERM) || ctx_may_syscall(SYS_kill, pid, SIGTERM));
  if (can_raise == could_raise && (is_init == was_init || !can_raise))
    return;
  int saved_errno = errno;
  for (int number = 1; number < NSIG; number++)
    if (is_fatal(number))
      (is_wanted(number) ? stand_in : step_down)(number);
  errno = saved_errno;
}

void ctx_signals_review(void) {
  if (ctx_is_own_process())
    review();
}

void ctx_signals_init(void) {
  ctx_signal_stack_attach();
  review();
}
