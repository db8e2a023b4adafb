#include "analyses/waste/range.h"

#ifdef __x86_64__
#pragma clang attribute push(__attribute__((target("avx2,bmi,bmi2,lzcnt,popcnt"))),                \
                             apply_to = function)
#define WIDTH 32
#define RANGES ctx_ranges_avx2
#include "analyses/waste/range_impl.h"
#pragma clang attribute pop
#endif
