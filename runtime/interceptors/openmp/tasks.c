/* tasks.c: the order among OpenMP's regions, barriers and tasks.
 *
 * The fields of a region or a task are here only to name what is released and acquired. Records are
 * used again but never unmapped, so one that is named after its end only adds some order. */
#include "common/support/map.h"
#include "common/support/starts.h"
#include "core/base/pool.h"
#include "core/clients/shadow.h"
#include "core/clients/sync_events.h"
#include "interceptors/openmp/follow.h"

#include <string.h>

struct region {
  uint64_t begin, end, barrier, iterations;
  struct ctxsan_lock reducing;
};

struct group {
  struct group *outer;
};

struct dependence {
  struct dependence *next;
  uint64_t name;
  bool is_shared;
};

struct task {
  uint64_t children;
  struct task *parent; /* Its address names the start, and each time that the task resumes. */
  struct region *region;
  struct group *group;
  struct dependence *dependences;
  struct task *outer_wait;
  uint32_t number;  /* Tells it from the others that have had this record. */
  uint32_t holders; /* Itself, and its children that have not ended. */
  bool has_begun;
  bool is_apart; /* Any thread could run it, and the one that does runs it to its end. */
};

static union record {
  union record *next;
  struct region region;
  struct group group;
  struct dependence dependence;
  struct task task;
} *unused;
static struct ctxsan_lock unused_lock;

static int (*get_task_memory)(void **address, size_t *size, int block);

/* A taskloop has run code of the program's to copy tasks, into memory whose past we cannot clear.
 */
static bool has_copied_tasks;

static void *take(void) {
  static struct ctx_pool pool;
  ctxsan_lock(&unused_lock);
  union record *record = unused;
  if (record)
    unused = record->next;
  ctxsan_unlock(&unused_lock);
  return record ? memset(record, 0, sizeof *record) : ctx_pool_require(&pool, sizeof *record);
}

static void give_back(void *taken) {
  union record *record = taken;
  ctxsan_lock(&unused_lock);
  record->next = unused;
  unused = record;
  ctxsan_unlock(&unused_lock);
}

/* ---- Regions and barriers ------------------------------------------------------------------ */

static struct region *make_region(void) {
  struct region *region = take();
  CTX_SYNC(RESET, TEAM, &region->begin);
  CTX_SYNC(RESET, TEAM, &region->end);
  CTX_SYNC(RESET, BARRIER, &region->barrier);
  CTX_SYNC(RESET, TASK, &region->iterations);
  return region;
}

static struct task *make_task(struct region *region) {
  static uint32_t count;
  struct task *task = take();
  task->region = region;
  task->number = CTX_ADD(count, 1);
  task->holders = 1;
  CTX_SYNC(RESET, TASK, &task->children);
  CTX_SYNC(RESET, TASK, &task->parent);
  return task;
}

static void let_go(struct task *task) {
  if (task && !__atomic_sub_fetch(&task->holders, 1, __ATOMIC_ACQ_REL))
    give_back(task);
}

static void on_parallel_begin(void **task, const void *frame, void **region) {
  (void)task;
  (void)frame;
  struct region *made = *region = make_region();
  CTX_SYNC(RELEASE, TEAM, &made->begin);
}

static void on_parallel_end(struct region **region) {
  CTX_SYNC(ACQUIRE, TEAM, &(*region)->end);
  give_back(*region);
}

static void on_implicit_task(enum ompt_endpoint endpoint, struct region **region,
                             struct task **task) {
  if (endpoint == OMPT_BEGIN) {
    *task = make_task(region && *region ? *region : make_region());
    CTX_SYNC(ACQUIRE, TEAM, &(*task)->region->begin);
  } else if (*task) {
    let_go(*task);
    *task = NULL;
  }
}

/* What a task or a reduction does within a barrier is done before any thread leaves it. */
static void finish_before_barrier(struct region *region) {
  CTX_SYNC(RELEASE, TEAM, &region->end);
  CTX_SYNC(RELEASE, BARRIER, &region->barrier);
}

/* Which barrier is a region's last shows only at its end, which comes with no region, and for a
 * worker not until it is given more work. */
static void on_barrier(enum ompt_wait kind, enum ompt_endpoint endpoint, bool has_region,
                       struct region *region) {
  uint8_t flags = kind == OMPT_BARRIER_IMPLEMENTATION ? CTXSAN_SYNC_LIBRARY : 0;
  if (endpoint == OMPT_BEGIN) {
    CTX_SYNC(RELEASE, TEAM, &region->end);
    CTX_SYNC(ARRIVE, BARRIER, &region->barrier, .flags = flags);
  } else if (has_region && kind != OMPT_BARRIER_PARALLEL && kind != OMPT_BARRIER_TEAMS) {
    CTX_SYNC(LEAVE, BARRIER, &region->barrier, .flags = flags);
  }
}

