// LLVM does not mark what it has speculated, so this goes by the traces that are left.
#include "source/Speculation.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallBitVector.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;

namespace ctxsan {

// A strided loop loads whole vectors, gaps and all, and picks its lanes from them.
static bool dropsLanes(const LoadInst &Load) {
  const auto *Vector = dyn_cast<FixedVectorType>(Load.getType());
  if (!Vector)
    return false;
  int Count = static_cast<int>(Vector->getNumElements());
  SmallBitVector Picked(Count);
  for (const Use &Used : Load.uses()) {
    const auto *Shuffle = dyn_cast<ShuffleVectorInst>(Used.getUser());
    if (!Shuffle)
      return false;
    for (int Lane : Shuffle->getShuffleMask())
      if (Lane >= 0 && Lane / Count == static_cast<int>(Used.getOperandNo()))
        Picked.set(Lane % Count);
  }
  return !Picked.all();
}

// Whether its block does something with the value, other than offer it as a choice.
static bool isSurelyUsed(const LoadInst &Load) {
  constexpr size_t Farthest = 32;
  SmallSetVector<const Instruction *, 8> Derived;
  Derived.insert(&Load);
  for (size_t Next = 0; Next < Derived.size(); Next++)
    for (const Use &Used : Derived[Next]->uses()) {
      const auto *User = cast<Instruction>(Used.getUser());
      if (User->getParent() != Load.getParent() || isa<PHINode>(User) ||
          (isa<SelectInst>(User) && Used.getOperandNo()))
        continue;
      if (User->isTerminator() || User->mayHaveSideEffects() || Derived.size() == Farthest)
        return true;
      Derived.insert(User);
    }
  return false;
}

// Only memory that is known to be there can be loaded early.
static bool isKnownToExist(const Value *Address) {
  const Value *Object = getUnderlyingObject(Address);
  const auto *Parameter = dyn_cast<Argument>(Object);
  return isa<GlobalVariable, AllocaInst, CallBase>(Object) ||
         (Parameter && Parameter->getDereferenceableBytes());
}

static bool isOfferedAsChoice(const LoadInst &Load) {
  return all_of(Load.uses(), [](const Use &Used) {
    return isa<SelectInst>(Used.getUser()) && Used.getOperandNo();
  });
}

// A scalar load loses its alias tag when it is moved ahead of a test. A vector keeps it.
bool maybeSpeculative(const Instruction &I) {
  const auto *Load = dyn_cast<LoadInst>(&I);
  if (!Load || !Load->isSimple() || I.getFunction()->hasOptNone())
    return false;
  if (dropsLanes(*Load))
    return true;
  bool LooksMoved = !Load->hasMetadata(LLVMContext::MD_tbaa) ||
                    (Load->getType()->isVectorTy() && isOfferedAsChoice(*Load));
  return LooksMoved && isKnownToExist(Load->getPointerOperand()) && !isSurelyUsed(*Load);
}

} // namespace ctxsan
