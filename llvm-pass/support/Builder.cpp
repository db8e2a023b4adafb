#include "support/Builder.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace ctxsan {

BuilderAt::BuilderAt(Instruction *I) : Builder(I) {
  if (DISubprogram *Routine = I->getFunction()->getSubprogram(); Routine && !I->getDebugLoc())
    SetCurrentDebugLocation(DILocation::get(I->getContext(), 0, 0, Routine));
}

// The code generator folds a constant offset into the accesses that use it, if nothing else does.
// Otherwise each such address keeps a register from where it was hoisted, and allocating those
// takes quadratic time. So the offset is added anew.
Value *asWord(Builder &B, Value *V) {
  if (auto *Step = dyn_cast<GetElementPtrInst>(V); Step && Step->getType()->isPointerTy()) {
    const DataLayout &Layout = Step->getModule()->getDataLayout();
    APInt Offset(Layout.getIndexTypeSizeInBits(Step->getType()), 0);
    if (Offset.getBitWidth() == 64 && Step->accumulateConstantOffset(Layout, Offset))
      return B.CreateAdd(asWord(B, Step->getPointerOperand()), B.getInt(Offset));
  }
  if (auto *Global = dyn_cast<GlobalVariable>(V); Global && Global->isThreadLocal())
    V = B.CreateThreadLocalAddress(V);
  return V->getType()->isPointerTy() ? B.CreatePtrToInt(V, B.getInt64Ty())
                                     : B.CreateZExtOrTrunc(V, B.getInt64Ty());
}

MDNode *rarely(LLVMContext &Context) { return MDBuilder(Context).createBranchWeights(1, 1 << 12); }

MDNode *outOfLine(LLVMContext &Context) { return MDBuilder(Context).createBranchWeights(1, 15); }

Instruction *insertIf(Value *Condition, Instruction *I, MDNode *Weights) {
  return SplitBlockAndInsertIfThen(Condition, I->getIterator(), false, Weights);
}

void addPointerWords(Builder &B, Value *V, SmallVectorImpl<Value *> &Words) {
  Type *Type = V->getType();
  if (Type->isPointerTy() || Type->isIntegerTy(64)) {
    Words.push_back(asWord(B, V));
  } else if (Type->isIntegerTy(128)) {
    Words.append(
        {B.CreateTrunc(V, B.getInt64Ty()), B.CreateTrunc(B.CreateLShr(V, 64), B.getInt64Ty())});
  } else if (Type->isAggregateType()) {
    uint64_t Count =
        Type->isStructTy() ? Type->getStructNumElements() : Type->getArrayNumElements();
    for (unsigned Index = 0; Index < Count; Index++)
      addPointerWords(B, B.CreateExtractValue(V, Index), Words);
  }
}

} // namespace ctxsan
