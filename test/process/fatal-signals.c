// Each fatal signal that can be caught leaves a profile, and still ends the process.
// RUN: %clang_ctx -O1 %s -o program && ulimit -c 0
// RUN: ends() { rm -f *.prof; echo $1 $(%status ./program "$@" 2>/dev/null) $(%wasted *.prof); }
// RUN: ./program every 2>/dev/null > signals
// RUN: ctxsan report --format=json *.prof | FileCheck %s --check-prefix=EVERY
// RUN: count 53 < signals
// EVERY: "processes": 54
// RUN: for way in pipe alarm size real-time waited; do ends $way; done | FileCheck %s
// RUN: for way in bare-exit bare-exec; do ends $way; done | FileCheck %s --check-prefix=BARE
// CHECK:      pipe killed by SIGPIPE {{[^ ]*}} ended=SIGPIPE stores=1 end
// CHECK-NEXT: alarm killed by SIGALRM {{[^ ]*}} ended=SIGALRM stores=1 end
// CHECK-NEXT: size killed by SIGXFSZ {{[^ ]*}} ended=SIGXFSZ stores=1 end
// CHECK-NEXT: real-time killed by SIGRTMAX {{[^ ]*}} ended=SIGRTMIN+30 stores=1 end
// CHECK-NEXT: waited exited with 0 {{[^ ]*}} ended=exit stores=11 end
// BARE:       bare-exit exited with 7 {{[^ ]*}} ended=_exit stores=1 end
// BARE-NEXT:  bare-exec exited with 1 {{[^ ]*}} ended=exec stores=11 end

// One that was ignored before the exec stays so, and one that was not is fatal to the next image.
// RUN: (trap '' USR1; ./program ignored) 2>/dev/null
// RUN: ends exec | FileCheck %s --check-prefix=EXEC
// EXEC: exec killed by SIGUSR1 {{[^ ]*}} ended=exec stores=1 end
// UNSUPPORTED: qemu
#define _GNU_SOURCE
#include "Inputs/waste.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static void try_every_signal(void) {
  for (int number = 1, status; number < NSIG; number++) {
    if (number == SIGKILL || (number >= SIGCHLD && number <= SIGURG) || number == SIGWINCH)
      continue;
    if (signal(number, SIG_DFL) == SIG_ERR) /* libc keeps two for itself. */
      continue;
    if (!fork())
      _exit(raise(number));
    assert(wait(&status) > 0 && WIFSIGNALED(status) && WTERMSIG(status) == number);
    dprintf(STDOUT_FILENO, "%d\n", number);
  }
}

static void take_without_handler(void) {
  sigset_t set;
  int number;
  struct signalfd_siginfo info;
  sigfillset(&set);
  sigprocmask(SIG_BLOCK, &set, NULL);
  raise(SIGUSR1);
  assert(!sigwait(&set, &number) && number == SIGUSR1);
  raise(SIGALRM);
  assert(read(signalfd(-1, &set, 0), &info, sizeof info) > 0 && info.ssi_signo == SIGALRM);
  waste(10);
}

int main(int argc, char **argv) {
  const char *way = argv[1];
  waste(1);
  if (!strcmp(way, "every")) {
    try_every_signal();
  } else if (!strcmp(way, "pipe")) {
    int ends[2];
    assert(!pipe(ends) && !close(ends[0]));
    write(ends[1], "", 1);
  } else if (!strcmp(way, "alarm")) {
    ualarm(1, 0);
    pause();
  } else if (!strcmp(way, "size")) {
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, RLIM_INFINITY});
    write(creat("file", 0666), "", 1);
  } else if (!strcmp(way, "real-time")) {
    sigqueue(getpid(), SIGRTMAX, (union sigval){0});
  } else if (!strcmp(way, "waited")) {
    take_without_handler();
  } else if (!strcmp(way, "ignored")) {
    assert(!raise(SIGUSR1) && signal(SIGUSR1, SIG_DFL) == SIG_IGN);
  } else if (!strcmp(way, "exec")) {
    execlp("sh", "sh", "-c", "kill -USR1 $$", NULL);
  } else if (!strcmp(way, "bare-exit")) {
    syscall(SYS_exit_group, 7);
  } else if (!strcmp(way, "bare-exec")) {
    assert(syscall(SYS_execve, "/missing", argv, NULL) == -1);
    waste(10);
    syscall(SYS_execve, "/bin/false", argv, NULL);
  }
}
