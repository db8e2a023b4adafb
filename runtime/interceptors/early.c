/* early.c: a static executable's ifunc resolvers run before libc has set up thread-local storage.
 * The instrumented functions that they call get a stand-in, which libc then replaces. */
#include "common/support/pages.h"
#include "common/support/syscall.h"
#include "ctxsan/abi.h"

#ifdef CTX_STATIC_LINK
enum { SIZE = 64 << 20, DESCRIPTOR = 4096 };

#ifdef __x86_64__
#include <asm/prctl.h>

void __ctxsan_resolving(void) {
  uintptr_t current = 0;
  if (ctx_syscall(SYS_arch_prctl, ARCH_GET_FS, &current) || current)
    return;
  char *storage = ctx_pages_map(SIZE);
  if (!storage)
    return;
  /* The variables lie below the thread pointer, whose first word points to itself. */
  void **self = (void **)(storage + SIZE - DESCRIPTOR);
  *self = (void *)self;
  ctx_syscall(SYS_arch_prctl, ARCH_SET_FS, self);
}
#else
void __ctxsan_resolving(void) {
  char *storage = __builtin_arm_rsr64("tpidr_el0") ? NULL : ctx_pages_map(SIZE);
  if (storage) /* The variables lie above the thread pointer. */
    __builtin_arm_wsr64("tpidr_el0", (uintptr_t)storage + DESCRIPTOR);
}
#endif
#endif
