// A program that confines itself to the few system calls that it makes runs as it would without us,
// and has an exact profile and a report. Any other call would kill it.
// RUN: %clang -O1 -g -c %s -DPLAIN -o plain.o && ulimit -c 0
// RUN: %clang_ctx -O1 %s plain.o -o dynamic && %clang_ctx -O1 %s plain.o -static -o static
// RUN: ends() { rm -f *.prof; echo $2 $(%status "$@" 2>report) $(%wasted $(ls | grep 'prof$')) \
// RUN:   reports=$(grep -c '^CtxSan report' report); }
// RUN: for program in dynamic static; do \
// RUN:   for way in prctl seccomp dump threads crash signal forbidden refused; do \
// RUN:     ends ./$program $way; done | FileCheck %s || exit; done
// CHECK:      prctl exited with 0 {{[^ ]*}} ended=exit stores=11 end reports=1
// CHECK-NEXT: seccomp exited with 0 {{[^ ]*}} ended=exit stores=11 end reports=1
// CHECK-NEXT: dump exited with 0 {{[^ ]*}}.1.prof: ended=dump stores=11 {{[^ ]*}} ended=exit stores=11 end reports=1
// CHECK-NEXT: threads exited with 0 {{[^ ]*}} ended=exit stores=111 end reports=1

// With no way to raise a signal again, it is the signal that is kept, and not the profile.
// CHECK-NEXT: crash killed by SIGSEGV end reports=0
// CHECK-NEXT: signal killed by SIGTERM {{[^ ]*}} ended=SIGTERM stores=11 end reports=1

// The controls: the filter does kill, and one that the kernel refuses does not count.
// CHECK-NEXT: forbidden killed by SIGSYS end reports=0
// CHECK-NEXT: refused killed by SIGSEGV {{[^ ]*}} ended=SIGSEGV stores=11 end reports=1

// A path is still read, though the usual test of a pointer is forbidden.
// RUN: %run ./dynamic prctl && %dead_stores | FileCheck %s --check-prefix=ROWS --implicit-check-not=@path
// ROWS: losses: none
// UNSUPPORTED: qemu
#ifdef PLAIN
void call_back(void (*function)(int), int argument) {
  function(argument);
  __asm__ volatile("");
}
#else
#define _GNU_SOURCE
#include "Inputs/waste.h"

#include <ctxsan/ctxsan.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

void call_back(void (*function)(int), int argument);

static struct sock_filter code[64] = {
    BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr))};
static unsigned short length = 1;

static void allow(const int *numbers) {
  for (; *numbers >= 0; numbers++) {
    code[length++] = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, *numbers, 0, 1);
    code[length++] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
  }
}

static void confine(const char *way) {
  allow((int[]){SYS_openat, SYS_read, SYS_write, SYS_close, SYS_newfstatat, SYS_fstat, SYS_brk, SYS_mmap, SYS_munmap, SYS_exit_group, -1});
  if (!strcmp(way, "threads"))
    allow((int[]){SYS_clone, SYS_clone3, SYS_mprotect, SYS_madvise, SYS_futex, SYS_rseq, SYS_set_robust_list, SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_exit, -1});
  if (!strcmp(way, "signal"))
    allow((int[]){SYS_rt_sigaction, SYS_rt_sigreturn, SYS_getpid, SYS_kill, -1});
  code[length++] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS);
  struct sock_fprog program = {length, code};
  assert(!prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
  assert(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, NULL) == -1);
  if (!strcmp(way, "refused"))
    assert(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, -1, &program) == -1);
  else if (!strcmp(way, "seccomp"))
    assert(!syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, &program));
  else
    assert(!prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program));
}

static void *work(void *unused) {
  waste(100);
  return NULL;
}

static void use_memory_and_a_file(void) {
  enum { SIZE = 4 << 20 };
  for (int i = 0; i < 2; i++) {
    char *volatile block = malloc(SIZE);
    memset(block, i, SIZE);
    free(block);
  }
  static volatile char path[] = "?ile";
  path[0] = 'f'; // @path
  FILE *file = fopen((char *)path, "w");
  path[0] = '?';
  assert(file && fputs("text", file) >= 0 && !fclose(file));
  assert(open((char *)4096, O_RDONLY) == -1);
}

int main(int argc, char **argv) {
  const char *way = argv[1];
  pthread_t thread;
  void *volatile first = malloc(1); /* It asks for random bytes. */
  free(first);
  waste(1);
  confine(way);
  call_back(waste, 10);
  use_memory_and_a_file();
  if (!strcmp(way, "dump"))
    ctxsan_dump(NULL);
  if (!strcmp(way, "threads"))
    assert(!pthread_create(&thread, NULL, work, NULL) && !pthread_join(thread, NULL));
  if (!strcmp(way, "crash") || !strcmp(way, "refused"))
    return *(volatile int *)(long)argc;
  if (!strcmp(way, "signal"))
    kill(getpid(), SIGTERM);
  if (!strcmp(way, "forbidden"))
    syscall(SYS_getppid);
  return fclose(stdout);
}
#endif
