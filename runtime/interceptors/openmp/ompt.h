/* ompt.h: the part of OpenMP 5's tool interface that is used. The standard fixes these values, so
 * building needs no omp-tools.h. An ompt_data_t is taken as the pointer that it holds. */
#ifndef CTX_INTERCEPTORS_OPENMP_OMPT_H
#define CTX_INTERCEPTORS_OPENMP_OMPT_H

typedef void *ompt_lookup(const char *name);

struct ompt_tool {
  int (*initialize)(ompt_lookup *lookup);
  void (*finalize)(void);
  void *data;
};

enum ompt_event {
  OMPT_ON_PARALLEL_BEGIN = 3,
  OMPT_ON_PARALLEL_END = 4,
  OMPT_ON_TASK_CREATE = 5,
  OMPT_ON_TASK_SCHEDULE = 6,
  OMPT_ON_IMPLICIT_TASK = 7,
  OMPT_ON_SYNC_REGION_WAIT = 16,
  OMPT_ON_MUTEX_RELEASED = 17,
  OMPT_ON_DEPENDENCES = 18,
  OMPT_ON_SYNC_REGION = 23,
  OMPT_ON_MUTEX_ACQUIRED = 27,
  OMPT_ON_FLUSH = 29,
  OMPT_ON_REDUCTION = 31,
};

typedef int ompt_set_callback(enum ompt_event event, void *callback);

enum ompt_endpoint { OMPT_BEGIN = 1, OMPT_END = 2 };

/* The others are barriers. */
enum ompt_wait {
  OMPT_BARRIER_IMPLEMENTATION = 4,
  OMPT_TASKWAIT = 5,
  OMPT_TASKGROUP = 6,
  OMPT_REDUCTION = 7,
  OMPT_BARRIER_PARALLEL = 9,
  OMPT_BARRIER_TEAMS = 10,
};

/* Locks and critical come before this, and ordered after. */
enum ompt_mutex { OMPT_MUTEX_ATOMIC = 6 };

enum ompt_task_flags {
  OMPT_TASK_TARGET = 8,
  OMPT_TASK_TASKWAIT = 16,
  OMPT_TASK_UNDEFERRED = 1 << 27,
  OMPT_TASK_UNTIED = 1 << 28,
};

enum ompt_status {
  OMPT_COMPLETE = 1,
  OMPT_CANCEL = 3,
  OMPT_DETACH = 4,
  OMPT_LATE_FULFILL = 6,
  OMPT_TASKWAIT_COMPLETE = 8,
};

struct ompt_dependence {
  const void *variable;
  enum { OMPT_IN = 1, OMPT_SOURCE = 5, OMPT_SINK = 6, OMPT_ALL_MEMORY = 34 } type;
};

#endif
