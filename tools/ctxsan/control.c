/* control.c: `ctxsan control` sends one request to a process that has control=1. */
#include "common/support/channel.h"
#include "lib/command/cli.h"
#include "lib/command/commands.h"
#include "lib/command/progress.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { POLL_MS = 50, STARTING_MS = 500, PIECE_SIZE = 1 << 12 };

#define NAME(name, help) #name,
static const char *const actions[] = {CTX_CONTROL_ACTIONS(NAME) NULL};

enum { LABEL };
static const struct ctx_cli_option cli_options[] = {
    [LABEL] = {"--label", "TEXT", "A label for the dump, which its report shows"},
    {0},
};

#define HELP(name, help) "  " #name ": " help "\n"
static const char usage[] = "Usage: ctxsan control [OPTION...] PID ACTION\n\n"
                            "Controls a running process that has control=1 in CTXSAN_OPTIONS.\n\n"
                            "Actions:\n" CTX_CONTROL_ACTIONS(HELP);
static const char examples[] = "  CTXSAN_OPTIONS=control=1:start=0 ./server &\n"
                               "  ctxsan control $! start\n"
                               "  ctxsan report \"$(ctxsan control $! dump --label=warm)\"\n";

static pid_t parse(char **argv, struct ctx_channel_request *request) {
  struct ctx_cli cli = {.argv = argv, .options = cli_options, .usage = usage, .examples = examples};
  uint32_t pid = 0, operands = 0;
  for (int option; (option = ctx_cli_next(&cli)) != CTX_CLI_END;) {
    if (option == LABEL) {
      if (ctx_format(request->label, sizeof request->label, "%s", cli.value) >=
          sizeof request->label)
        ctx_fail("--label takes at most %zu bytes", sizeof request->label - 1);
    } else if (++operands == 1) {
      cli.option = "PID";
      pid = ctx_cli_number(&cli);
    } else if (operands == 2) {
      cli.option = "ACTION";
      request->action = ctx_cli_choice(&cli, actions);
    }
  }
  if (operands != 2 || !pid || pid > INT32_MAX)
    ctx_fail("control needs a process id and an action, as in 'ctxsan control 1234 dump'");
  if (*request->label && strcmp(actions[request->action], "dump"))
    ctx_fail("--label goes with dump");
  return (pid_t)pid;
}

static void check_can_answer(pid_t pid) {
  if (kill(pid, 0))
    ctx_fail("process %d: %s", pid,
             errno == EPERM ? "Only its owner may control it" : strerror(errno));
  if (ctx_task_state(pid) == 'T')
    ctx_fail("process %d: It is stopped, and cannot answer until it continues", pid);
}

/* A process that was started or forked just now may need a moment. */
static int connect_to(pid_t pid) {
  struct sockaddr_un address;
  socklen_t size = ctx_channel_address(&address, ctx_pid_namespace(), pid);
  int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (fd < 0)
    ctx_fail("cannot make a socket: %s", strerror(errno));
  for (int waited = 0; check_can_answer(pid), connect(fd, &address, size); waited += POLL_MS) {
    if (errno != ECONNREFUSED)
      ctx_fail("process %d: %s", pid, strerror(errno));
    if (waited >= STARTING_MS)
      ctx_fail(ctx_task_state(pid) == 'Z'
                   ? "process %d: It has ended"
                   : "process %d: It has no control channel; build it with -fsanitize=ctx, and run "
                     "it with CTXSAN_OPTIONS=control=1",
               pid);
    poll(NULL, 0, POLL_MS);
  }
  struct ucred peer;
  if (getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) || peer.pid != pid)
    ctx_fail("process %d: Another process has taken the name of its control channel", pid);
  return fd;
}

/* It is read whole before any is printed, so a slow pager never holds the process up. */
static char *read_answer(struct ctx_arena *arena, int fd, pid_t pid, size_t *size) {
  char *answer = NULL, piece[PIECE_SIZE];
  for (;;) {
    if (poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, POLL_MS) <= 0) {
      check_can_answer(pid);
      ctx_progress("waiting for the process", 0, 0);
      continue;
    }
    ssize_t got = read(fd, piece, sizeof piece);
    if (got <= 0)
      return answer;
    for (ssize_t i = 0; i < got; i++)
      *CTX_PUSH(arena, answer, *size) = piece[i];
  }
}

int ctx_command_control(struct ctx_arena *arena, char **argv) {
  struct ctx_channel_request request = {0};
  pid_t pid = parse(argv, &request);
  int fd = connect_to(pid);
  send(fd, &request, sizeof request, MSG_NOSIGNAL); /* If it is refused, the answer says why. */
  size_t size = 0;
  const char *answer = read_answer(arena, fd, pid, &size);
  close(fd);
  ctx_progress_end();
  if (!size || (unsigned char)answer[--size] > CTX_CHANNEL_FAILED)
    ctx_fail("process %d: It ended before it had answered", pid);
  if (answer[size] == CTX_CHANNEL_FAILED)
    ctx_fail("process %d: %.*s", pid, size ? (int)size - 1 : 0, answer);
  ctx_check_output(fwrite(answer, 1, size, stdout) < size || fflush(stdout) ? errno : 0);
  return CTX_EXIT_DONE;
}
