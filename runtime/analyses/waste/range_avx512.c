#include "analyses/waste/range.h"

#ifdef __x86_64__
#include <immintrin.h>

#pragma clang attribute push(__attribute__((target("avx512bw,avx512vl,bmi,bmi2,lzcnt,popcnt"))),   \
                             apply_to = function)
#define WIDTH 64
#define RANGES ctx_ranges_avx512
#include "analyses/waste/range_impl.h"
#pragma clang attribute pop
#endif
