#include "platform/room.h"

#include "platform/growing.h"
#include "platform/layout.h"
#include "platform/peek.h"
#include "platform/system.h"
#include "support/digits.h"
#include "support/syscall.h"

#include <elf.h>
#include <sys/auxv.h>
#include <sys/mman.h>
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

uint64_t ctx_stack_limit(void) { return limit_of(RLIMIT_STACK).rlim_cur; }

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

static size_t enlarged(size_t size) {
  if (size > SIZE_MAX / STACK_GROWTH)
    return size;
  size_t extra = size * (STACK_GROWTH - 1);
  return size + (extra < MOST_EXTRA_STACK ? extra : MOST_EXTRA_STACK);
}

size_t ctx_enlarged_stack(size_t size) {
  return ctx_address_space_limit() == CTX_UNLIMITED ? enlarged(size) : size;
}

static int stack_access(void) {
  const Elf64_Phdr *headers = (const Elf64_Phdr *)getauxval(AT_PHDR);
  for (size_t i = 0; i < getauxval(AT_PHNUM); i++)
    if (headers[i].p_type == PT_GNU_STACK && headers[i].p_flags & PF_X)
      return PROT_READ | PROT_WRITE | PROT_EXEC;
  return PROT_READ | PROT_WRITE;
}

static uintptr_t top_of_main_stack(void) {
  uintptr_t top = getauxval(AT_EXECFN) & -CTX_PAGE;
  while (ctx_page_is_readable(top))
    top += CTX_PAGE;
  return top;
}

/* The limit holds for each mapping that grows, and not for their sum. So a page planted where the
 * stack must stop carries it on for as far again, whatever the hard limit is. */
void ctx_enlarge_main_stack(void) {
  static uintptr_t top, planted[STACK_GROWTH - 1];
  static size_t count;
  if (!ctx_pages_can_grow())
    return;
  if (!top)
    top = top_of_main_stack();
  uintptr_t here = (uintptr_t)__builtin_frame_address(0);
  if (count && (here < planted[0] + CTX_PAGE || here > top)) /* They may be in use. */
    return;
  while (count)
    ctx_syscall(SYS_munmap, planted[--count], CTX_PAGE);
  uint64_t limit = ctx_stack_limit() & -CTX_PAGE, wanted = enlarged(limit);
  for (uint64_t depth = limit; depth < wanted && wanted < top; depth += limit) {
    if (!ctx_plant_page(top - depth - CTX_PAGE, stack_access()))
      break;
    planted[count++] = top - depth - CTX_PAGE;
  }
}
