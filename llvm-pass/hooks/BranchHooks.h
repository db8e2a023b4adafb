// BranchHooks.h: the sites and hooks of CTXSAN_HOOKS_BRANCHES.
#ifndef CTXSAN_PASS_BRANCHHOOKS_H
#define CTXSAN_PASS_BRANCHHOOKS_H

#include "hooks/Frame.h"
#include "plan/Plan.h"

namespace ctxsan {

struct Branch {
  llvm::Instruction *I; // A conditional branch, a switch, an indirect branch or an indirect call.
  uint32_t Site;
  llvm::SmallVector<uint32_t, 0> Destinations; // Of a switch or an indirect branch, as sites.
};

// Adds their sites to the plan, before the function changes.
std::vector<Branch> planBranches(llvm::Function &F, const llvm::LoopInfo &Loops, Plan &P,
                                 Unit &Described, Exclusions &Excluded);

// Call this after the hooks of accesses are in, and before those of calls.
void hookBranches(Frame &Own, llvm::ArrayRef<Branch> Branches);

} // namespace ctxsan

#endif
