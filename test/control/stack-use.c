// Frames grow, so stacks do too: what fits natively still fits, and the program sees the limit
// that it was given.
// RUN: for level in -O0 -O2; do %build_both $level %s && \
// RUN:   for limits in '-Ss 8192' '-s 8192' '-s 8192 -v 1048576'; do (ulimit $limits && %run_both) || exit; done; done
// RUN: ./native size >native.size && %run ./watched size >watched.size
// RUN: test $(cat watched.size) -le $(($(cat native.size) + 64))
// REQUIRES: unlimited-stack, x86_64
#define _GNU_SOURCE
#include "../harness/cell.h"

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/resource.h>
#include <threads.h>

static uintptr_t deepest;

NOINLINE static long descend(long n) {
  put();
  if (!n) {
    __asm__ volatile("mov %%rsp, %0" : "=r"(deepest));
    return 0;
  }
  long depth = descend(n - 1);
  __asm__ volatile("" : "+r"(depth));
  return depth + 1;
}

#ifdef __OPTIMIZE__
enum { NATIVE_FRAME = 16 };
#else
enum { NATIVE_FRAME = 48 };
#endif

static void *fill(void *bytes) { return (void *)descend((long)bytes / NATIVE_FRAME); }

static void *in_thread(const pthread_attr_t *attributes, long bytes) {
  pthread_t thread;
  void *depth;
  assert(!pthread_create(&thread, attributes, fill, (void *)bytes) && !pthread_join(thread, &depth));
  return depth;
}

static int fill_c11(void *bytes) { return (int)(long)fill(bytes); }

static int in_c11_thread(long bytes) {
  thrd_t thread;
  int depth;
  assert(thrd_create(&thread, fill_c11, (void *)bytes) == thrd_success);
  assert(thrd_join(thread, &depth) == thrd_success);
  return depth;
}

/* To the nearest megabyte, since it leaves out the environment. */
static size_t reported_size(void) {
  pthread_attr_t attributes;
  size_t size;
  assert(!pthread_getattr_np(pthread_self(), &attributes) && !pthread_attr_getstacksize(&attributes, &size));
  return (size + (1 << 19)) >> 20;
}

int main(int argc, char **argv) {
  descend(1);
  uintptr_t shallow = deepest;
  descend(2);
  long frame = (long)(shallow - deepest);
  if (argc > 1)
    return printf("%ld\n", frame) < 0;
  struct rlimit limit;
  getrlimit(RLIMIT_STACK, &limit);
  if (limit.rlim_max == RLIM_INFINITY) {
    limit.rlim_cur = 64 << 20;
    assert(!setrlimit(RLIMIT_STACK, &limit));
    printf("%zu\n", reported_size());
    printf("%p\n", fill((void *)(60 << 20)));
  }
  printf("%zu\n", reported_size());
  printf("%d\n", in_c11_thread(7 << 20));
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 16 << 10);
  printf("%p\n", in_thread(&small, 8 << 10));
  printf("%lu %p %p\n", limit.rlim_cur, fill((void *)(7 << 20)), in_thread(NULL, 7 << 20));
}
