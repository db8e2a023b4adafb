// Costs.h: the time that each instruction of a function takes in the plain build, on a typical
// out-of-order core whose caches hit. The core is the same wherever the program is built or run.
#ifndef CTXSAN_PASS_COSTS_H
#define CTXSAN_PASS_COSTS_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/IRBuilder.h"

namespace ctxsan {

// An instruction that the code generator turns into a call to a library, with no hook around it.
struct HiddenCall {
  llvm::StringRef Callee;
  uint64_t Picoseconds = 0;
  llvm::Value *Length = nullptr; // If it varies, each unit of weighLength() adds the time below.
  uint64_t PicosecondsPerUnit = 0;
};
HiddenCall hiddenCallOf(const llvm::Instruction &I);
// Bytes, with more weight for a length that no cache holds.
llvm::Value *weighLength(llvm::IRBuilderBase &B, llvm::Value *Length);

// Of one iteration of a loop, if it did these in vectors. A call counts only if it is to sqrt.
uint32_t vectorPicoseconds(llvm::ArrayRef<const llvm::Instruction *> Lanewise,
                           const llvm::TargetTransformInfo &Target);

class Costs {
public:
  Costs(llvm::Function &F, const llvm::LoopInfo &Loops, const llvm::TargetTransformInfo &Target);

  // These are picoseconds for each execution, and leave out callees.
  uint64_t own(const llvm::Instruction &I) const;
  // What would go with an access: itself, and the instructions that feed nothing else.
  uint64_t withFeeders(const llvm::Instruction &Access) const;
  // For each time that a branch goes its rarer way.
  static uint64_t misprediction(const llvm::BranchInst &Branch);

private:
  void addRecurrence(llvm::Loop &L);
  void addMisses(const llvm::Loop &L);

  const llvm::LoopInfo &Loops;
  llvm::DenseMap<const llvm::Instruction *, double> Cycles;
};

} // namespace ctxsan

#endif
