// Operations.h: the arithmetic, math calls and call arguments of a function, and their sites.
#ifndef CTXSAN_PASS_OPERATIONS_H
#define CTXSAN_PASS_OPERATIONS_H

#include "ctxsan/events.h"
#include "plan/Plan.h"

namespace ctxsan {

struct Operation {
  llvm::Value *Result; // For an argument, the argument.
  llvm::SmallVector<llvm::Value *, CTXSAN_MOST_OPERANDS> Operands;
  ctxsan_operator Shape;
  uint32_t Site = 0; // Of its first lane; the other lanes' follow, unless they share it.
  bool LanesShareSite = false;
};

// The lanes of a value that is a number or a vector of numbers, or else 0.
unsigned numberLanes(llvm::Type *Type);

// The name of the long function of libm that a call computes, or nothing.
llvm::StringRef longFunctionOf(const llvm::CallBase &Call);

class Operations {
public:
  // Comes before the plan, which adds instructions and settles which calls are jumps. A build with
  // no CTXSAN_HOOKS_OPERATIONS has only its math calls here.
  Operations(llvm::Function &F, const llvm::LoopInfo &Loops, Exclusions &Excluded);

  void addSites(Plan &P, Unit &Described);

  llvm::Function &F;
  // The instructions of each block; a block comes after those that dominate it.
  std::vector<llvm::SmallVector<llvm::Instruction *>> Blocks;
  llvm::DenseMap<const llvm::Value *, llvm::SmallVector<Operation, 1>> At;

private:
  void shareSites(llvm::ArrayRef<llvm::Instruction *> Copies, Plan &P, Unit &Described);
  void addSite(llvm::Instruction &I, Plan &P, Unit &Described);

  const llvm::LoopInfo &Loops;
};

} // namespace ctxsan

#endif
