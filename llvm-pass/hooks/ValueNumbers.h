// ValueNumbers.h: carries the value numbers of a function from one hook to the next.
//
// Each lane of a value has its number in a register of its own, which is 0 if it is not known.
#ifndef CTXSAN_PASS_VALUENUMBERS_H
#define CTXSAN_PASS_VALUENUMBERS_H

#include "support/Builder.h"

namespace ctxsan {

// Whether it only moves or resizes values, which then keep their numbers.
bool isTransparent(const llvm::Instruction &I);

class ValueNumbers {
public:
  // The builder is the one that inserts the hooks.
  explicit ValueNumbers(Builder &B) : B(B) {}

  llvm::Value *of(llvm::Value *V, uint64_t Lane);
  void set(const llvm::Value *V, llvm::ArrayRef<llvm::Value *> Lanes) {
    Numbers[V].assign(Lanes.begin(), Lanes.end());
  }
  // Works out a transparent instruction's number from those of its operands.
  llvm::Value *forward(llvm::Instruction &I, unsigned Lane);
  // Lets `Next` use the numbers that the builder's block made. From `Skipped` they are 0.
  void join(llvm::ArrayRef<llvm::Value *> Values, llvm::BasicBlock *Skipped,
            llvm::BasicBlock *Next);
  // Call it when every hook is in.
  void finish();

private:
  Builder &B;
  llvm::DenseMap<const llvm::Value *, llvm::SmallVector<llvm::Value *, 1>> Numbers;
  std::vector<llvm::PHINode *> Phis, Joins; // The program's own; and those that `join` made.
};

} // namespace ctxsan

#endif
