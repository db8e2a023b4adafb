// Builder.h: small aids to writing IR.
#ifndef CTXSAN_PASS_BUILDER_H
#define CTXSAN_PASS_BUILDER_H

#include "llvm/IR/IRBuilder.h"

namespace ctxsan {

using Builder = llvm::IRBuilder<>;

// A builder for code that goes before `I`, on its source line.
struct BuilderAt : Builder {
  explicit BuilderAt(llvm::Instruction *I);
};

inline llvm::Value *offsetBy(Builder &B, llvm::Value *Base, uint64_t Offset) {
  return Offset ? B.CreateConstGEP1_64(B.getInt8Ty(), Base, Offset) : Base;
}

// A scalar stands for all of its lanes.
inline llvm::Value *element(Builder &B, llvm::Value *V, unsigned Lane) {
  return V->getType()->isVectorTy() ? B.CreateExtractElement(V, Lane) : V;
}

// A pointer or an unsigned integer, as 64 bits.
llvm::Value *asWord(Builder &B, llvm::Value *V);

// Branch weights. The second is for the code that runs while the runtime watches: it is not rare,
// but the code around it should be laid out, and keep its registers, as if it were not there.
llvm::MDNode *rarely(llvm::LLVMContext &Context);
llvm::MDNode *outOfLine(llvm::LLVMContext &Context);

// Splits the block before `I`, and returns the end of a block that runs only if `Condition` holds.
llvm::Instruction *insertIf(llvm::Value *Condition, llvm::Instruction *I, llvm::MDNode *Weights);

// Adds, as 64-bit integers, the parts of a value that may be pointers.
void addPointerWords(Builder &B, llvm::Value *V, llvm::SmallVectorImpl<llvm::Value *> &Words);

} // namespace ctxsan

#endif
