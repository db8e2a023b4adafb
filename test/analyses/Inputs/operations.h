// Values that come from outside instrumented code, so that each has a new value number, and places
// to leave results. None of these functions has operations that are seen.
#include "access.h"

#include <math.h>

#define UNSEEN static __attribute__((noinline, unused, disable_sanitizer_instrumentation))

// No two are alike.
UNSEEN int fresh(void) {
  static int last = 100;
  return last += 7;
}
UNSEEN double whole_real(void) { return fresh(); }
UNSEEN double fresh_real(void) { return fresh() / 3.0; }

// From 2 to 9.
UNSEEN int digit(void) {
  static unsigned state = 1;
  state = state * 1103515245 + 12345;
  return (int)(state >> 16 & 7) + 2;
}

UNSEEN int more(int count, int limit) { return OPAQUE(count) < limit; }

static volatile long kept;
static volatile double kept_real;
#define keep(value) (kept = (value))
#define keep_real(value) (kept_real = (value))

// The same bits, which the optimiser cannot tell.
#define OPAQUE_REAL(value) (kept_real = (value), kept_real)
