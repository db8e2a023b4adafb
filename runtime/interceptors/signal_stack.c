/* signal_stack.c: a stack is never freed. A new thread takes over one whose owner has gone, so
 * nothing has to run when a thread ends, and there are not many more stacks than there were threads
 * at one time. */
#include "interceptors/signal_stack.h"

#include "common/support/pages.h"
#include "common/support/syscall.h"
#include "core/base/process.h"
#include "interceptors/interpose.h"
#include "platform/layout.h"
#include "platform/system.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>

/* Far more than we need, because the program's SA_ONSTACK handlers run here too. */
enum { GUARD_SIZE = CTX_LARGEST_PAGE, STACK_SIZE = 256 << 10 };
enum { MAX_STACKS = 1 << 16, PROBES = 8 };

static struct slot {
  _Atomic int owner;
  char *base;
} slots[MAX_STACKS];
static _Atomic unsigned slot_count, next_probe;
static _Thread_local struct slot *own;

static struct slot *take_over(int tid) {
  long pid = ctx_process_id();
  unsigned count = slot_count < MAX_STACKS ? slot_count : MAX_STACKS;
  for (unsigned i = 0; i < PROBES && i < count; i++) {
    struct slot *slot = &slots[next_probe++ % count];
    int owner = slot->owner;
    if (owner && (owner == tid || ctx_syscall(SYS_tgkill, pid, owner, 0) == -ESRCH) &&
        atomic_compare_exchange_strong(&slot->owner, &owner, tid))
      return slot;
  }
  return NULL;
}

static struct slot *create(int tid) {
  unsigned index = slot_count++;
  char *pages = index < MAX_STACKS ? ctx_pages_map(GUARD_SIZE + STACK_SIZE) : NULL;
  if (!pages)
    return NULL;
  ctx_syscall(SYS_mprotect, pages, GUARD_SIZE, PROT_NONE);
  slots[index].base = pages + GUARD_SIZE;
  slots[index].owner = tid;
  return &slots[index];
}

void ctx_signal_stack_attach(void) {
  stack_t current = {0};
  if (ctx_syscall(SYS_sigaltstack, 0, &current) || !(current.ss_flags & SS_DISABLE))
    return;
  int tid = (int)ctx_task_id();
  if (own || (own = take_over(tid)) || (own = create(tid)))
    ctx_syscall(SYS_sigaltstack, &((stack_t){.ss_sp = own->base, .ss_size = STACK_SIZE}));
}

void ctx_signal_stack_forked(void) {
  if (own)
    own->owner = (int)ctx_task_id();
}

CTX_BOUND_INTERCEPTOR(int, sigaltstack, const stack_t *stack, stack_t *old) {
  int result = CTX_REAL(sigaltstack)(stack, old);
  if (result)
    return result;
  if (old && own && old->ss_sp == own->base)
    *old = (stack_t){.ss_flags = SS_DISABLE};
  if (stack && ctx_is_own_process())
    ctx_signal_stack_attach();
  return 0;
}
