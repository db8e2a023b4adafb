#include "analyses/waste/waste.h"

#include "analyses/waste/mode.h"
#include "analyses/waste/range.h"
#include "analyses/waste/zeros.h"
#include "core/base/options.h"
#include "core/base/watch.h"
#include "platform/vectors.h"

unsigned ctx_waste_mode;

static const struct ctx_shadow_mode *choose(void) {
  ctx_waste_mode = (ctx_watch.values ? CTX_VALUES : 0) | (ctx_watch.objects ? CTX_OBJECTS : 0) |
                   (ctx_watch.scope ? CTX_SCOPE : 0);
  return &ctx_waste_modes[ctx_waste_mode];
}

void ctx_waste_init(void) {
  static struct ctx_shadow_analysis waste = {choose, ctx_zeros_begin, ctx_zeros_spell_out, NULL};
  ctx_ranges = CTX_WIDEST(ctx_ranges, ctx_options.vector_bytes);
  waste.on_unread = ctx_ranges->blame_unread;
  ctx_shadow_analysis = &waste;
}
