#include "core/contexts/thread.h"

#include "common/profile/profile.h"
#include "common/support/pages.h"
#include "common/support/syscall.h"
#include "core/base/lock.h"
#include "core/base/losses.h"
#include "core/base/options.h"
#include "core/contexts/credits.h"
#include "core/contexts/retired.h"
#include "core/contexts/samples.h"
#include "core/contexts/thread_ids.h"
#include "core/contexts/timer.h"
#include "core/contexts/tree.h"
#include "platform/modules.h"
#include "platform/peek.h"
#include "platform/system.h"

#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <string.h>

enum { FREE = -1, STARTING = 0, CHECKED_AT_ONCE = 16 };

struct ctx_thread *ctx_threads;
uint32_t ctx_thread_count = 1; /* The main thread, whether or not it runs instrumented code. */
_Thread_local struct ctx_thread *ctx_own_thread;

struct ctx_thread_hooks ctx_thread_hooks;

static struct ctx_pool pool;
static struct ctx_thread *last_checked;

/* Asking the kernel is surer than a destructor, after which a thread may still run code. */
static bool has_gone(const struct ctx_thread *thread, long process) {
  int32_t id = CTX_LOAD(thread->id);
  return id == FREE || (id != STARTING && ctx_syscall(SYS_tgkill, process, id, 0) == -ESRCH);
}

bool ctx_thread_has_gone(const struct ctx_thread *thread) {
  return has_gone(thread, ctx_process_id());
}

/* Looks at the newest records, and at a few of the others in turn. */
static struct ctx_thread *find_unused(void) {
  long process = ctx_process_id();
  struct ctx_thread *thread = ctx_threads;
  for (unsigned i = 0; thread && i < CHECKED_AT_ONCE; i++, thread = thread->next)
    if (has_gone(thread, process))
      return thread;
  for (unsigned i = 0; thread && i < CHECKED_AT_ONCE; i++) {
    last_checked = last_checked && last_checked->next ? last_checked->next : thread;
    if (has_gone(last_checked, process))
      return last_checked;
  }
  return NULL;
}

/* `origin` is the call word of the call that creates the thread, or 0. */
static struct ctx_thread *take_record(uint64_t origin, bool is_main) {
  ctx_lock();
  uint32_t number = is_main ? 0 : ctx_thread_count++;
  uint32_t serial = number;
  if (!is_main)
    ctx_thread_hooks.on_record();
  struct ctx_thread *thread = find_unused();
  if (!thread) {
    thread = ctx_pool_require(&pool, sizeof *thread + 64); /* Its own cache lines. */
    thread->next = ctx_threads;
    CTX_STORE(ctx_threads, thread);
  } else if (!ctx_retire(thread)) {
    CTX_ADD(ctx_losses.threads, thread->number == CTX_THREAD_MANY ? 1 : 2);
    number = CTX_THREAD_MANY;
  }
  thread->number = number;
  thread->serial = serial;
  thread->id = STARTING;
  thread->start = (struct ctx_thread_start){0};
  thread->outermost = NULL;
  thread->root = ctx_tree_root(thread, origin, 0);
  ctx_unlock();
  return thread;
}

#ifdef __aarch64__
static size_t size_of_thread_locals = 2 * sizeof(void *); /* glibc's own words come first. */

/* The first modules' variables follow the thread pointer in turn, and the others' are elsewhere. */
static int add_thread_locals(struct dl_phdr_info *module, size_t size, void *unused) {
  (void)size, (void)unused;
  const Elf64_Phdr *header = ctx_image_header(
      &(struct ctx_image){.headers = module->dlpi_phdr, .header_count = module->dlpi_phnum},
      PT_TLS);
  if (!header)
    return 0;
  size_t next = ctx_round_up(size_of_thread_locals, ctx_max(header->p_align, 1));
  size_t begin = *module->dlpi_name
                     ? (uintptr_t)module->dlpi_tls_data - (uintptr_t)__builtin_thread_pointer()
                     : next;
  if (begin < next + header->p_align)
    size_of_thread_locals = ctx_max(size_of_thread_locals, begin + header->p_memsz);
  return 0;
}
#endif

void ctx_threads_init(void) {
#ifdef __aarch64__
  dl_iterate_phdr(add_thread_locals, NULL);
#endif
  ctx_thread();
}

