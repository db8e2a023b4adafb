#include "core/base/losses.h"

struct ctx_losses ctx_losses;

void ctx_losses_reset(void) {
  ctx_losses =
      (struct ctx_losses){.contexts = ctx_losses.contexts, .analyses = ctx_losses.analyses};
}
