#include "core/base/lock.h"

#include "common/support/syscall.h"
#include "core/base/common.h"

#include <linux/futex.h>
#include <signal.h>

enum { FREE, HELD, CONTENDED };

static uint32_t word;
static uint64_t holders_signals;
static _Thread_local unsigned depth;

void ctx_lock(void) {
  if (depth) {
    depth++;
    return;
  }
  uint64_t all = UINT64_MAX, before = 0;
  ctx_syscall(SYS_rt_sigprocmask, SIG_SETMASK, &all, &before, sizeof all);
  uint32_t expected = FREE;
  if (!CTX_SWAP_IF(word, &expected, HELD))
    while (__atomic_exchange_n(&word, CONTENDED, __ATOMIC_ACQUIRE) != FREE)
      ctx_syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, CONTENDED);
  depth = 1;
  holders_signals = before;
}

void ctx_unlock(void) {
  if (--depth)
    return;
  uint64_t before = holders_signals;
  if (__atomic_exchange_n(&word, FREE, __ATOMIC_RELEASE) == CONTENDED)
    ctx_syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, 1);
  ctx_syscall(SYS_rt_sigprocmask, SIG_SETMASK, &before, 0, sizeof before);
}
