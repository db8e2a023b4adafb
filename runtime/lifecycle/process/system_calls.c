/* system_calls.c: prctl and syscall, through which a program installs a seccomp filter, or ends
 * without libc's usual functions. Both targets pass variadic integers as they do named ones. */
#include "common/support/syscall.h"
#include "interceptors/interpose.h"
#include "lifecycle/output/output.h"
#include "lifecycle/process/exec.h"
#include "lifecycle/process/signals.h"
#include "platform/clock.h"
#include "platform/seccomp.h"

#include <linux/fcntl.h>
#include <linux/prctl.h>
#include <linux/seccomp.h>
#include <stddef.h>

static struct ctx_seccomp_filter *before_filter(bool is_strict, long program) {
  ctx_clock.is_forbidden |= is_strict;
  struct ctx_seccomp_filter *filter =
      is_strict ? ctx_seccomp_add_strict() : ctx_seccomp_add((const struct sock_fprog *)program);
  if (filter)
    ctx_signals_review();
  return filter;
}

static long after_filter(struct ctx_seccomp_filter *filter, long result) {
  if (filter && result < 0) {
    ctx_seccomp_remove(filter);
    ctx_signals_review();
  }
  return result;
}

static struct ctx_seccomp_filter *before_prctl(int option, long a, long b) {
  ctx_clock.is_forbidden |= option == PR_SET_TSC && (unsigned)a == PR_TSC_SIGSEGV;
  return option == PR_SET_SECCOMP ? before_filter(a == SECCOMP_MODE_STRICT, b) : NULL;
}

CTX_BOUND_INTERCEPTOR(int, prctl, int option, long a, long b, long c, long d) {
  struct ctx_seccomp_filter *filter = before_prctl(option, a, b);
  return (int)after_filter(filter, CTX_REAL(prctl)(option, a, b, c, d));
}

CTX_BOUND_INTERCEPTOR(long, syscall, long number, long a, long b, long c, long d, long e, long f) {
  struct ctx_seccomp_filter *filter = NULL;
  if (number == SYS_seccomp && (unsigned)a <= SECCOMP_SET_MODE_FILTER)
    filter = before_filter((unsigned)a == SECCOMP_SET_MODE_STRICT, c);
  else if (number == SYS_prctl)
    filter = before_prctl((int)a, b, c);
  else if (number == SYS_exit_group)
    ctx_output_finish(CTX_ENDING_SUDDEN, "_exit");
  else if (number == SYS_execve || number == SYS_execveat)
    return CTX_EXEC(number == SYS_execve ? ctx_may_run(AT_FDCWD, (const char *)a)
                                         : ctx_may_run((int)a, (const char *)b),
                    CTX_REAL(syscall)(number, a, b, c, d, e, f));
  if (filter)
    return after_filter(filter, CTX_REAL(syscall)(number, a, b, c, d, e, f));
  /* A child of clone may return from this on another stack. */
  __attribute__((musttail)) return CTX_REAL(syscall)(number, a, b, c, d, e, f);
}
