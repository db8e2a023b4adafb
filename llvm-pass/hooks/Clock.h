// Clock.h: the ticks that drive sampling.
#ifndef CTXSAN_PASS_CLOCK_H
#define CTXSAN_PASS_CLOCK_H

#include "hooks/Frame.h"
#include "plan/Plan.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

namespace ctxsan {

// A place where the thread spends from its budget: every cycle in a program passes one.
struct Tick {
  llvm::Instruction *Before;
  uint64_t Work;
};

// Gives the loop the form that tickInRegister needs. Returns whether it could.
bool prepareQuietLoop(llvm::Loop &L, llvm::DominatorTree &Dominators, llvm::LoopInfo &Loops);

// The ticks of every cycle but these quiet loops, and one at entry if `Calls`.
llvm::SmallVector<Tick> findTicks(llvm::Function &F, const llvm::LoopInfo &Loops,
                                  llvm::ArrayRef<llvm::Loop *> Quiet, bool Calls);
// Returns the call of the hook.
llvm::CallInst *insertTick(Runtime &RT, const Tick &T);

// A quiet loop keeps the budget in a register, and leaves the loop for each tick.
void tickInRegister(Runtime &RT, llvm::Loop &L);

// What libraries do has no ticks, so it is paid for in advance, and the next tick sees that.
void spendOnLibraryCalls(Runtime &RT, llvm::ArrayRef<CallSite> Calls);
// Adds up the lengths of copies. The runtime pays for a long one, and counts it in a gap too.
void countLengths(Frame &Own, llvm::ArrayRef<LengthCount> Lengths);

} // namespace ctxsan

#endif
