// Resolutions.h: makes the changes that `ctxsan dice` wants to time (see dice.h), and no others.
#ifndef CTXSAN_PASS_RESOLUTIONS_H
#define CTXSAN_PASS_RESOLUTIONS_H

#include "llvm/IR/PassManager.h"

namespace ctxsan {

// Returns whether this build is for that, and is therefore to get no hooks.
bool applyResolutions(llvm::Module &M, llvm::ModuleAnalysisManager &Manager);

} // namespace ctxsan

#endif