/* glibc puts a thread's descriptor and its thread-local variables at the top of its stack. */
static uintptr_t end_of_thread_locals(void) {
#ifdef __x86_64__
  return (uintptr_t)pthread_self();
#else
  /* It leaves some room for the modules that are opened later, and then the mapping ends. */
  enum { SPARE_ROOM = 1664 };
  uintptr_t end = (uintptr_t)__builtin_thread_pointer() + size_of_thread_locals;
  return ctx_min(end + SPARE_ROOM, ctx_round_up(end, CTX_SMALLEST_PAGE));
#endif
}

static void adopt(struct ctx_thread *thread, bool is_main) {
  extern void *__libc_stack_end;
  thread->stack_end = is_main ? (uintptr_t)__libc_stack_end : end_of_thread_locals();
  thread->stack_begin = thread->stack_end;
  thread->call_word = &__ctxsan_tls.call;
  CTX_STORE(thread->id, ctx_task_id());
  ctx_loops_adopt(thread);
  ctx_own_thread = thread;
}

static void begin_stack(const struct ctx_thread *thread, uintptr_t from) {
  ctx_thread_hooks.on_begin(from, from < thread->stack_end ? thread->stack_end - from : 0);
}

struct ctx_thread *ctx_thread_attach(void) {
  bool is_main = ctx_task_id() == ctx_process_id();
  ctx_lock();
  bool is_new = !ctx_own_thread;
  if (is_new) {
    adopt(take_record(0, is_main), is_main);
    ctx_thread_id_add(pthread_self(), 0);
  }
  ctx_unlock();
  uintptr_t here = (uintptr_t)__builtin_frame_address(0);
  if (is_new && !is_main && ctx_is_on_own_stack(here))
    begin_stack(ctx_own_thread, here);
  return ctx_own_thread;
}

struct ctx_thread *ctx_thread_prepare(struct ctx_thread_start start) {
  struct ctx_thread *thread = take_record(__ctxsan_tls.call, false);
  thread->start = start;
  return thread;
}

void ctx_thread_abandon(struct ctx_thread *thread) {
  ctx_lock();
  if (thread->number + 1 == ctx_thread_count)
    ctx_thread_count--;
  thread->id = FREE;
  ctx_unlock();
}

struct ctx_thread_start ctx_thread_begin(struct ctx_thread *thread) {
  ctx_lock();
  adopt(thread, false);
  ctx_thread_id_add(pthread_self(), thread->serial);
  __ctxsan_tls.call = ctx_call_word(thread->root, 0);
  ctx_unlock();
  begin_stack(thread, (uintptr_t)__builtin_frame_address(0));
  return thread->start;
}

/* A stack is known to reach from its top to the deepest point found to be joined to it. */
bool ctx_is_on_own_stack(uintptr_t address) {
  enum { SURELY_JOINED = 1 << 20 };
  struct ctx_thread *thread = ctx_thread();
  uintptr_t here = (uintptr_t)__builtin_frame_address(0);
  if (address < here || address >= thread->stack_end)
    return false;
  while (address < thread->stack_begin && thread->stack_begin - here < SURELY_JOINED) {
    uintptr_t below = ctx_round_down(thread->stack_begin - 1, CTX_SMALLEST_PAGE);
    if (!ctx_peek(&(char){0}, (const void *)below, 1))
      return false;
    thread->stack_begin = below;
  }
  return address >= thread->stack_begin;
}

/* A thread that still runs may be looking for a key, so the keys stay. */
static void zero_counts(struct ctx_thread *thread) {
  ctx_credits_reset(thread);
  for (struct ctx_frame *frame = CTX_LOAD(thread->frames); frame; frame = frame->next)
    if (ctx_frame_has_run(frame))
      memset(ctx_frame_counters(frame), 0, frame->function->counter_count * sizeof(uint64_t));
  for (uint64_t i = 0; i < ctx_table_capacity(&thread->counts); i++)
    if (thread->counts.entries[i].value)
      thread->counts.entries[i].value = 0;
  memset(thread->unplaced, 0, sizeof thread->unplaced);
}

static void zero_all_counts(void) {
  for (struct ctx_thread *thread = ctx_threads; thread; thread = thread->next)
    zero_counts(thread);
  ctx_retired_forget();
  ctx_samples_reset();
  ctx_timings_reset();
}

void ctx_threads_reset(void) {
  zero_all_counts();
  ctx_losses_reset();
}

void ctx_threads_forked(void) {
  for (struct ctx_thread *thread = ctx_threads; thread; thread = thread->next) {
    ctx_table_clear(&thread->counts);
    thread->number = 0;
    thread->id = thread == ctx_own_thread ? (int32_t)ctx_task_id() : FREE;
  }
  zero_all_counts();
  ctx_thread_ids_forked();
  ctx_thread_count = 1;
}
