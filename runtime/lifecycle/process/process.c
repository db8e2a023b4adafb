/* process.c: exit and fork. */
#include "lifecycle/process/process.h"

#include "core/accesses/dispatch.h"
#include "core/base/losses.h"
#include "core/base/process.h"
#include "core/base/watch.h"
#include "core/clients/clients.h"
#include "core/contexts/thread.h"
#include "core/modules/module.h"
#include "core/objects/escape.h"
#include "core/shadow/lent.h"
#include "interceptors/conversions.h"
#include "interceptors/interpose.h"
#include "interceptors/signal_stack.h"
#include "lifecycle/output/output.h"
#include "lifecycle/process/signals.h"
#include "lifecycle/run/family.h"
#include "platform/log.h"
#include "platform/unwind.h"

#include <errno.h>
#include <stdio.h>
#include <sys/types.h>

/* Unlike atexit and pthread_atfork, these take no module, whose destructors would cancel them. */
int __cxa_atexit(void (*handler)(void *), void *argument, void *module);
int __cxa_at_quick_exit(void (*handler)(void *), void *module);
int __register_atfork(void (*prepare)(void), void (*parent)(void), void (*child)(void),
                      void *module);

static void finish_at_exit(void *how) { ctx_output_finish(CTX_ENDING_EXIT, how); }

static void finish_at_quick_exit(void *unused) {
  (void)unused;
  ctx_output_finish(CTX_ENDING_EXIT, "quick_exit");
}

static volatile bool has_reached_executable; /* Or the optimiser sets it from the start. */

__attribute__((constructor(101))) static void reach_executable(void) {
  has_reached_executable = true;
}

/* While the libraries' constructors run, libc has not yet arranged for any destructor to. */
static void finish_at_early_exit(void *how) {
  if (!has_reached_executable)
    finish_at_exit(how);
}

/* All destructors run inside one exit handler, so a handler added now runs after the last one. */
__attribute__((destructor)) static void finish_after_destructors(void) {
  if (ctx_running && __cxa_atexit(finish_at_exit, "exit", NULL))
    finish_at_exit("exit");
}

CTX_BOUND_INTERCEPTOR(void, _exit, int status) {
  ctx_output_finish(CTX_ENDING_SUDDEN, "_exit");
  CTX_REAL(_exit)(status);
}

CTX_BOUND_INTERCEPTOR(void, _Exit, int status) { ctx_intercept__exit(status); }

/* With -static, fork reaches our _Fork too, and only the outer call counts. */
static _Thread_local unsigned fork_depth;

static void before_fork(void) {
  if (fork_depth++)
    return;
  ctx_take_lent_as_read();   /* A library may have handlers for it. */
  ctx_watch.has_gaps = true; /* The child may read what is dead here. */
  ctx_lock();
}

static void after_fork_in_parent(void) {
  if (--fork_depth)
    return;
  ctx_family_add_child();
  ctx_unlock();
}

/* The child keeps its chain and history, and counts from zero. */
static void after_fork_in_child(void) {
  if (--fork_depth)
    return;
  ctx_output_forked();
  ctx_signal_stack_forked();
  ctx_signals_review();
  ctx_threads_forked();
  ctx_losses_reset();
  ctx_atomics_forked();
  ctx_lent_forked();
  ctx_clients_forked();
  ctx_unlock();
}

#if __GLIBC_PREREQ(2, 34)
/* This is fork without the handlers. */
CTX_BOUND_INTERCEPTOR(pid_t, _Fork, void) {
  if (!ctx_running)
    return CTX_REAL(_Fork)();
  before_fork();
  pid_t pid = CTX_REAL(_Fork)();
  int saved_errno = errno;
  if (pid)
    after_fork_in_parent();
  else
    after_fork_in_child();
  errno = saved_errno;
  return pid;
}
#endif

/* The parent leaves through libc's own call of _exit, which only --wrap sees. */
CTX_BOUND_INTERCEPTOR(int, daemon, int keep_directory, int keep_streams) {
#ifndef CTX_STATIC_LINK
  ctx_output_may_finish("_exit");
#endif
  int result = CTX_REAL(daemon)(keep_directory, keep_streams);
  ctx_output_did_not_finish();
  return result;
}

CTX_INTERCEPTOR(int, fclose, FILE *stream) {
  if (stream && (stream == stderr || stream == stdout) && ctx_is_own_process())
    ctx_log_closing(stream->_fileno);
  __attribute__((musttail)) return CTX_REAL(fclose)(stream);
}

CTX_BOUND_INTERCEPTOR(int, dlclose, void *library) {
  int result = CTX_REAL(dlclose)(library);
  CTX_ADD(ctx_module_changes, 1); /* An uninstrumented library does not unregister. */
  ctx_unwind_flush();
  return result;
}

void ctx_after_fork_in_child(void (*handler)(void)) {
  __register_atfork(NULL, NULL, handler, NULL);
}

void ctx_process_init(void) {
  __cxa_atexit(finish_at_early_exit, "exit", NULL);
  __cxa_at_quick_exit(finish_at_quick_exit, NULL);
  __register_atfork(before_fork, after_fork_in_parent, after_fork_in_child, NULL);
  ctx_signals_init();
  ctx_conversions_init();
}
