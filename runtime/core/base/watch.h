/* watch.h: what is being watched, and whether it is watched now. */
#ifndef CTX_CORE_BASE_WATCH_H
#define CTX_CORE_BASE_WATCH_H

#include "core/analyses.h"

struct ctx_watch {
  _Alignas(64) bool now;
  bool accesses;      /* `now`, and the calls that leave instrumented code are to be modelled. */
  bool needs_history; /* A default analysis needs the history of bytes. */
  bool history;       /* That and `now`. */
  bool values;        /* A default analysis compares values. */
  bool is_routed; /* Accesses and variables go by routed.h, and the fast paths' table is empty. */
  bool objects, scope; /* The add-on runs. */
  bool is_tagged;      /* Either does, so the default analyses count as in tags.h. */
  bool is_only_tagged; /* That and `history`, with no client to tell of accesses. */
  bool owners;         /* owners.h is kept up, watched or not. */
  bool lifetimes;      /* lifetimes.h has someone to tell. */
  bool has_gaps;       /* It has been switched off, the counts reset, or the process forked. */
  char *const *chunks; /* The shadow's table for the fast paths, or else an empty one. */
  char *const *owned_chunks, *const *timed_chunks; /* The same for tagged_hooks.c. */
  uint64_t analyses;
  uint64_t tolerance;
};

extern CTX_HIDDEN struct ctx_watch ctx_watch;

CTX_INLINE bool ctx_runs(enum ctx_analysis analysis) { return ctx_watch.analyses >> analysis & 1; }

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
