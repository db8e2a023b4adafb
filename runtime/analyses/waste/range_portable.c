#define WIDTH 16
#define RANGES ctx_ranges_portable
#include "analyses/waste/range_impl.h"

const struct ctx_ranges *ctx_ranges = &ctx_ranges_portable;
