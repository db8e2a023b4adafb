// LoopHooks.h: keeps the thread's innermost loop and its clock, as struct ctxsan_run describes.
#ifndef CTXSAN_PASS_LOOPHOOKS_H
#define CTXSAN_PASS_LOOPHOOKS_H

#include "Frame.h"
#include "Plan.h"

namespace ctxsan {

class LoopHooks {
public:
  // Gives each of the plan's loops a block of its own to begin in.
  LoopHooks(Plan &P, llvm::DominatorTree &Dominators, llvm::LoopInfo &Loops);

  // Inserts all but the iterations, which are events of the plan. Call it before any other hook.
  void insert(Frame &Own);

private:
  llvm::Value *runOf(const llvm::Loop *L) const;
  void enter(Frame &Own, const LoopSite &Source, llvm::Instruction *Reset);

  Plan &P;
  const llvm::LoopInfo &Loops;
  llvm::DenseMap<const llvm::Loop *, llvm::Instruction *> Entries;
  // For each source loop of several parts: a place that comes before them all, on each execution.
  llvm::SmallVector<llvm::Instruction *> Resets;
  llvm::DenseMap<const llvm::Loop *, llvm::Value *> Runs; // For no loop, the caller's.
};

// Does nothing if `Run` is null.
void hookIteration(Runtime &RT, Builder &B, llvm::Value *Run);

} // namespace ctxsan

#endif
