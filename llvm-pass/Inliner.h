// Inliner.h: puts the runtime's fast paths, which are written once in C, in place of hook calls.
#ifndef CTXSAN_PASS_INLINER_H
#define CTXSAN_PASS_INLINER_H

#include "llvm/IR/Instructions.h"

namespace ctxsan {

void inlineHooks(llvm::Module &M, llvm::ArrayRef<llvm::CallInst *> Calls);

} // namespace ctxsan

#endif
