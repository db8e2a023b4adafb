// A signal that is sent to a thread as it starts finds it already known, and the masks are as ever.
// RUN: %clang_ctx -O1 %s -o %t && %run_with(analyses=calls) %t
// RUN: ctxsan report --format=json %t.prof | FileCheck %s
// CHECK: "threads": 52,
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>

static sem_t handled;

static void handle(int number) { sem_post(&handled); }

static int blocks(int number) {
  sigset_t mask;
  pthread_sigmask(SIG_BLOCK, NULL, &mask);
  return sigismember(&mask, number);
}

static void *inherit(void *unused) {
  assert(blocks(SIGUSR2) && !blocks(SIGUSR1));
  while (sem_wait(&handled))
    continue;
  return unused;
}

static void *have_own(void *unused) {
  assert(blocks(SIGUSR1) && !blocks(SIGUSR2));
  return unused;
}

int main(void) {
  sigset_t mask;
  sigemptyset(&mask);
  sigaddset(&mask, SIGUSR2);
  pthread_sigmask(SIG_SETMASK, &mask, NULL);
  sem_init(&handled, 0, 0);
  signal(SIGUSR1, handle);
  pthread_t thread;
  for (int i = 0; i < 50; i++) {
    pthread_create(&thread, NULL, inherit, NULL);
    pthread_kill(thread, SIGUSR1);
    pthread_join(thread, NULL);
  }

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  sigemptyset(&mask);
  sigaddset(&mask, SIGUSR1);
  pthread_attr_setsigmask_np(&attributes, &mask);
  pthread_create(&thread, &attributes, have_own, NULL);
  pthread_join(thread, NULL);
  assert(blocks(SIGUSR2) && !blocks(SIGUSR1));
}
