#include "Builder.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace ctxsan {

BuilderAt::BuilderAt(Instruction *I) : Builder(I) {
  if (DISubprogram *Routine = I->getFunction()->getSubprogram(); Routine && !I->getDebugLoc())
    SetCurrentDebugLocation(DILocation::get(I->getContext(), 0, 0, Routine));
}

Value *asWord(Builder &B, Value *V) {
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

} // namespace ctxsan
