// A library that walks the stack with the runtime's unwinder and with libunwind at each entry to
// a function of the program, and ends it unless every frame is the same.
#define UNW_LOCAL_ONLY
#include "platform/unwind.h"

#include <libunwind.h>
#include <stdio.h>
#include <unistd.h>

enum { DEEPEST = 256,
       SLOTS = 1 << 12,
       WALKS_OF_A_SITE = 100 };

// The linker gives these to the runtime alone.
const char ctx_text_begin[1], ctx_text_end[1];

static _Atomic unsigned long frames;

static _Noreturn void fail(size_t depth, uintptr_t ours, uintptr_t theirs) {
  dprintf(STDERR_FILENO, "frame %zu is %#lx, but %#lx to libunwind\n", depth, ours, theirs);
  _exit(1);
}

__attribute__((noinline)) static void compare(void) {
  uintptr_t ours[DEEPEST], reached;
  size_t count = ctx_unwind(ours, DEEPEST, &reached), depth = 1;
  unw_context_t context;
  unw_cursor_t cursor;
  unw_getcontext(&context);
  unw_init_local(&cursor, &context);
  for (unw_word_t theirs; depth < DEEPEST && unw_step(&cursor) > 0; depth++) {
    unw_get_reg(&cursor, UNW_REG_IP, &theirs);
    if (depth >= count || ours[depth] != theirs + ctx_is_signal_return(ours[depth - 1]))
      fail(depth, depth < count ? ours[depth] : 0, theirs);
  }
  if (depth < count)
    fail(depth, ours[depth], 0);
  frames += depth;
}

void __cyg_profile_func_enter(void *function, void *caller) {
  static _Atomic unsigned walks[SLOTS];
  if (walks[((uintptr_t)function * 31 + (uintptr_t)caller) % SLOTS]++ < WALKS_OF_A_SITE)
    compare();
}

void __cyg_profile_func_exit(void *function, void *caller) { (void)function, (void)caller; }

__attribute__((destructor)) static void report(void) {
  dprintf(STDERR_FILENO, "%lu frames agree\n", frames);
}
