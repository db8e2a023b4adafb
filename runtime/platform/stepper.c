#include "platform/stepper.h"

#ifndef __x86_64__
void ctx_step_ahead(struct ctx_stepper *stepper) { (void)stepper; }
#else

#include "common/support/pages.h"
#include "common/support/syscall.h"
#include "platform/system.h"

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <ucontext.h>

enum { STACK = 1 << 17, TRAP_FLAG = 1 << 8, PATIENCE_SECONDS = 1, HAS_RESTORER = 0x04000000 };

struct job {
  struct ctx_stepper *stepper;
  char *stack;
  void *notes; /* The only memory that the two share. */
  bool is_copy;
};

/* Set in the copy alone. */
static struct job own;
static bool (*visit)(void *notes, uintptr_t pc);
static volatile bool is_stepping;

static _Noreturn void end(void) {
  for (;;)
    ctx_syscall(SYS_exit_group, 0);
}

static void on_signal(int number, siginfo_t *info, void *context) {
  (void)info;
  is_stepping = true;
  if (number != SIGTRAP || !visit(own.notes, ((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP]))
    end();
}

__attribute__((naked)) static void return_from_signal(void) {
  __asm__("movl %0, %%eax\nsyscall" : : "i"(SYS_rt_sigreturn));
}

__attribute__((naked)) static void set_trap_flag(void) {
  __asm__("pushfq\norq %0, (%%rsp)\npopfq\nnop\nret" : : "i"(TRAP_FLAG));
}

/* A line of the file begins "7f00-7f80 rw-s". */
static bool shut_shared_memory(void) {
  int fd = ctx_open("/proc/self/maps", O_RDONLY);
  if (fd < 0)
    return false;
  char text[CTX_SMALLEST_PAGE] = "";
  uintptr_t bounds[2] = {0};
  unsigned field = 0;
  long count;
  bool is_shut = true;
  while ((count = ctx_syscall(SYS_read, fd, text, sizeof text)) > 0)
    for (const char *at = text; at < text + count; at++)
      if (*at == '\n')
        bounds[0] = bounds[1] = field = 0;
      else if (*at == ' ' || (*at == '-' && !field))
        field++;
      else if (field < 2)
        bounds[field] = bounds[field] * 16 + (*at <= '9' ? *at - '0' : *at - 'a' + 10);
      else if (field == 2 && *at == 's' && bounds[0] != (uintptr_t)own.notes)
        is_shut &= !ctx_syscall(SYS_mprotect, bounds[0], bounds[1] - bounds[0], PROT_NONE);
  ctx_close(fd);
  return is_shut && !count;
}

/* The alarm is for a lock that another thread held. */
static bool catch_signals(void) {
  static const int caught[] = {SIGTRAP, SIGSYS, SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGALRM};
  struct {
    void (*handler)(int, siginfo_t *, void *);
    uint64_t flags;
    void (*restorer)(void);
    uint64_t mask;
  } action = {on_signal, SA_SIGINFO | SA_ONSTACK | HAS_RESTORER, return_from_signal, 0};
  uint64_t blocked = UINT64_MAX;
  for (size_t i = 0; i < sizeof caught / sizeof *caught; i++) {
    if (ctx_syscall(SYS_rt_sigaction, caught[i], &action, NULL, sizeof blocked))
      return false;
    blocked &= ~(UINT64_C(1) << (caught[i] - 1));
  }
  return !ctx_syscall(SYS_sigaltstack, &((stack_t){.ss_sp = own.stack, .ss_size = STACK / 2})) &&
         !ctx_syscall(SYS_alarm, PATIENCE_SECONDS) &&
         !ctx_syscall(SYS_rt_sigprocmask, SIG_SETMASK, &blocked, NULL, sizeof blocked);
}

static bool forbid_system_calls(void) {
  static struct sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_rt_sigreturn, 2, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 1, 0),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
  return !ctx_syscall(SYS_prctl, PR_SET_DUMPABLE, 0) &&
         !ctx_syscall(SYS_prctl, PR_SET_NO_NEW_PRIVS, 1) &&
         !ctx_syscall(SYS_prctl, PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
}

/* It runs on a stack of its own, since the program's may be shared memory. The two have one table
 * of descriptors, so that the copy keeps open no file that another thread closes. */
static void run_copy(void *data) {
  struct job *job = data;
  long pid = ctx_syscall(SYS_clone, CLONE_FILES);
  if (!pid) {
    own = *job;
    visit = job->stepper->visit;
    if (!shut_shared_memory() || !catch_signals() || !forbid_system_calls())
      end();
    job->stepper->prepare();
    job->is_copy = true;
    return;
  }
  struct rusage used = {0};
  if (pid > 0)
    ctx_syscall(SYS_wait4, pid, NULL, __WALL, &used);
  job->stepper->nanoseconds = (used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1000000000 +
                              (used.ru_utime.tv_usec + used.ru_stime.tv_usec) * 1000;
}

void ctx_step_ahead(struct ctx_stepper *stepper) {
  struct ctx_signal_shield shield = ctx_shield_begin();
  long notes = ctx_syscall(SYS_mmap, NULL, stepper->notes_size, PROT_READ | PROT_WRITE,
                           MAP_SHARED | MAP_ANONYMOUS, -1);
  struct job job = {stepper, ctx_pages_map(STACK), (void *)notes, false};
  if (job.stack && !ctx_syscall_failed(notes) && ctx_may_syscall(SYS_wait4) &&
      ctx_may_syscall(SYS_exit_group) && ctx_may_syscall(SYS_rt_sigreturn))
    ctx_call_on_stack(run_copy, &job, job.stack + STACK);
  if (job.is_copy) {
    set_trap_flag();
    if (!is_stepping) /* An emulator may ignore the flag. */
      end();
    return;
  }
  stepper->notes = ctx_syscall_failed(notes) ? NULL : job.notes;
  if (job.stack)
    ctx_pages_unmap(job.stack, STACK);
  ctx_shield_end(shield);
}
#endif
