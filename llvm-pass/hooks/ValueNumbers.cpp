#include "hooks/ValueNumbers.h"

#include "plan/Operations.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace ctxsan {

bool isTransparent(const Instruction &I) {
  if (isa<ZExtInst, SExtInst, TruncInst, BitCastInst, FreezeInst, UnaryOperator>(I))
    return numberLanes(I.getType()) == numberLanes(I.getOperand(0)->getType());
  if (isa<ExtractElementInst, InsertElementInst>(I))
    return isa<ConstantInt>(I.getOperand(I.getNumOperands() - 1));
  return isa<PHINode, SelectInst, ShuffleVectorInst>(I);
}

static uint64_t numberOf(const Constant *Known) {
  if (!isa_and_nonnull<ConstantInt, ConstantFP>(Known))
    return 0;
  APInt Bits = isa<ConstantInt>(Known) ? cast<ConstantInt>(Known)->getValue()
                                       : cast<ConstantFP>(Known)->getValueAPF().bitcastToAPInt();
  return xxh3_64bits(toString(Bits, 16, true));
}

Value *ValueNumbers::of(Value *V, uint64_t Lane) {
  unsigned Count = numberLanes(V->getType());
  if (Lane >= Count)
    return B.getInt64(0);
  if (auto *Known = dyn_cast<Constant>(V))
    return B.getInt64(
        numberOf(Known->getType()->isVectorTy() ? Known->getAggregateElement(Lane) : Known));
  if (auto *Phi = dyn_cast<PHINode>(V); Phi && !Numbers.contains(Phi)) {
    Phis.push_back(Phi);
    for (unsigned Index = 0; Index < Count; Index++)
      Numbers[Phi].push_back(Builder(Phi).CreatePHI(B.getInt64Ty(), Phi->getNumIncomingValues()));
  }
  auto Entry = Numbers.find(V);
  return Entry == Numbers.end() ? B.getInt64(0) : Entry->second[Lane];
}

Value *ValueNumbers::forward(Instruction &I, unsigned Lane) {
  Value *First = I.getOperand(0), *Last = I.getOperand(I.getNumOperands() - 1);
  if (isa<SelectInst>(I))
    return B.CreateSelect(element(B, First, Lane), of(I.getOperand(1), Lane), of(Last, Lane));
  if (isa<ExtractElementInst>(I))
    return of(First, cast<ConstantInt>(Last)->getLimitedValue());
  if (isa<InsertElementInst>(I) && cast<ConstantInt>(Last)->equalsInt(Lane))
    return of(I.getOperand(1), 0);
  if (auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I)) {
    uint64_t From = Shuffle->getMaskValue(Lane), Count = numberLanes(First->getType());
    return From < Count ? of(First, From) : of(Last, From - Count);
  }
  return of(First, Lane);
}

void ValueNumbers::join(ArrayRef<Value *> Values, BasicBlock *Skipped, BasicBlock *Next) {
  Builder After(Next, Next->begin());
  for (Value *V : Values)
    for (Value *&Number : Numbers[V])
      if (auto *I = dyn_cast<Instruction>(Number); I && I->getParent() == B.GetInsertBlock()) {
        Number = Joins.emplace_back(After.CreatePHI(B.getInt64Ty(), 2));
        Joins.back()->addIncoming(B.getInt64(0), Skipped);
        Joins.back()->addIncoming(I, B.GetInsertBlock());
      }
}

void ValueNumbers::finish() {
  for (size_t Next = 0; Next < Phis.size(); Next++) { // NOLINT(modernize-loop-convert): it grows.
    PHINode *Phi = Phis[Next];
    for (unsigned Lane = 0; Lane < numberLanes(Phi->getType()); Lane++)
      for (auto [V, From] : zip(Phi->incoming_values(), Phi->blocks())) {
        // An invoke's result has its number only once the edge is behind it.
        Value *Incoming = V == From->getTerminator() ? B.getInt64(0) : of(V, Lane);
        cast<PHINode>(of(Phi, Lane))->addIncoming(Incoming, From);
      }
  }
  for (PHINode *Join : Joins)
    if (Join->use_empty())
      Join->eraseFromParent();
}

} // namespace ctxsan
