#include "platform/limits.h"

#include "common/support/digits.h"
#include "common/support/syscall.h"
#include "platform/growing.h"
#include "platform/layout.h"
#include "platform/peek.h"
#include "platform/system.h"

#include <elf.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>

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

size_t ctx_enlarged_stack(size_t size) {
  if (size > SIZE_MAX / STACK_GROWTH)
    return size;
  size_t extra = size * (STACK_GROWTH - 1);
  return size + (extra < MOST_EXTRA_STACK ? extra : MOST_EXTRA_STACK);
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
  uint64_t limit = ctx_stack_limit() & -CTX_PAGE, wanted = ctx_enlarged_stack(limit);
  for (uint64_t depth = limit; depth < wanted && wanted < top; depth += limit) {
    if (!ctx_plant_page(top - depth - CTX_PAGE, stack_access()))
      break;
    planted[count++] = top - depth - CTX_PAGE;
  }
}

void ctx_hollow_stack(uintptr_t top, size_t size) {
  enum { MARGIN = 1 << 16 }; /* For what libc keeps above `top`. */
  uintptr_t begin = (top - ctx_enlarged_stack(size) + MARGIN + CTX_PAGE) & -CTX_PAGE;
  uintptr_t end = (top - size) & -CTX_PAGE;
  if (begin < end)
    ctx_pages_hollow((void *)begin, end - begin, stack_access());
}
