/* syscall.h: system calls that bypass libc, and with it errno, cancellation, interceptors and
 * relocations. A failure returns the negated error number. A call that the program's seccomp filter
 * would stop is not made, and fails with ENOSYS. */
#ifndef CTX_COMMON_SUPPORT_SYSCALL_H
#define CTX_COMMON_SUPPORT_SYSCALL_H

#include <errno.h>
#include <stdbool.h>
#include <sys/syscall.h>

/* Old headers lack these, though the kernel may have them. All processors share their numbers. */
#ifndef SYS_pidfd_open
#define SYS_pidfd_open 434
#endif
#ifndef SYS_close_range
#define SYS_close_range 436
#endif
#ifndef SYS_openat2
#define SYS_openat2 437
#endif
#ifndef SYS_faccessat2
#define SYS_faccessat2 439
#endif

enum { CTX_SYSCALL_ARGUMENTS = 6 };

/* Null until platform/seccomp.h has a filter. */
__attribute__((visibility("hidden"))) extern bool (*_Atomic ctx_syscall_filter)(
    long number, const long arguments[CTX_SYSCALL_ARGUMENTS]);
__attribute__((cold)) bool ctx_syscall_passes(long number, long a, long b, long c, long d, long e,
                                              long f);

static inline bool ctx_may_syscall6(long number, long a, long b, long c, long d, long e, long f) {
  return !ctx_syscall_filter || ctx_syscall_passes(number, a, b, c, d, e, f);
}

static inline long ctx_syscall6(long number, long a, long b, long c, long d, long e, long f) {
  if (!ctx_may_syscall6(number, a, b, c, d, e, f))
    return -ENOSYS;
#if defined(__x86_64__)
  register long r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = f;
  __asm__ volatile("syscall"
                   : "+a"(number)
                   : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                   : "rcx", "r11", "memory");
  return number;
#elif defined(__aarch64__)
  register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x1 __asm__("x1") = b;
  register long x2 __asm__("x2") = c, x3 __asm__("x3") = d, x4 __asm__("x4") = e;
  register long x5 __asm__("x5") = f;
  __asm__ volatile("svc 0"
                   : "+r"(x0)
                   : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
                   : "memory");
  return x0;
#else
#error "CtxSan supports x86-64 and AArch64"
#endif
}

/* ctx_syscall(SYS_name, arguments...) with up to six arguments. */
#define ctx_syscall(...) CTX_SYSCALL_PADDED(ctx_syscall6, __VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
/* Whether that would reach the kernel. Ask before libc makes a call for us. */
#define ctx_may_syscall(...) CTX_SYSCALL_PADDED(ctx_may_syscall6, __VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define CTX_SYSCALL_PADDED(function, number, a, b, c, d, e, f, ...)                                \
  function(number, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))

static inline bool ctx_syscall_failed(long result) { return result < 0 && result >= -4095; }

#endif
