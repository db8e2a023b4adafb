/* floats.h: keeps our own arithmetic apart from the program's floating-point environment.
 * Between these two nothing traps and rounding is the default; afterwards no flag has changed. */
#ifndef CTX_PLATFORM_FLOATS_H
#define CTX_PLATFORM_FLOATS_H

#include <stdint.h>

#ifdef __x86_64__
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
#else
/* One word holds both registers: FPCR's bits 0 to 2 and 8 to 26, and FPSR's 0 to 4, 7 and 27.
 * FPSR's lowest five move to the top, and its bit 27 to bit 6. */
static inline void ctx_floats_restore(uint32_t environment) {
  uint64_t control = environment & 0x07FFFF07;
  uint64_t status = environment >> 27 | (environment & 0x80) | (environment & 0x40) << 21;
  __asm__ volatile("msr fpcr, %0\nmsr fpsr, %1" : : "r"(control), "r"(status) : "memory");
}

static inline uint32_t ctx_floats_hold(void) {
  uint64_t control, status;
  __asm__ volatile("mrs %0, fpcr\nmrs %1, fpsr" : "=r"(control), "=r"(status));
  ctx_floats_restore(0);
  return (uint32_t)(control | status << 27 | (status & 0x80) | (status >> 21 & 0x40));
}
#endif

#endif
