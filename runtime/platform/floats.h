/* floats.h: keeps our own arithmetic apart from the program's floating-point environment.
 * Between these two nothing traps and rounding is the default; afterwards no flag has changed. */
#ifndef CTX_PLATFORM_FLOATS_H
#define CTX_PLATFORM_FLOATS_H

#include <stdint.h>

static inline void ctx_floats_restore(uint32_t environment) {
  __asm__ volatile("ldmxcsr %0" : : "m"(environment) : "memory");
}

static inline uint32_t ctx_floats_hold(void) {
  enum { ALL_MASKED = 0x1F80 };
  uint32_t environment;
  __asm__ volatile("stmxcsr %0" : "=m"(environment));
  ctx_floats_restore(ALL_MASKED);
  return environment;
}

#endif
