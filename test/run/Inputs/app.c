// Each waste() has 8 dead bytes of 16. The arguments say what else to do, in order.
#include <ctxsan/ctxsan.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile long cell;

static long waste(void) {
  cell = 1;
  cell = 2;
  return cell;
}

int main(int argc, char **argv) {
  for (int i = 1; i < argc; i++) {
    if (!strcmp(argv[i], "waste"))
      waste();
    if (!strcmp(argv[i], "dump"))
      ctxsan_dump("");
    if (!strcmp(argv[i], "fork") && fork())
      wait(NULL);
    if (!strcmp(argv[i], "exec"))
      execv(argv[i + 1], argv + i + 1);
    if (!strcmp(argv[i], "kill"))
      raise(SIGKILL);
    if (!strcmp(argv[i], "nap"))
      usleep(300000);
    if (!strcmp(argv[i], "pause") && puts("paused") && !fflush(stdout))
      pause();
  }
}
