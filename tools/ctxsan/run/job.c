#include "ctxsan/run/job.h"

#include "lib/command/cli.h"
#include "lib/command/progress.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STATUS_CANNOT_RUN = 126, STATUS_NOT_FOUND = 127, STATUS_SIGNAL = 128 };
enum { MOMENT_NS = 50 * 1000 * 1000 };

void ctx_job_init(struct ctx_job *job) {
  static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
  *job = (struct ctx_job){0};
  sigemptyset(&job->awaited);
  sigaddset(&job->awaited, SIGCHLD);
  for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
    struct sigaction action;
    if (!sigaction(endings[i], NULL, &action) && action.sa_handler != SIG_IGN)
      sigaddset(&job->awaited, endings[i]);
  }
  sigset_t blocked = job->awaited;
  sigaddset(&blocked, SIGPIPE); /* The profile matters more than a message. */
  sigprocmask(SIG_BLOCK, &blocked, &job->old_mask);
  signal(SIGCHLD, SIG_DFL); /* Or the status would be thrown away. */
}

static union ctx_family_mark publish(const char *options) {
  int fd = memfd_create(CTX_RUN_OPTIONS_NAME, MFD_CLOEXEC);
  if (fd < 0 || dprintf(fd, "%s", options) < 0)
    return (union ctx_family_mark){.limit = RLIM_INFINITY};
  return (union ctx_family_mark){.run = {.pid = getpid(),
                                         .start_time = ctx_milliseconds(),
                                         .descriptor = fd,
                                         .magic = CTX_FAMILY_RUN_MAGIC}};
}

static _Noreturn void become(const struct ctx_job *job, char *const *command, const char *options,
                             int failure) {
  struct rlimit limit;
  if (!getrlimit(RLIMIT_LOCKS, &limit))
    setrlimit(RLIMIT_LOCKS, &(struct rlimit){job->mark.limit, limit.rlim_max});
  setenv("CTXSAN_OPTIONS", options, true);
  sigprocmask(SIG_SETMASK, &job->old_mask, NULL);
  execvp(command[0], command);
  int error = errno;
  ctx_note("cannot run %s: %s", command[0], strerror(error));
  dprintf(failure, "!");
  _exit(error == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN);
}

void ctx_job_start(struct ctx_job *job, char *const *command, const char *options) {
  int failure[2];
  job->mark = publish(options);
  if (pipe2(failure, O_CLOEXEC) || (job->command = fork()) < 0)
    ctx_fail("cannot run %s: %s", command[0], strerror(errno));
  if (!job->command)
    become(job, command, options, failure[1]);
  close(failure[1]);
  job->was_started = !read(failure[0], &(char){0}, 1);
  close(failure[0]);
}

/* One that has ended, but has not been waited for, has no executable. */
static bool is_member(const struct ctx_job *job, pid_t pid) {
  struct rlimit limit;
  if (pid <= 0 || job->mark.magic != CTX_FAMILY_RUN_MAGIC ||
      prlimit(pid, RLIMIT_LOCKS, NULL, &limit) || limit.rlim_cur != job->mark.limit)
    return false;
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/exe", pid);
  return readlink(path, &(char){0}, 1) > 0 || errno != ENOENT;
}

/* Counts the command's descendants. Like a terminal, it signals those in the process group. */
static unsigned visit_descendants(const struct ctx_job *job, int signal_number) {
  unsigned count = 0;
  DIR *processes = opendir("/proc");
  if (!processes)
    return 0;
  for (struct dirent *entry; (entry = readdir(processes));) {
    pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
    if (pid == job->command || !is_member(job, pid))
      continue;
    count++;
    if (signal_number && getpgid(pid) == getpgrp())
      kill(pid, signal_number);
  }
  closedir(processes);
  return count;
}

unsigned ctx_job_count(const struct ctx_job *job) {
  return !!job->command + visit_descendants(job, 0);
}

void ctx_job_wait(struct ctx_job *job) {
  siginfo_t info;
  int number = sigtimedwait(&job->awaited, &info, &(struct timespec){.tv_nsec = MOMENT_NS}), how;
  if (number > 0 && number != SIGCHLD) {
    job->interruption = number;
    job->interruption_count++;
    if (info.si_code != SI_KERNEL) { /* A terminal has told them all already. */
      if (job->command)
        kill(job->command, number);
      visit_descendants(job, number);
    }
  }
  if (job->command && waitpid(job->command, &how, WNOHANG) == job->command) {
    job->command = 0;
    job->status = WIFEXITED(how) ? WEXITSTATUS(how) : STATUS_SIGNAL + WTERMSIG(how);
  }
}

int ctx_job_exit_status(const struct ctx_job *job) {
  if (job->interruption == SIGINT && job->status == STATUS_SIGNAL + SIGINT) {
    signal(SIGINT, SIG_DFL);
    raise(SIGINT);
    sigprocmask(SIG_UNBLOCK, &job->awaited, NULL);
  }
  return job->status;
}
