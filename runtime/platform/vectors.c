#include "platform/vectors.h"

#ifdef __x86_64__
#if __has_include(<sys/platform/x86.h>)
#include <stdbool.h>
#include <sys/platform/x86.h>

/* glibc has asked the processor already, and asking is slow in a virtual machine. */
unsigned ctx_vector_bytes(void) {
  if (!CPU_FEATURE_ACTIVE(AVX2) || !CPU_FEATURE_ACTIVE(BMI2) || !CPU_FEATURE_ACTIVE(LZCNT))
    return 16;
  return CPU_FEATURE_ACTIVE(AVX512BW) && CPU_FEATURE_ACTIVE(AVX512VL) ? 64 : 32;
}
#else
/* Before glibc 2.33. The libgcc of such a system cannot tell of LZCNT, which came with BMI2. */
unsigned ctx_vector_bytes(void) {
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2"))
    return 16;
  return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") ? 64 : 32;
}
#endif
#endif
