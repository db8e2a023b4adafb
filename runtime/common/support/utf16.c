/* utf16.c: iconv allocates and loads a library, which the profiled program would notice. So it runs
 * in a copy of the process, and answers through shared memory. */
#include "common/support/utf16.h"

#include "common/support/syscall.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>

/* These are libc's. <iconv.h> may be that of GNU libiconv, as in conda, which renames them. */
typedef void *iconv_t;
iconv_t iconv_open(const char *to, const char *from);
size_t iconv(iconv_t converter, char **from, size_t *size, char **to, size_t *space);

enum { SECONDS = 10 };

struct answer {
  const char *error;
  size_t size;
  char text[];
};

static void convert(const char *encoding, char *from, size_t size, struct answer *answer) {
  /* A lock that another thread held at the copy would never be released. */
  int timer = 0;
  if (!ctx_syscall(SYS_timer_create, CLOCK_MONOTONIC, &(struct sigevent){.sigev_signo = SIGKILL},
                   &timer))
    ctx_syscall(SYS_timer_settime, timer, 0, &(struct itimerspec){.it_value.tv_sec = SECONDS});
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (converter == (iconv_t)-1)
    return;
  char *to = answer->text;
  size_t space = 2 * size;
  answer->error = iconv(converter, &from, &size, &to, &space) ? "Not valid UTF-16" : NULL;
  answer->size = (size_t)(to - answer->text);
}

const char *ctx_utf16_to_utf8(struct ctx_arena *arena, bool big_endian, const char **bytes,
                              size_t *size) {
  const char *error = "UTF-16 cannot be converted here; save it as UTF-8";
  size_t length = sizeof(struct answer) + 2 * *size;
  long shared =
      ctx_syscall(SYS_mmap, 0, length, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1);
  if (ctx_syscall_failed(shared))
    return error;
  struct answer *answer = (struct answer *)shared;
  answer->error = error;
  long pid = ctx_syscall(SYS_clone, 0); /* As fork, but with no signal at its end. */
  if (pid == -EINVAL)                   /* QEMU knows only fork itself. */
    pid = ctx_syscall(SYS_clone, SIGCHLD);
  if (!pid) {
    convert(big_endian ? "UTF-16BE" : "UTF-16LE", (char *)*bytes, *size, answer);
    ctx_syscall(SYS_exit_group, 0);
  }
  while (pid > 0 && ctx_syscall(SYS_wait4, pid, 0, __WALL) == -EINTR)
    ;
  error = answer->error;
  *size = answer->size;
  *bytes = ctx_arena_string(arena, answer->text, answer->size);
  ctx_syscall(SYS_munmap, shared, length);
  return error;
}
