// Inliner.h: puts the runtime's fast paths, which are written once in C, in place of hook calls.
#ifndef CTXSAN_PASS_INLINER_H
#define CTXSAN_PASS_INLINER_H

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Instructions.h"

namespace ctxsan {

struct HookCall {
  llvm::CallInst *Call;
  const llvm::Loop *QuietLoop; // The one that it is in, if any.
};

llvm::SmallVector<llvm::CallInst *> worthInlining(const llvm::Function &F,
                                                  llvm::ArrayRef<HookCall> Calls);
void inlineHooks(llvm::Module &M, llvm::ArrayRef<llvm::CallInst *> Calls);

} // namespace ctxsan

#endif
