/* watch.h: what is being watched, and whether it is watched now. */
#ifndef CTX_CORE_BASE_WATCH_H
#define CTX_CORE_BASE_WATCH_H

#include "core/base/analyses.h"

struct ctx_watch {
  _Alignas(64) bool now;
  bool accesses;       /* `now`, and the calls that leave instrumented code are to be modelled. */
  bool history;        /* `now`, and the shadow's analysis runs. */
  bool values;         /* It compares values. */
  bool objects, scope; /* The add-on runs. */
  bool has_listeners;  /* A client or owners.h hears of accesses or lifetimes. */
  bool owners;         /* owners.h is kept up, watched or not. */
  bool lifetimes;      /* lifetimes.h has someone to tell. */
  bool has_gaps;       /* It has been switched off, the counts reset, or the process forked. */
  /* The shadow's table, for short cuts that tell no listener; or an empty one. */
  char *const *chunks;
  const struct ctxsan_access_hooks *hooks; /* Where accesses go; see accesses/dispatch.c. */
  uint32_t timing; /* The modes in which uninstrumented callees are timed now. */
  uint64_t analyses;
  uint64_t tolerance;
};

extern CTX_HIDDEN struct ctx_watch ctx_watch;

CTX_INLINE bool ctx_runs(unsigned analysis) { return ctx_watch.analyses >> analysis & 1; }

void ctx_watch_init(void);

/* Call with the lock held. These analyses run from now on. */
void ctx_watch_choose(uint64_t analyses);

/* Gives a module the mode of the moment. */
void ctx_watch_apply(struct ctxsan_module *module);

/* The program's own switch. While it is on, the sampling clock decides. */
void ctx_watch_enable(bool enabled);
void ctx_watch_end(void);

/* Call with the lock held, for each thread but the main one. */
void ctx_watch_new_thread(void);

/* A gap that leaves that switch as it is. */
void ctx_watch_pause(bool paused);

#endif
