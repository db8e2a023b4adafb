// Vectors, the environment and opaque objects are taken as read, and nothing around them is.
// DEFINE: %{check} = %s -o %t -pthread && %run %t && %python %S/Inputs/cases.py %t.prof
// RUN: %clang_ctx -O0 -fno-builtin %{check}
// RUN: %clang_ctx -O2 %{check}
// RUN: %clang_ctx -O2 -D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64 %{check}
#include "Inputs/cases.h"
#include <getopt.h>
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#define VECTOR AS(char *, a)

static void *ignore(void *argument) { return argument; }

static int run_thread(void *(*routine)(void *), void *argument) {
  pthread_t thread;
  return !pthread_create(&thread, NULL, routine, argument) && !pthread_join(thread, NULL);
}

int main(void) {
  pid_t child;
  CASE(16 + 5, 0, (VECTOR[0] = b, SET(b, "true")),
       !posix_spawnp(&child, "true", NULL, NULL, VECTOR, environ));
  CASE(0, 4, NOTHING, waitpid(child, AS(int, a), 0) == child);
  CASE(0, 0, NOTHING, waitpid(child, AS(int, a), 0) == -1);

  char *arguments[] = {"program", b, NULL};
  CASE(3 + 3, 0, (SET(a, "xy"), SET(b, "-x")), getopt(2, arguments, a) == 'x');
  CASE(2 * sizeof(struct option) + 5, 0, (PUT(struct option, a, b, 0, 0, 'l'), SET(b, "long")),
       (optind = 0, getopt_long(2, (char *[]){"program", "--long"}, "", (void *)a, NULL) == 'l'));

  CASE(4, 0, SET(a, "X=1"), !putenv(a));
  CASE(5, 0, SET(a, "X=12"), getenv("X") == a + 2);
  CASE(5, 0, SET(a, "X=12"), !unsetenv("X"));
  CASE(0, 0, SET(a, "X=12"), !getenv("X"));

  CASE(sizeof(pthread_mutex_t), 0, NOTHING, !pthread_mutex_lock(AS(pthread_mutex_t, a + 64)));
  CASE(sizeof(pthread_cond_t), 0, NOTHING, !pthread_cond_signal(AS(pthread_cond_t, a)));
  CASE(sizeof(sem_t), 0, sem_init(AS(sem_t, a), 0, 0), !sem_post(AS(sem_t, a)));
  CASE(sizeof(sigset_t), 0, NOTHING, !sigprocmask(SIG_BLOCK, AS(sigset_t, a), NULL));
  CASE(sizeof(jmp_buf), 0, NOTHING, !setjmp(*AS(jmp_buf, a)));

  CASE(0, 0, NOTHING, run_thread(ignore, a));
  CASE(BUFFER_SIZE, 0, NOTHING, run_thread((void *(*)(void *))(void *)getenv, a));
}
