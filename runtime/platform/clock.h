/* clock.h: the processor's counter, which is read with no system call, and a thread's CPU time. */
#ifndef CTX_PLATFORM_CLOCK_H
#define CTX_PLATFORM_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

enum { CTX_PER_NANOSECOND = 1000 }; /* Picoseconds. */

__attribute__((visibility("hidden"))) extern struct ctx_clock {
  bool is_forbidden; /* The program has asked the kernel to make reading the counter a fault. */
  int64_t tick;      /* In picoseconds. */
  int64_t reading;   /* The picoseconds between two readings with nothing between them. */
} ctx_clock;

void ctx_clock_init(void);

/* What comes before it has finished, and what follows has not begun. It is 0 if forbidden. */
static inline uint64_t ctx_ticks(void) {
  if (ctx_clock.is_forbidden)
    return 0;
#ifdef __x86_64__
  uint64_t low, high;
  __asm__ volatile("lfence\nrdtsc\nlfence" : "=a"(low), "=d"(high) : : "memory");
  return high << 32 | low;
#else
  uint64_t ticks;
  __asm__ volatile("isb\nmrs %0, cntvct_el0\nisb" : "=r"(ticks) : : "memory");
  return ticks;
#endif
}

/* In nanoseconds. It is 0 in a sandbox that does not allow clock_gettime. */
int64_t ctx_thread_cpu_time(void);

#endif
