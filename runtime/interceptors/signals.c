/* signals.c: stands in for the default action of the signals that end a process.
 *
 * Invariant: the kernel holds the program's own action, except where that is SIG_DFL or is about to
 * become so through SA_RESETHAND. There it holds a handler of ours, `hidden` holds the program's
 * action, and every query is answered from that. */
#include "interceptors/signals.h"

#include "core/output/output.h"
#include "interceptors/interpose.h"
#include "support/syscall.h"

#include <signal.h>
#include <ucontext.h>

static const struct {
  const char *name;
  enum ctx_ending ending;
} fatal[SIGSYS + 1] = {
#define CRASH(signal) [signal] = {#signal, CTX_ENDING_CRASH}
#define REQUEST(signal) [signal] = {#signal, CTX_ENDING_SUDDEN}
    CRASH(SIGSEGV), CRASH(SIGBUS),   CRASH(SIGFPE),    CRASH(SIGILL),   CRASH(SIGTRAP),
    CRASH(SIGABRT), REQUEST(SIGINT), REQUEST(SIGTERM), REQUEST(SIGHUP), REQUEST(SIGQUIT),
};
enum { SIGNALS = sizeof fatal / sizeof *fatal };

static struct sigaction hidden[SIGNALS];

static int real_sigaction(int number, const struct sigaction *action, struct sigaction *old);
static void stand_in(int number);

static bool is_fatal(int number) { return number > 0 && number < SIGNALS && fatal[number].name; }

static void on_default(int number, siginfo_t *info, void *context) {
  /* Code that got round our sigaction may chain to us, where it would have skipped SIG_DFL. */
  struct sigaction action;
  if (real_sigaction(number, NULL, &action) ||
      (action.sa_sigaction != on_default && action.sa_handler != SIG_DFL))
    return;
  ctx_output_finish(fatal[number].ending, fatal[number].name);

  /* The signal comes again as we return, so a core dump shows the program's own registers. */
  real_sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
  long pid = ctx_syscall(SYS_getpid), tid = ctx_syscall(SYS_gettid);
  if (ctx_syscall(SYS_rt_tgsigqueueinfo, pid, tid, number, info))
    ctx_syscall(SYS_tgkill, pid, tid, number);
  *(uint64_t *)&((ucontext_t *)context)->uc_sigmask = ~((uint64_t)1 << (number - 1));
}

/* The kernel has just reset the action to SIG_DFL. */
static void on_one_shot(int number, siginfo_t *info, void *context) {
  void (*handler)(int, siginfo_t *, void *) = hidden[number].sa_sigaction;
  if (ctx_output_is_ours())
    stand_in(number);
  if (handler) __attribute__
    ((musttail)) return handler(number, info, context);
}

static bool is_stand_in(sighandler_t handler) {
  return (void *)handler == (void *)on_default || (void *)handler == (void *)on_one_shot;
}

/* Restores the invariant after the program's action has changed. */
static void stand_in(int number) {
  /* The first process of a container ignores what it has no handler for. */
  if (fatal[number].ending != CTX_ENDING_CRASH && ctx_syscall(SYS_getpid) == 1)
    return;
  struct sigaction program, ours, replaced;
  if (real_sigaction(number, NULL, &program) || program.sa_handler == SIG_IGN ||
      is_stand_in(program.sa_handler))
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

static void after_change(int number) {
  if (is_fatal(number) && ctx_output_is_ours())
    stand_in(number);
}

CTX_BOUND_INTERCEPTOR(int, sigaction, int number, const struct sigaction *action,
                      struct sigaction *old) {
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
  if (ctx_output_is_ours()) {
    const uint64_t mask = 1 << (SIGABRT - 1);
    ctx_syscall(SYS_rt_sigprocmask, SIG_UNBLOCK, &mask, 0, sizeof mask);
    raise(SIGABRT);
    ctx_intercept_sigaction(SIGABRT, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
  }
  CTX_REAL(abort)();
}

void ctx_signals_init(void) {
  ctx_signal_stack_attach();
  for (int number = 1; number < SIGNALS; number++)
    if (is_fatal(number))
      stand_in(number);
}
