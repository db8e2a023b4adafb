/* syscall.h: system calls that bypass libc, and with it errno, cancellation, interceptors and
 * relocations. A failure returns the negated error number. */
#ifndef CTX_SUPPORT_SYSCALL_H
#define CTX_SUPPORT_SYSCALL_H

#include <stdbool.h>
#include <sys/syscall.h>

static inline long ctx_syscall6(long number, long a, long b, long c, long d, long e, long f) {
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
#define ctx_syscall(...) CTX_SYSCALL_PADDED(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define CTX_SYSCALL_PADDED(number, a, b, c, d, e, f, ...)                                          \
  ctx_syscall6(number, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))

static inline bool ctx_syscall_failed(long result) { return result < 0 && result >= -4095; }

#endif