static void on_sync_region(enum ompt_wait kind, enum ompt_endpoint endpoint, void **region,
                           struct task **encountering) {
  struct task *task = encountering ? *encountering : NULL;
  if (!task || kind == OMPT_REDUCTION)
    return;
  if (kind == OMPT_TASKWAIT) {
    if (endpoint == OMPT_END)
      CTX_SYNC(ACQUIRE, TASK, &task->children);
  } else if (kind != OMPT_TASKGROUP) {
    on_barrier(kind, endpoint, region, task->region);
    /* A worker's data would next be copied to the word that a wait for dependences needs empty. */
    if (kind == OMPT_BARRIER_PARALLEL || kind == OMPT_BARRIER_TEAMS)
      on_implicit_task(OMPT_END, NULL, encountering);
  } else if (endpoint == OMPT_BEGIN) {
    struct group *group = take();
    group->outer = task->group;
    task->group = group;
    CTX_SYNC(RESET, TASK, group);
  } else if (task->group) {
    struct group *group = task->group;
    CTX_SYNC(ACQUIRE, TASK, group);
    task->group = group->outer;
    give_back(group);
  }
}

/* A group's reductions are combined after the wait for its tasks, but before its end. */
static void on_wait(enum ompt_wait kind, enum ompt_endpoint endpoint, void **region,
                    struct task **task) {
  (void)region;
  if (kind == OMPT_TASKGROUP && endpoint == OMPT_END && task && *task)
    CTX_SYNC(ACQUIRE, TASK, (*task)->group);
}

/* One may be said to end only after the next has begun, so a lock keeps them apart. */
static void on_reduction(enum ompt_wait kind, enum ompt_endpoint endpoint, void **unused_region,
                         struct task **task) {
  (void)kind;
  (void)unused_region;
  if (!task || !*task)
    return;
  struct region *region = (*task)->region;
  if (endpoint == OMPT_BEGIN) {
    ctxsan_lock(&region->reducing);
    CTX_SYNC(ACQUIRE, TASK, &region->end);
  } else {
    finish_before_barrier(region);
    ctxsan_unlock(&region->reducing);
  }
}

/* ---- Tasks --------------------------------------------------------------------------------- */

/* A wait for dependences is told as a task. Such waits nest, but libomp has one word of data for
 * all of a thread's, and aborts if it finds that in use. */
static _Thread_local struct task *innermost_wait;

static void on_task_create(struct task **creator, const void *frame, struct task **created,
                           int flags) {
  (void)frame;
  struct task *parent = creator ? *creator : NULL;
  struct task *task = make_task(parent ? parent->region : make_region());
  task->outer_wait = innermost_wait;
  *(flags & OMPT_TASK_TASKWAIT ? &innermost_wait : created) = task;
  task->parent = parent;
  task->is_apart =
      !(flags & (OMPT_TASK_TARGET | OMPT_TASK_TASKWAIT | OMPT_TASK_UNDEFERRED | OMPT_TASK_UNTIED));
  if (parent)
    CTX_ADD(parent->holders, 1);
  task->group = parent ? parent->group : NULL;
  CTX_SYNC(RELEASE, TASK, &task->parent);
}

/* Dependences order only the children of one task. */
static void add_dependence(struct task *task, const void *variable, bool is_shared) {
  struct dependence *dependence = take();
  uint64_t name = ctx_hash(ctx_hash(0, (uintptr_t)task->parent), (uintptr_t)variable);
  *dependence = (struct dependence){task->dependences, name, is_shared};
  task->dependences = dependence;
}

static void tell_dependences(const struct task *task, enum ctxsan_sync_operation operation) {
  for (const struct dependence *at = task->dependences; at && CTX_WANTS(on_sync); at = at->next)
    ctx_sync_deliver((struct ctxsan_sync){.object = at->name,
                                          .number = task->parent ? task->parent->number : 0,
                                          .operation = operation,
                                          .kind = CTXSAN_SYNC_DEPENDENCE,
                                          .flags = at->is_shared ? CTXSAN_SYNC_SHARED : 0});
}

/* Every task with dependences reads the null variable, which omp_all_memory writes. */
static void on_dependences(struct task **task, const struct ompt_dependence *list, int count) {
  task = *task ? task : &innermost_wait;
  if (!*task || count <= 0)
    return;
  if (list->type == OMPT_SOURCE) {
    CTX_SYNC(RELEASE, TASK, &(*task)->region->iterations);
  } else if (list->type == OMPT_SINK) {
    CTX_SYNC(ACQUIRE, TASK, &(*task)->region->iterations);
  } else {
    add_dependence(*task, NULL, true);
    for (int i = 0; i < count; i++)
      add_dependence(*task, list[i].type < OMPT_ALL_MEMORY ? list[i].variable : NULL,
                     list[i].type == OMPT_IN);
  }
}

