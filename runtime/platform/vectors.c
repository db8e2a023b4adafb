#include "platform/vectors.h"

#ifdef __x86_64__
#include <stdbool.h>
#include <sys/platform/x86.h>

/* glibc has asked the processor already, and asking is slow in a virtual machine. */
unsigned ctx_vector_bytes(void) {
  if (!CPU_FEATURE_ACTIVE(AVX2) || !CPU_FEATURE_ACTIVE(BMI2) || !CPU_FEATURE_ACTIVE(LZCNT))
    return 16;
  return CPU_FEATURE_ACTIVE(AVX512BW) && CPU_FEATURE_ACTIVE(AVX512VL) ? 64 : 32;
}
#endif
