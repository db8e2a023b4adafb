/* lifecycle.h: what the core does when a thread or a process begins and ends. */
#ifndef CTX_LIFECYCLE_LIFECYCLE_H
#define CTX_LIFECYCLE_LIFECYCLE_H

#include <stdbool.h>
#include <stdint.h>

struct ctx_thread;

/* False until the first instrumented unit registers. It stays false in the shared runtime when
 * the executable has its own copy, and every interceptor then only passes its call on. */
extern bool ctx_running;

/* Sets everything up, and then that flag. */
void ctx_start(void);

struct ctx_thread_start {
  void *routine, *argument;
  uint64_t held_signals;           /* Those that it is to unblock once it is known. */
  struct ctx_hollowing *hollowing; /* Null unless its creator waits for that. */
};

/* In the creator: a record whose chain goes on into the current call. Null if memory is out. */
struct ctx_thread *ctx_thread_prepare(struct ctx_thread_start start);
/* In the creator, if no thread came of it. */
void ctx_thread_abandon(struct ctx_thread *thread);
/* On the new thread, first of all. Its end needs no call: the core notices when it has gone. */
struct ctx_thread_start ctx_thread_begin(struct ctx_thread *thread);

/* Around fork. The child keeps its chain and history, and counts from zero. */
void ctx_fork_prepare(void);
void ctx_fork_parent(void);
void ctx_fork_child(void);

#endif
