/* only_thread.h: whether the process has never had a second thread. */
#ifndef CTX_COMMON_SUPPORT_ONLY_THREAD_H
#define CTX_COMMON_SUPPORT_ONLY_THREAD_H

#include <stdbool.h>

#if __has_include(<sys/single_threaded.h>)
#include <sys/single_threaded.h>

static inline bool ctx_is_only_thread(void) { return __libc_single_threaded; }

#else

/* A program that is built for an older glibc than 2.32 may still run with a later one. */
extern char __libc_single_threaded __attribute__((weak, visibility("default")));

static inline bool ctx_is_only_thread(void) {
  if (&__libc_single_threaded)
    return __libc_single_threaded;
#ifdef __x86_64__
  enum { MULTIPLE_THREADS = 0x18 }; /* All earlier releases have this flag at the thread pointer. */
  return !*(const volatile int __seg_fs *)MULTIPLE_THREADS;
#else
  return false;
#endif
}

#endif
#endif
