// Obstacles.h: all that keeps an inner loop from vectorising, if each has a way out. The
// vectoriser's remark names only the first that it met, and not whether the others could go.
#ifndef CTXSAN_PASS_OBSTACLES_H
#define CTXSAN_PASS_OBSTACLES_H

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Instructions.h"

#include <optional>

namespace ctxsan {

struct Obstacles {
  uint16_t Kinds = 0;                         // enum ctxsan_obstacle
  const llvm::Instruction *Culprit = nullptr; // The first, of the first kind.
  // An access to the next element of an array, which each iteration makes once.
  const llvm::Instruction *Step = nullptr;
  // What a vector loop would do for each lane: not its counters, addresses and fixed values.
  llvm::SmallVector<const llvm::Instruction *> Lanewise;
};

// For a direct call.
bool isSquareRoot(const llvm::CallInst &Call);

// For a loop as the vectoriser is about to see it. Nothing if no obstacle is found, or one that
// must stay: a recurrence, an early exit, or an access that is not to consecutive elements.
std::optional<Obstacles> obstaclesOf(const llvm::Loop &L);

} // namespace ctxsan

#endif
