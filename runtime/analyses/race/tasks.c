#include "analyses/race/tasks.h"

#include "common/support/starts.h"

#include <link.h>

struct locals {
  uintptr_t begin, end, size;
  bool is_complete;
};

static int add_locals(struct dl_phdr_info *module, size_t size, void *data) {
  (void)size;
  struct locals *locals = data;
  for (unsigned i = 0; i < module->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
    if (segment->p_type != PT_TLS || !segment->p_memsz)
      continue;
    uintptr_t begin = (uintptr_t)module->dlpi_tls_data;
    locals->is_complete &= begin != 0;
    locals->begin = ctx_min(locals->begin, begin);
    locals->end = ctx_max(locals->end, begin + segment->p_memsz);
    locals->size += segment->p_memsz + segment->p_align;
  }
  return 0;
}

/* Those of the modules that a program starts with lie side by side. dlopen puts others anywhere. */
static void find_locals(struct ctx_tasks *thread) {
  struct locals locals = {.begin = UINTPTR_MAX, .is_complete = true};
  dl_iterate_phdr(add_locals, &locals);
  thread->locals = locals.begin;
  thread->locals_end = locals.end;
  thread->has_stray_locals = !locals.is_complete || locals.end - locals.begin > locals.size;
  thread->has_found_locals = true;
}

static void run(struct ctx_tasks *thread, struct ctx_task *task) {
  thread->innermost = task;
  thread->is_apart = task && !task->is_merged;
  thread->now = thread->is_apart ? task->timeline : thread->own;
}

static struct ctx_task *next_unused(struct ctx_tasks *thread) {
  for (unsigned tries = 0; tries < CTX_TASK_TIMELINES; tries++) {
    struct ctx_task *task = &thread->tasks[thread->turn++ % CTX_TASK_TIMELINES];
    if (!task->name)
      return task;
  }
  return NULL;
}

/* A task that gets no timeline is a part of whatever it interrupts. */
static void begin(struct ctx_order *order, struct ctxsan_self *self,
                  const struct ctxsan_sync *sync) {
  struct ctx_tasks *thread = self->state;
  if (!thread->has_found_locals)
    find_locals(thread);
  if (!thread->now.runner)
    ctx_order_catch_up(order, self, &thread->now);
  if (!thread->innermost)
    thread->own = thread->now;
  struct ctx_task *task = thread->has_stray_locals ? NULL : next_unused(thread);
  if (!task || !ctx_order_begin_task(order, self, &task->timeline, &thread->own, sync))
    return;
  task->outer = thread->innermost;
  task->name = sync->object;
  task->is_merged = false;
  run(thread, task);
}

static void end(struct ctx_tasks *thread) {
  thread->innermost->name = 0;
  run(thread, thread->innermost->outer);
}

void ctx_tasks_merge(struct ctx_tasks *thread) {
  if (!thread->is_apart)
    return;
  ctx_order_merge(&thread->own, &thread->innermost->timeline);
  thread->innermost->is_merged = true;
  run(thread, thread->innermost);
}

/* Any other uninstrumented function may answer with something of the thread's. */
static bool is_alike_on_all_threads(const char *callee) {
  static const char prefixes[][25] = {"__kmpc_omp_",      "__kmpc_global_thread_num",
                                      "__kmpc_critical",  "__kmpc_end_",
                                      "__kmpc_taskgroup", "__kmpc_flush",
                                      "omp_set_",         "omp_unset_",
                                      "omp_test_",        "omp_get_wtime"};
  for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
    if (ctx_starts_with(callee, prefixes[i]))
      return true;
  return false;
}

void ctx_tasks_on_sync(struct ctx_order *order, struct ctxsan_self *self,
                       const struct ctxsan_sync *sync) {
  struct ctx_tasks *thread = self->state;
  switch (sync->operation) {
  case CTXSAN_SYNC_BEGIN_TASK:
    begin(order, self, sync);
    break;
  case CTXSAN_SYNC_END_TASK:
    if (thread->innermost && thread->innermost->name == sync->object)
      end(thread);
    break;
  case CTXSAN_SYNC_UNSEEN:
    if (thread->is_apart && !is_alike_on_all_threads(ctxsan_site_of(sync->context).callee))
      ctx_tasks_merge(thread);
    break;
  case CTXSAN_SYNC_IDENTIFY:
    ctx_tasks_merge(thread);
    break;
  default:
    if (sync->kind == CTXSAN_SYNC_TEAM) /* Modules may have come or gone since the last region. */
      thread->has_found_locals = false;
  }
}

void ctx_tasks_leave(struct ctx_tasks *thread) {
  while (thread->innermost) {
    ctx_tasks_merge(thread);
    end(thread);
  }
}

void ctx_tasks_on_thread_end(struct ctx_order *order, struct ctxsan_self *self) {
  const struct ctx_tasks *thread = self->state;
  ctx_order_on_thread_end(order, self, thread->innermost ? &thread->own : &thread->now);
  for (unsigned i = 0; i < CTX_TASK_TIMELINES; i++)
    if (thread->tasks[i].timeline.runner)
      ctx_order_on_thread_end(order, self, &thread->tasks[i].timeline);
}
