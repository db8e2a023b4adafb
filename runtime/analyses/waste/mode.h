/* mode.h: what is asked of each access. With no flag, that is only whether a store is dead. */
#ifndef CTX_ANALYSES_WASTE_MODE_H
#define CTX_ANALYSES_WASTE_MODE_H

#include "core/shadow/analysis.h"

enum {
  CTX_VALUES = 1, /* Whether it is silent or redundant. Without this, a load leaves no history. */
  CTX_OBJECTS = 2,
  CTX_SCOPE = 4,
  CTX_ADD_ONS = CTX_OBJECTS | CTX_SCOPE,
  CTX_MODES = 8,
};

/* The hooks have their mode as a constant. This is for the code that they all share. */
extern CTX_HIDDEN unsigned ctx_waste_mode;

extern const struct ctx_shadow_mode ctx_waste_modes[CTX_MODES];

#endif
