// LoopHooks.h: keeps the thread's innermost loop and its clock, as struct ctxsan_run describes.
// It also has walks and scalar loops marked, which builds with no such hooks count too.
#ifndef CTXSAN_PASS_LOOPHOOKS_H
#define CTXSAN_PASS_LOOPHOOKS_H

#include "hooks/Frame.h"
#include "plan/ScalarLoops.h"
#include "plan/Walks.h"

namespace ctxsan {

class LoopHooks {
public:
  // Call this before the plan is made, and `prepare` after. Both add blocks.
  LoopHooks(llvm::Function &F, llvm::DominatorTree &Dominators, llvm::LoopInfo &Loops);
  const InstructionSet &iterations() const { return Iterations; }
  void prepare(Plan &P, Unit &Described);

  // Inserts all but the iterations, which are events of the plan. Call it before any other hook.
  void insert(Frame &Own, Plan &P);

private:
  llvm::DominatorTree &Dominators;
  llvm::LoopInfo &Loops;
  Walks Walking;
  ScalarLoops Scalar;
  std::vector<SourceLoop> Sources;
  InstructionSet Iterations;
  struct Entry {
    const SourceLoop *Source;
    llvm::Instruction *Before;
    uint32_t Site;
  };
  std::vector<Entry> Entries;
};

void hookIteration(Runtime &RT, Builder &B, llvm::Value *Run);

} // namespace ctxsan

#endif
