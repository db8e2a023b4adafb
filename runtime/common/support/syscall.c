#include "common/support/syscall.h"

bool (*_Atomic ctx_syscall_filter)(long number, const long arguments[CTX_SYSCALL_ARGUMENTS]);

bool ctx_syscall_passes(long number, long a, long b, long c, long d, long e, long f) {
  return ctx_syscall_filter(number, (const long[]){a, b, c, d, e, f});
}
