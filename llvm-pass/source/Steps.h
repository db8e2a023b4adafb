// Steps.h: recognises walks, which only look through one array, list or tree. Their result depends
// on that data and on keys that they compare with it, so it could be kept or found another way. A
// sweep that stores, or that combines the data with anything else, is needed work.
#ifndef CTXSAN_PASS_STEPS_H
#define CTXSAN_PASS_STEPS_H

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

namespace ctxsan {

using Steps = llvm::SmallVector<const llvm::Instruction *>;

struct LoopWalk {
  Steps Reads; // The instructions that read its elements; none if it is no walk.
  // Of a filter, which works on the elements that equal a key: the blocks that run for those.
  llvm::SmallVector<const llvm::BasicBlock *, 1> Matches = {};
  bool Shifts = false; // It moves elements to their neighbours' places, as an insertion does.
  Steps Tests = {};    // Calls that must store nothing, which only the run can show.
};

LoopWalk walkOfLoop(const llvm::Loop &L, const llvm::DominatorTree &Dominators);
Steps stepsOfRecursion(const llvm::Function &F);

} // namespace ctxsan

#endif
