// Clock.h: the ticks that drive sampling, and the hook-free copies of inner loops.
#ifndef CTXSAN_PASS_CLOCK_H
#define CTXSAN_PASS_CLOCK_H

#include "hooks/Runtime.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

namespace ctxsan {

// A place where the thread spends from its budget: every cycle in a program passes one.
struct Tick {
  llvm::Instruction *Before;
  uint64_t Work;
};

// Gives the loop the form that splitLoop needs. Returns whether it could.
bool prepareToSplit(llvm::Loop &L, llvm::DominatorTree &Dominators, llvm::LoopInfo &Loops);

// The ticks of every cycle but the loops that will be split, and one at entry if `Calls`.
llvm::SmallVector<Tick> findTicks(llvm::Function &F, const llvm::LoopInfo &Loops,
                                  llvm::ArrayRef<llvm::Loop *> Split, bool Calls);
void insertTick(Runtime &RT, const Tick &T);

// Adds a copy of the loop that runs while nothing is watched, so that the original needs no tests.
// Both keep the budget in a register, and choose between the two again after each tick.
void splitLoop(Runtime &RT, llvm::Loop &L);

} // namespace ctxsan

#endif
