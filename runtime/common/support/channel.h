/* channel.h: what `ctxsan control` and a process with control=1 agree on.
 *
 * The process listens on a Unix socket in the abstract namespace, which leaves no file behind and
 * has no permissions, so each end checks who the other is. The command sends one request. The
 * answer is lines of text, then one byte of status. */
#ifndef CTX_COMMON_SUPPORT_CHANNEL_H
#define CTX_COMMON_SUPPORT_CHANNEL_H

#include <stdint.h>
#include <sys/socket.h>
#include <sys/un.h>

/* New ones go last. */
#define CTX_CONTROL_ACTIONS(ACTION)                                                                \
  ACTION(dump, "Write a profile of all that was counted so far, and print its path")               \
  ACTION(start, "Start watching, as ctxsan_start() does")                                          \
  ACTION(stop, "Stop watching, and keep the counts")                                               \
  ACTION(reset, "Count from zero again")                                                           \
  ACTION(backtrace, "Print each thread's current call path")

struct ctx_channel_request {
  uint32_t action;
  char label[252]; /* It ends with a NUL. */
};

enum ctx_channel_status { CTX_CHANNEL_DONE, CTX_CHANNEL_FAILED };

/* Containers may share a network, and so these names, but have the same process ids. */
uint64_t ctx_pid_namespace(void);

/* Returns the address's length. */
socklen_t ctx_channel_address(struct sockaddr_un *address, uint64_t pid_namespace, long pid);

/* The scheduler's letter for a process or a thread, such as R, S, T or Z; 0 if it is unknown. */
char ctx_task_state(long id);

#endif
