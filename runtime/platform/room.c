#include "platform/room.h"

#include "platform/layout.h"
#include "platform/system.h"
#include "support/digits.h"
#include "support/syscall.h"

#include <sys/auxv.h>
#include <sys/resource.h>
#include <time.h>

enum { STACK_GROWTH = 6, MOST_EXTRA_STACK = 1 << 30 };

static struct rlimit limit_of(int resource) {
  struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
  ctx_syscall(SYS_prlimit64, 0, resource, 0, &limit);
  return limit;
}

uint64_t ctx_address_space_limit(void) { return limit_of(RLIMIT_AS).rlim_cur; }

uint64_t ctx_address_space_used(void) {
  char text[24] = {0};
  ctx_read_file("/proc/self/statm", text, sizeof text - 1);
  return ctx_take_digits(&(const char *){text}) * CTX_PAGE;
}

/* A thread lingers in the kernel for a moment after it has been joined. */
bool ctx_is_last_thread(void) {
  enum { LINKS_WITH_ONE_THREAD = 3, TRIES = 10 };
  struct stat tasks = {0};
  for (int i = 0; i < TRIES && !ctx_stat("/proc/self/task", &tasks); i++) {
    if (tasks.st_nlink == LINKS_WITH_ONE_THREAD)
      return true;
    ctx_syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = 1000000});
  }
  return false;
}

size_t ctx_enlarged_stack(size_t size) {
  if (size > SIZE_MAX / STACK_GROWTH || ctx_address_space_limit() != CTX_UNLIMITED)
    return size;
  size_t extra = size * (STACK_GROWTH - 1);
  return size + (extra < MOST_EXTRA_STACK ? extra : MOST_EXTRA_STACK);
}

/* The kernel checks the limit only when the stack grows, and it grows to any address that is
 * touched. A system call does the touching, so failure is no fault; and it only reads, so no page
 * is used and nothing else that may lie there is harmed. */
void ctx_enlarge_main_stack(void) {
  enum { ARGUMENTS = 1 << 16 };
  struct rlimit given = limit_of(RLIMIT_STACK), raised = given;
  size_t wanted = ctx_enlarged_stack(given.rlim_cur);
  raised.rlim_cur = wanted < given.rlim_max ? wanted : given.rlim_max;
  uintptr_t top = getauxval(AT_EXECFN);
  if (raised.rlim_cur <= given.rlim_cur + ARGUMENTS || top < raised.rlim_cur ||
      ctx_syscall(SYS_prlimit64, 0, RLIMIT_STACK, &raised, 0))
    return;
  ctx_syscall(SYS_rt_sigprocmask, -1, (top - raised.rlim_cur + ARGUMENTS) & -8, 0, 8);
  ctx_syscall(SYS_prlimit64, 0, RLIMIT_STACK, &given, 0);
}
