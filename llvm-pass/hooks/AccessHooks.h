// AccessHooks.h: the code that counts a segment and reports a group of events.
#ifndef CTXSAN_PASS_ACCESSHOOKS_H
#define CTXSAN_PASS_ACCESSHOOKS_H

#include "hooks/Frame.h"
#include "plan/Plan.h"

namespace ctxsan {

// Returns the calls that have a fast path to inline.
llvm::SmallVector<llvm::CallInst *> hookGroup(Frame &Own, const Group &G);

// Until this last step, a hook of ctxsan_access_hooks is called by a name, such as
// __ctxsan_load_i8, that the runtime does not define. Such calls now go through the module's table.
void bindAccessHooks(llvm::Module &M, const Runtime &RT);

} // namespace ctxsan

#endif
