// TailCalls.h: the calls that the code generator would turn into jumps.
#ifndef CTXSAN_PASS_TAILCALLS_H
#define CTXSAN_PASS_TAILCALLS_H

#include "llvm/IR/Instructions.h"

namespace ctxsan {

// Gives a return of its own to each tail call that branches to one, as the code generator would.
void exposeTailCalls(llvm::Function &F);
bool isTailCall(const llvm::CallBase &Call);

} // namespace ctxsan

#endif
