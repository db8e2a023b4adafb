/* job.h: the command that `ctxsan run` starts, and all that descends from it. It has this process's
 * streams, process group and signal settings, as if the shell had started it. */
#ifndef CTX_CTXSAN_RUN_JOB_H
#define CTX_CTXSAN_RUN_JOB_H

#include "common/support/family_mark.h"

#include <signal.h>
#include <stdbool.h>
#include <sys/types.h>

struct ctx_job {
  sigset_t awaited, old_mask;
  union ctx_family_mark mark;
  pid_t command;    /* 0 once it has ended. */
  int status;       /* Then its status, as a shell would give it. */
  bool was_started; /* Otherwise a message has said why not. */
  int interruption; /* The last signal that asked this process to end. */
  unsigned interruption_count;
};

/* From here on, a signal that would end this process waits for ctx_job_wait. */
void ctx_job_init(struct ctx_job *job);

/* Its processes get `options` as their CTXSAN_OPTIONS, and under any that they set themselves. */
void ctx_job_start(struct ctx_job *job, char *const *command, const char *options);

/* Waits a moment, or less if the command ends. It passes signals on. */
void ctx_job_wait(struct ctx_job *job);

/* How many of its processes are alive. */
unsigned ctx_job_count(const struct ctx_job *job);

/* Dies of an interruption that the command died of, so that a shell's loop stops too. */
int ctx_job_exit_status(const struct ctx_job *job);

#endif
