#include "plan/TailCalls.h"

#include "llvm/IR/Function.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace ctxsan {

static bool emitsNothing(const Instruction &I) {
  return I.isDebugOrPseudoInst() || I.isLifetimeStartOrEnd() || isa<AssumeInst, PHINode>(I);
}

// The call marked `tail` with which a block ends, if there is one.
static const CallInst *lastCall(const BasicBlock &Block) {
  for (const Instruction &I : drop_begin(reverse(Block)))
    if (!emitsNothing(I)) {
      const auto *Call = dyn_cast<CallInst>(&I);
      return Call && Call->isTailCall() && !isa<IntrinsicInst>(Call) ? Call : nullptr;
    }
  return nullptr;
}

static bool returnsResultOf(const CallInst &Call, const Value *Returned) {
  return !Returned || Returned == &Call || isa<UndefValue>(Returned) ||
         Returned == Call.getReturnedArgOperand();
}

bool isTailCall(const CallBase &Call) {
  const auto *Return = dyn_cast<ReturnInst>(Call.getParent()->getTerminator());
  return Call.isMustTailCall() ||
         (Return && lastCall(*Call.getParent()) == &Call &&
          returnsResultOf(cast<CallInst>(Call), Return->getReturnValue()) &&
          !Call.getFunction()->getFnAttribute("disable-tail-calls").getValueAsBool());
}

static bool onlyPassesOn(const BasicBlock &Block) { return all_of(drop_end(Block), emitsNothing); }

// Copies a block's return into the predecessors that end in a tail call or do nothing.
static void copyReturn(ReturnInst &Return, SmallVectorImpl<ReturnInst *> &Pending) {
  BasicBlock *Block = Return.getParent();
  for (BasicBlock *From : to_vector(predecessors(Block))) {
    Instruction *Branch = From->getTerminator();
    if (!isa<BranchInst>(Branch) || Branch->getNumSuccessors() != 1)
      continue;
    Value *Result = Return.getReturnValue();
    Result = Result ? Result->DoPHITranslation(Block, From) : nullptr;
    const CallInst *Call = lastCall(*From);
    if (Call ? !returnsResultOf(*Call, Result) : !onlyPassesOn(*From))
      continue;
    IRBuilder<> B(Branch);
    B.SetCurrentDebugLocation(Return.getDebugLoc());
    Pending.push_back(Result ? B.CreateRet(Result) : B.CreateRetVoid());
    Block->removePredecessor(From, true);
    Branch->eraseFromParent();
  }
}

void exposeTailCalls(Function &F) {
  if (none_of(F, lastCall))
    return;
  SmallVector<ReturnInst *> Pending;
  for (BasicBlock &Block : F)
    if (auto *Return = dyn_cast<ReturnInst>(Block.getTerminator()))
      Pending.push_back(Return);
  while (!Pending.empty())
    if (ReturnInst *Return = Pending.pop_back_val(); onlyPassesOn(*Return->getParent()))
      copyReturn(*Return, Pending);
  EliminateUnreachableBlocks(F);
}

} // namespace ctxsan
