/* symbol_server.c: both ends of the socket to the symbol server. */
#include "platform/symbol_server.h"

#include "common/support/arena.h"
#include "common/support/digits.h"
#include "common/support/out.h"
#include "common/support/starts.h"
#include "common/support/syscall.h"
#include "platform/sanitizer.h"
#include "platform/system.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>

__attribute__((weak, visibility("default"))) char *__cxa_demangle(const char *symbol, char *buffer,
                                                                  size_t *size, int *status);

/* A question holds a return address, or else a symbol. The answer replaces its text. */
struct message {
  uintptr_t return_address;
  char text[16384];
};

enum { LOCATE_SECONDS = 30, DEMANGLE_SECONDS = 2 };
enum { SERVER_SOCKET = 3, SERVER_DESCRIPTORS = 64 };

static bool is_open;
static long server;
static int client_socket;

static bool send_message(int fd, const struct message *message) {
  return ctx_syscall(SYS_sendto, fd, message, sizeof *message, MSG_NOSIGNAL) == sizeof *message;
}

static bool receive_message(int fd, struct message *message) {
  return ctx_syscall(SYS_read, fd, message, sizeof *message) == sizeof *message;
}

static void answer(struct message *message) {
  char *text = message->text;
  if (!message->return_address) {
    const char *name = __cxa_demangle(text, NULL, NULL, NULL);
    ctx_format(text, sizeof message->text, "%s", name ? name : "");
    return;
  }
  ctx_sanitizer_symbolize(message->return_address, "%l\t%c\t%f\t%s", text, sizeof message->text);
  /* The last frame is the function itself, and the others were inlined into it. */
  const char *last = text;
  for (const char *frame = text; frame < text + sizeof message->text && *frame;
       frame += strlen(frame) + 1)
    last = frame;
  memmove(text, last, strlen(last) + 1);
}

static _Noreturn void serve(int fd) {
  ctx_syscall(SYS_dup3, fd, SERVER_SOCKET); /* Fails if it is there already. */
  ctx_close_from(SERVER_SOCKET + 1);
  int null = ctx_open("/dev/null", O_RDWR);
  for (int standard = 0; standard < SERVER_SOCKET; standard++)
    if (ctx_syscall(SYS_dup3, null, standard) < 0)
      ctx_close(standard);
  /* sanitizer_common closes every possible descriptor, one by one, before an exec. */
  ctx_syscall(SYS_setrlimit, RLIMIT_NOFILE,
              &((struct rlimit){SERVER_DESCRIPTORS, SERVER_DESCRIPTORS}));
  ctx_syscall(SYS_setrlimit, RLIMIT_CORE, &(struct rlimit){0});

  struct message message = {0};
  while (receive_message(SERVER_SOCKET, &message)) {
    answer(&message);
    send_message(SERVER_SOCKET, &message);
  }
  ctx_close_from(0); /* llvm-symbolizer ends with its input. */
  while (ctx_syscall(SYS_wait4, -1) > 0)
    ;
  for (;;)
    ctx_syscall(SYS_exit_group, 0);
}

static bool start(void) {
  int ends[2] = {0};
  if (ctx_syscall(SYS_socketpair, AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
    return false;
  client_socket = ctx_move_above_standard(ends[0]);
  long pid = ctx_syscall(SYS_clone, 0); /* As fork, but with no signal at its end. */
  if (pid == -EINVAL)                   /* QEMU knows only fork itself. */
    pid = ctx_syscall(SYS_clone, SIGCHLD);
  if (!pid)
    serve(ends[1]);
  ctx_close(ends[1]);
  if (pid < 0)
    ctx_close(client_socket);
  else
    server = pid;
  return server;
}

void ctx_symbol_server_open(bool may_start) {
  is_open = may_start;
  server = 0; /* Any other is the parent's, from before a fork. */
}

void ctx_symbol_server_close(void) {
  if (is_open && server) {
    ctx_syscall(SYS_shutdown, client_socket, SHUT_RDWR);
    ctx_close(client_socket);
    ctx_syscall(SYS_wait4, server, 0, __WALL);
  }
  is_open = false;
}

static bool ask(struct message *message, int seconds) {
  if (!is_open)
    return false;
  if (server || start()) {
    struct pollfd ready = {.fd = client_socket, .events = POLLIN};
    struct timespec patience = {.tv_sec = seconds};
    if (send_message(client_socket, message) && ctx_syscall(SYS_ppoll, &ready, 1, &patience) > 0 &&
        receive_message(client_socket, message))
      return *message->text;
    ctx_syscall(SYS_kill, server, SIGKILL);
  }
  ctx_symbol_server_close();
  return false;
}

void ctx_symbol_server_locate(struct ctx_arena *arena, uintptr_t return_address,
                              struct ctx_symbol *symbol) {
  struct message message = {.return_address = return_address};
  if (!ask(&message, LOCATE_SECONDS))
    return;
  const char *text = message.text;
  uint32_t line = ctx_take_field(&text, '\t'), column = ctx_take_field(&text, '\t');
  const char *tab = strchr(text, '\t');
  if (!line || !tab)
    return;
  if (!ctx_starts_with(text, "<null>"))
    symbol->name = ctx_arena_string(arena, text, (size_t)(tab - text));
  symbol->file = ctx_arena_string(arena, tab + 1, strlen(tab + 1));
  symbol->line = line;
  symbol->column = column;
}

const char *ctx_symbol_server_demangle(struct ctx_arena *arena, const char *symbol) {
  struct message message = {0};
  if (!__cxa_demangle ||
      ctx_format(message.text, sizeof message.text, "%s", symbol) >= sizeof message.text ||
      !ask(&message, DEMANGLE_SECONDS))
    return NULL;
  return ctx_arena_string(arena, message.text, strlen(message.text));
}
