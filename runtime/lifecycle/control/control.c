/* control.c: the thread that serves the channel.
 *
 * Invariant: the program is never interrupted. The thread blocks every signal, and has a table of
 * descriptors to itself, so the program neither sees its socket nor can close it. It is one of
 * libc's threads, so it loses its privileges when the others do. */
#include "lifecycle/control/control.h"

#include "common/support/channel.h"
#include "common/support/out.h"
#include "common/support/syscall.h"
#include "core/base/options.h"
#include "core/base/process.h"
#include "core/base/watch.h"
#include "interceptors/threads.h"
#include "lifecycle/output/output.h"
#include "lifecycle/process/process.h"
#include "platform/message.h"
#include "platform/system.h"

#include <errno.h>
#include <linux/futex.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>

enum { BACKLOG = 16, PATIENCE_SECONDS = 5, PAUSE_MICROSECONDS = 250000, OPENING = -1 };

static uint64_t pid_namespace;
static int opening_error;

static bool act_dump(const char *label, struct ctx_out *out) {
  return ctx_output_dump_telling(*label ? label : NULL, out);
}

static bool act_start(const char *label, struct ctx_out *out) {
  (void)label, (void)out;
  ctx_watch_enable(true);
  return true;
}

static bool act_stop(const char *label, struct ctx_out *out) {
  (void)label, (void)out;
  ctx_watch_enable(false);
  ctx_control_settle();
  return true;
}

static bool act_reset(const char *label, struct ctx_out *out) {
  (void)label, (void)out;
  ctx_control_reset();
  return true;
}

static bool act_backtrace(const char *label, struct ctx_out *out) {
  (void)label;
  return ctx_control_backtrace(out);
}

#define ACT(name, help) act_##name,
static bool (*const actions[])(const char *, struct ctx_out *) = {CTX_CONTROL_ACTIONS(ACT)};

/* As for a debugger: root, or a user whom the process cannot stop being. */
static bool is_owner(int peer) {
  struct ucred who = {0};
  uid_t real = 0, effective = 0, saved = 0;
  return !ctx_syscall(SYS_getsockopt, peer, SOL_SOCKET, SO_PEERCRED, &who,
                      &(socklen_t){sizeof who}) &&
         !ctx_syscall(SYS_getresuid, &real, &effective, &saved) &&
         (!who.uid || (who.uid == real && who.uid == effective && who.uid == saved));
}

/* A command that has given up must not take effect later. */
static bool receive(int peer, struct ctx_channel_request *request) {
  long size;
  do
    size = ctx_syscall(SYS_recvfrom, peer, request, sizeof *request, MSG_WAITALL, 0, 0);
  while (size == -EINTR);
  request->label[sizeof request->label - 1] = '\0';
  struct pollfd hung_up = {.fd = peer, .events = 0};
  return size == sizeof *request &&
         !ctx_syscall(SYS_ppoll, &hung_up, 1, &(struct timespec){0}, 0, 0);
}

static bool obey(int peer, struct ctx_out *out) {
  struct ctx_channel_request request = {0};
  if (!is_owner(peer))
    ctx_out_string(out, "Only its owner may control it\n");
  else if (!receive(peer, &request))
    ctx_out_string(out, "It got no whole request\n");
  else if (request.action >= sizeof actions / sizeof *actions)
    ctx_out_string(out, "It was built with an older CtxSan, which lacks that action\n");
  else
    return actions[request.action](request.label, out);
  return false;
}

static void answer(int peer) {
  const struct timeval patience = {.tv_sec = PATIENCE_SECONDS};
  ctx_syscall(SYS_setsockopt, peer, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  ctx_syscall(SYS_setsockopt, peer, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
  char buffer[1 << 12];
  struct ctx_out out = ctx_out_to(peer, buffer, sizeof buffer);
  ctx_out_char(&out, obey(peer, &out) ? CTX_CHANNEL_DONE : CTX_CHANNEL_FAILED);
  ctx_out_flush(&out);
  ctx_close(peer);
}

/* These two return a negated error number if they fail. Containers often forbid `unshare`, and
 * kernels before 5.9 have nothing else. */
static long take_own_descriptors(void) {
  enum { UNSHARE = 1 << 1 }; /* Old headers lack CLOSE_RANGE_UNSHARE. */
  if (!ctx_syscall(SYS_close_range, 0, ~0u, UNSHARE))
    return 0;
  long error = ctx_syscall(SYS_unshare, CLONE_FILES);
  if (!error)
    ctx_close_from(0);
  return error;
}

static long open_listener(void) {
  long error = take_own_descriptors();
  long fd = error ? error : ctx_syscall(SYS_socket, AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (fd < 0)
    return fd;
  struct sockaddr_un address;
  socklen_t size = ctx_channel_address(&address, pid_namespace, ctx_syscall(SYS_getpid));
  error = ctx_syscall(SYS_bind, fd, &address, size);
  const struct timeval pause = {.tv_usec = PAUSE_MICROSECONDS}; /* Between looks for dismissal. */
  if (!error)
    error = ctx_syscall(SYS_setsockopt, fd, SOL_SOCKET, SO_RCVTIMEO, &pause, sizeof pause);
  if (!error)
    error = ctx_syscall(SYS_listen, fd, BACKLOG);
  return error ? error : fd;
}

static void *serve(void *unused) {
  (void)unused;
  ctx_syscall(SYS_prctl, PR_SET_NAME, "ctxsan-control");
  long listener = open_listener();
  CTX_STORE(opening_error, listener < 0 ? (int)-listener : 0);
  ctx_syscall(SYS_futex, &opening_error, FUTEX_WAKE_PRIVATE, 1);
  while (listener >= 0 && !ctx_unseen_thread_is_dismissed()) {
    int peer = (int)ctx_syscall(SYS_accept4, listener, 0, 0, SOCK_CLOEXEC);
    if (peer >= 0)
      answer(peer);
    else if (peer != -EINTR && peer != -EAGAIN) /* Something has run out. */
      ctx_syscall(SYS_nanosleep, &(struct timespec){.tv_sec = 1});
  }
  return NULL;
}

static void open_channel(void) {
  int saved_errno = errno;
  sigset_t all, before;
  sigfillset(&all); /* But for those by which libc passes on setuid. */
  pthread_sigmask(SIG_SETMASK, &all, &before);
  opening_error = OPENING;
  int error = ctx_create_unseen_thread(serve);
  while (!error && CTX_LOAD(opening_error) == OPENING)
    ctx_syscall(SYS_futex, &opening_error, FUTEX_WAIT_PRIVATE, OPENING, 0);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  if (error || opening_error)
    ctx_warn("cannot open the control channel: %s", ctx_error_text(error ? error : opening_error));
  errno = saved_errno;
}

void ctx_control_init(void) {
  static bool is_open;
  if (!ctx_options.control || is_open)
    return;
  is_open = true;
  pid_namespace = ctx_pid_namespace();
  open_channel();
  ctx_after_fork_in_child(open_channel);
}
