// Sites.h: what the unit records of an event or of a call. The counter is left to the plan.
#ifndef CTXSAN_PASS_SITES_H
#define CTXSAN_PASS_SITES_H

#include "plan/Event.h"
#include "plan/Unit.h"

namespace ctxsan {

// `L` is the innermost loop around it, or null.
ctxsan_site describeEvent(const Event &E, const llvm::Loop *L, Unit &Described);
ctxsan_site describeCall(const llvm::CallBase &Call, const llvm::Loop *L, Unit &Described);

// It looks through an alias. Null for an indirect call.
const llvm::Function *calleeOf(const llvm::CallBase &Call);

} // namespace ctxsan

#endif
