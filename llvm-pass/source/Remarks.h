// Remarks.h: why the vectoriser left a loop alone, overheard from its optimisation remarks.
#ifndef CTXSAN_PASS_REMARKS_H
#define CTXSAN_PASS_REMARKS_H

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Passes/PassBuilder.h"

namespace ctxsan {

// `Before` sees each function just before the vectoriser does.
void listenForRemarks(llvm::PassBuilder &Pipeline,
                      void (*Before)(llvm::Function &, llvm::FunctionAnalysisManager &));

// Empty if the loop was vectorised, or the vectoriser never looked at it.
llvm::StringRef whyNotVectorized(const llvm::Loop &L);

// Call when the module is described.
void forgetRemarks();

} // namespace ctxsan

#endif
