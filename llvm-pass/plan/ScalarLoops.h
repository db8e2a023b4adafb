// ScalarLoops.h: gives sites to the loops that a change of the source would let vectorise (see
// abi_loops.h). They need no hooks.
#ifndef CTXSAN_PASS_SCALARLOOPS_H
#define CTXSAN_PASS_SCALARLOOPS_H

#include "plan/Plan.h"
#include "llvm/IR/PassManager.h"

namespace ctxsan {

class ScalarLoops {
public:
  // Call this just before the vectoriser runs, while each loop has one plain copy.
  static void remember(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses);

  // Before the plan is made, since a loop may need a block whose counter counts its runs.
  ScalarLoops(llvm::Function &F, llvm::DominatorTree &Dominators, llvm::LoopInfo &Loops);
  void addSites(Plan &P, Unit &Described) const;

  using Identity =
      std::pair<Origin, unsigned>; // With the opcode: what an instruction's copies share.
  struct Verdict {
    uint16_t Obstacles = 0;
    Identity Culprit, Step;
    uint32_t Picoseconds = 0;
  };

private:
  struct Copies {
    Verdict Known;
    const llvm::Loop *Last = nullptr;
    const llvm::Instruction *Culprit = nullptr;
    llvm::SmallVector<const llvm::Instruction *, 2> Starts, Steps;
  };
  std::vector<Copies> Found;
};

} // namespace ctxsan

#endif