static void resume(struct task *task) {
  if (task->is_apart && !task->has_begun && !CTX_LOAD(has_copied_tasks))
    CTX_SYNC(BEGIN_TASK, TASK, &task->parent);
  CTX_SYNC(ACQUIRE, TASK, &task->parent);
  if (!task->has_begun)
    tell_dependences(task, CTXSAN_SYNC_ACQUIRE);
  task->has_begun = true;
}

/* libomp has an allocator of its own for a task's variables, and for the header before them. */
static void forget_variables(void) {
  enum { HEADER = 40 };
  void *address = NULL;
  size_t size = 0;
  if (CTX_WANTS(on_sync) && get_task_memory)
    get_task_memory(&address, &size, 0); /* Its versions differ in what they return. */
  if (size)
    ctx_client_shadow_forget((uintptr_t)address - HEADER, size + HEADER);
}

static void complete(struct task *task) {
  CTX_SYNC(ACQUIRE, TASK, &task->parent);
  tell_dependences(task, CTXSAN_SYNC_RELEASE);
  if (task->parent)
    CTX_SYNC(RELEASE, TASK, &task->parent->children);
  if (task->group)
    CTX_SYNC(RELEASE, TASK, task->group);
  finish_before_barrier(task->region);
}

static void discard(struct task **task) {
  for (struct dependence *at = (*task)->dependences, *next; at; at = next) {
    next = at->next;
    give_back(at);
  }
  let_go((*task)->parent);
  let_go(*task);
  *task = NULL;
}

static void on_task_schedule(struct task **prior, enum ompt_status status, struct task **next) {
  bool has_ended = status == OMPT_COMPLETE || status == OMPT_DETACH;
  const struct task *task = prior ? *prior : NULL;
  const void *name = task && task->is_apart ? &task->parent : NULL;
  if (has_ended || (name && status == OMPT_CANCEL))
    forget_variables();
  if (innermost_wait && status == OMPT_TASKWAIT_COMPLETE) {
    struct task *wait = innermost_wait;
    innermost_wait = wait->outer_wait;
    resume(wait);
    discard(&wait);
  } else if (prior && *prior && (status == OMPT_COMPLETE || status == OMPT_LATE_FULFILL)) {
    complete(*prior);
    discard(prior);
  } else if (prior && *prior && status == OMPT_CANCEL) {
    complete(*prior); /* This is also said of one that is only set aside, so it is kept. */
  } else if (prior && *prior) {
    CTX_SYNC(RELEASE, TASK, &(*prior)->parent); /* It may go on in another thread. */
  }
  if (name && (has_ended || status == OMPT_CANCEL))
    CTX_SYNC(END_TASK, TASK, name);
  if (next && *next)
    resume(*next);
}

/* A taskloop's pattern is freed without having run, so a new task's memory may have a past. */
static bool before_allocation(const struct ctx_model *model, struct ctx_call *call) {
  (void)model;
  ctx_call_unknown(call);
  return CTX_WANTS(on_sync) && call->arg_count > 4;
}

/* A task begins with the address of its shared variables' addresses. */
static void after_allocation(const struct ctx_model *model, struct ctx_call *call) {
  (void)model;
  ctx_client_shadow_forget(call->result, call->args[3]);
  ctx_client_shadow_forget(*(const uintptr_t *)call->result, call->args[4]);
}

static bool before_taskloop(const struct ctx_model *model, struct ctx_call *call) {
  (void)model;
  ctx_call_unknown(call);
  if (call->arg_count && call->args[call->arg_count - 1])
    CTX_STORE(has_copied_tasks, true);
  return false;
}

const struct ctx_model *ctx_openmp_model(const char *symbol, const void *address) {
  (void)address;
  static const struct ctx_model allocation = {.before = before_allocation,
                                              .after = after_allocation},
                                taskloop = {.before = before_taskloop};
  return !strcmp(symbol, "__kmpc_omp_task_alloc")     ? &allocation
         : ctx_starts_with(symbol, "__kmpc_taskloop") ? &taskloop
                                                      : NULL;
}

void ctx_openmp_follow_tasks(ompt_lookup *lookup) {
  ompt_set_callback *set = lookup("ompt_set_callback");
  get_task_memory = lookup("ompt_get_task_memory");
  set(OMPT_ON_PARALLEL_BEGIN, on_parallel_begin);
  set(OMPT_ON_PARALLEL_END, on_parallel_end);
  set(OMPT_ON_IMPLICIT_TASK, on_implicit_task);
  set(OMPT_ON_SYNC_REGION, on_sync_region);
  set(OMPT_ON_SYNC_REGION_WAIT, on_wait);
  set(OMPT_ON_REDUCTION, on_reduction);
  set(OMPT_ON_TASK_CREATE, on_task_create);
  set(OMPT_ON_DEPENDENCES, on_dependences);
  set(OMPT_ON_TASK_SCHEDULE, on_task_schedule);
}
