// Walks.h: marks the sites of a function's walks (see abi.h). They need no hooks.
#ifndef CTXSAN_PASS_WALKS_H
#define CTXSAN_PASS_WALKS_H

#include "plan/Plan.h"

namespace ctxsan {

class Walks {
public:
  // Before the plan is made, since a loop may need a block whose counter counts its walks.
  Walks(llvm::Function &F, llvm::DominatorTree &Dominators, llvm::LoopInfo &Loops);
  void addSites(Plan &P, Unit &Described) const;

private:
  InstructionSet AllSteps;
  llvm::SmallVector<std::pair<const llvm::Loop *, const llvm::Instruction *>> Starts;
  bool IsRecursion = false;
};

} // namespace ctxsan

#endif
