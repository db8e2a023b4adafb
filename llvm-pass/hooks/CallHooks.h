// CallHooks.h: the code around a call.
#ifndef CTXSAN_PASS_CALLHOOKS_H
#define CTXSAN_PASS_CALLHOOKS_H

#include "hooks/Frame.h"
#include "plan/Plan.h"

namespace ctxsan {

// Hooks every call, and then every return but those that follow a jump.
void hookCallsAndReturns(llvm::Function &F, Frame &Own, llvm::ArrayRef<CallSite> Calls);

} // namespace ctxsan

#endif
