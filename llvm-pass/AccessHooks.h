// AccessHooks.h: the code that counts a segment and reports a group of events.
#ifndef CTXSAN_PASS_ACCESSHOOKS_H
#define CTXSAN_PASS_ACCESSHOOKS_H

#include "Frame.h"
#include "Plan.h"

namespace ctxsan {

// A call to one of the hooks that have a fast path to inline.
struct FastHook {
  llvm::CallInst *Call;
  size_t Offset; // In struct ctxsan_module.
};

// `Watched` says that the code runs only while the runtime watches, so it needs no test.
llvm::SmallVector<FastHook> hookGroup(Frame &Own, const Group &G, bool Watched);

} // namespace ctxsan

#endif
