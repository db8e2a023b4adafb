#include "hooks/OperationHooks.h"

#include "hooks/ValueNumbers.h"
#include "support/Options.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/bit.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace ctxsan {
namespace {

// Longer runs keep more values in registers.
constexpr size_t LongestRun = 8;

class Emitter {
public:
  Emitter(const Operations &Found, Frame &Own, const Plan &P)
      : Found(Found), Own(Own), RT(Own.runtime()), B(Found.F.getContext()) {
    for (const CallSite &Site : P.Calls)
      if (!isComputed(Site.Call))
        Calls[Site.Call] = &Site;
  }

  void hookMathCalls() {
    for (ArrayRef<Instruction *> Block : Found.Blocks)
      for (Instruction *I : Block) {
        const Operation *Call = isComputed(I);
        if (!Call || !(Call->Shape.flags & CTXSAN_OPERATOR_MATH))
          continue;
        open(I);
        for (unsigned Lane = 0; Lane < numberLanes(I->getType()); Lane++)
          RT.callHook(B, "math_call",
                      {handle(*Call, Lane), shape(*Call), bits(Call->Operands.front(), Lane),
                       bits(Call->Operands.back(), Lane)});
      }
  }

  void hookOperations() {
    findNeeded();
    for (Argument &Parameter : Found.F.args())
      if (Needed.contains(&Parameter))
        Run.push_back(&Parameter);
    for (ArrayRef<Instruction *> Block : Found.Blocks)
      hookBlock(Block);
    Numbers.finish();
  }

private:
  const Operation *isComputed(const Value *V) const {
    auto Entry = Found.At.find(V);
    return Entry != Found.At.end() && Entry->second.front().Result == V ? &Entry->second.front()
                                                                        : nullptr;
  }

  static bool changesNumbers(const Instruction &I) {
    if (const auto *Bulk = dyn_cast<MemIntrinsic>(&I))
      return all_of(Bulk->args(),
                    [](const Value *V) { return !V->getType()->isPointerTy() || isOrdinary(V); });
    return isa<StoreInst>(I) && numberLanes(I.getOperand(0)->getType()) &&
           isOrdinary(I.getOperand(1));
  }

  // A value that is only compared, or used as an address, needs no number.
  void findNeeded() {
    auto Need = [&](auto &&Values) {
      for (Value *V : Values)
        if (!isa<Constant>(V) && numberLanes(V->getType()))
          Needed.insert(V);
    };
    for (ArrayRef<Instruction *> Block : Found.Blocks)
      for (Instruction *I : Block)
        if (isComputed(I) || Calls.contains(I) || isa<StoreInst, ReturnInst>(I))
          Need(I->operand_values());
    for (size_t Next = 0; Next < Needed.size(); Next++) // NOLINT(modernize-loop-convert): it grows.
      if (auto *I = dyn_cast<Instruction>(Needed[Next]); I && isTransparent(*I))
        Need(I->operand_values());
  }

  void hookBlock(ArrayRef<Instruction *> Block) {
    if (Block.empty())
      return;
    if (BasicBlock *From = Block.front()->getParent()->getSinglePredecessor())
      if (auto *Invoke = dyn_cast<InvokeInst>(From->getTerminator()))
        if (Invoke->getNormalDest() == Block.front()->getParent() && Needed.contains(Invoke))
          Run.push_back(Invoke);
    for (Instruction *I : Block) {
      const CallSite *Site = Calls.lookup(I);
      if (Site || I->isTerminator() || Run.size() >= LongestRun)
        endRun(*I, Site);
      if (Site && (Site->IsTail || I->isTerminator()))
        return;
      if (isComputed(I) || changesNumbers(*I) || (Needed.contains(I) && !I->isTerminator()))
        Run.push_back(I);
    }
  }

  void open(Instruction *Before) {
    BuilderAt Test(Before);
    B.SetInsertPoint(insertIf(RT.isWatching(Test), Before, outOfLine(B.getContext())));
    B.SetCurrentDebugLocation(Test.getCurrentDebugLocation());
    Base = nullptr;
  }

  void endRun(Instruction &Before, const CallSite *Site) {
    bool Passes =
        (Site || isa<ReturnInst>(Before)) &&
        (Found.At.contains(&Before) || Needed.contains(&Before) ||
         any_of(Before.operand_values(), [](Value *V) { return numberLanes(V->getType()) != 0; }));
    if (Run.empty() && !Passes)
      return;
    BasicBlock *Skipped = Before.getParent();
    open(&Before);
    for (Value *V : Run)
      hook(*V);
    if (Site)
      hookArguments(*Site);
    else if (Passes)
      pass(Before.getOperand(0), CTXSAN_ARGUMENT_SLOTS, CTXSAN_SLOTS);
    Numbers.join(Run, Skipped, Before.getParent());
    Run.clear();
  }

  void hook(Value &V) {
    if (auto *Bulk = dyn_cast<MemIntrinsic>(&V)) {
      auto *Copy = dyn_cast<MemTransferInst>(Bulk);
      RT.callHook(B, "copy_numbers",
                  {bits(Bulk->getRawDest()), Copy ? bits(Copy->getRawSource()) : B.getInt64(0),
                   bits(Bulk->getLength())});
    } else if (auto *Store = dyn_cast<StoreInst>(&V)) {
      Value *Stored = Store->getValueOperand();
      for (unsigned Lane = 0; Lane < numberLanes(Stored->getType()); Lane++)
        RT.callHook(B, "store_number",
                    {address(Store->getPointerOperand(), *Stored, Lane), size(*Stored),
                     Numbers.of(Stored, Lane)});
    } else {
      SmallVector<Value *, 1> Lanes;
      for (unsigned Lane = 0; Lane < numberLanes(V.getType()); Lane++)
        Lanes.push_back(define(V, Lane));
      Numbers.set(&V, Lanes);
    }
  }

  Value *define(Value &V, unsigned Lane) {
    if (const Operation *Computed = isComputed(&V))
      return report(*Computed, Lane);
    if (auto *Load = dyn_cast<LoadInst>(&V); Load && isOrdinary(Load->getPointerOperand()))
      return ask("load_number", {address(Load->getPointerOperand(), V, Lane), size(V)});
    if (auto *I = dyn_cast<Instruction>(&V); I && isTransparent(*I))
      return Numbers.forward(*I, Lane);
    unsigned Slot = Calls.contains(&V) ? CTXSAN_ARGUMENT_SLOTS + Lane : CTXSAN_SLOTS;
    if (auto *Parameter = dyn_cast<Argument>(&V)) {
      Slot = Lane;
      for (unsigned Index = 0; Index < Parameter->getArgNo(); Index++)
        Slot += numberLanes(Found.F.getArg(Index)->getType());
      Slot = Slot < CTXSAN_ARGUMENT_SLOTS ? Slot : CTXSAN_SLOTS;
    }
    return Slot < CTXSAN_SLOTS ? ask("receive_number", {B.getInt32(Slot)}) : ask("new_number", {});
  }

  Value *report(const Operation &Each, unsigned Lane) {
    SmallVector<Value *> Arguments{bits(Each.Result, Lane)};
    for (Value *Operand : Each.Operands)
      Arguments.append({bits(Operand, Lane), Numbers.of(Operand, Lane)});
    if (Each.Operands.empty())
      Arguments.push_back(Numbers.of(Each.Result, Lane));
    Arguments.insert(Arguments.begin(), {handle(Each, Lane), shape(Each)});
    return ask("operation" + Twine(Each.Operands.size()), Arguments);
  }

  void hookArguments(const CallSite &Site) {
    if (auto Entry = Found.At.find(Site.Call); Entry != Found.At.end())
      for (const Operation &Each : Entry->second)
        for (unsigned Lane = 0; Lane < std::max(numberLanes(Each.Result->getType()), 1u); Lane++)
          report(Each, Lane);
    unsigned Slot = 0;
    for (Value *Passed : Site.Call->args())
      Slot = pass(Passed, Slot, CTXSAN_ARGUMENT_SLOTS);
    // A callee with no hooks would leave the number of some earlier result.
    if (Site.MayLeave && Needed.contains(Site.Call))
      pass(PoisonValue::get(Site.Call->getType()), CTXSAN_ARGUMENT_SLOTS, CTXSAN_SLOTS);
  }

  // Returns the next slot.
  unsigned pass(Value *V, unsigned Slot, unsigned End) {
    for (unsigned Lane = 0; Lane < numberLanes(V->getType()) && Slot < End; Lane++)
      RT.callHook(B, "pass_number", {B.getInt32(Slot++), Numbers.of(V, Lane)});
    return Slot;
  }

  // A value that is wider than a word comes as a digest.
  Value *bits(Value *V, unsigned Lane = 0) {
    if (V->getType()->isPointerTy())
      return asWord(B, V);
    unsigned Width = V->getType()->getScalarSizeInBits();
    Value *Whole = B.CreateBitCast(element(B, V, Lane), B.getIntNTy(Width));
    Value *Low = B.CreateZExtOrTrunc(Whole, B.getInt64Ty());
    if (Width <= 64)
      return Low;
    Value *High = B.CreateTrunc(B.CreateLShr(Whole, 64), B.getInt64Ty());
    return B.CreateAdd(Low, B.CreateMul(High, B.getInt64(0x9E3779B97F4A7C15)));
  }

  static uint64_t laneSize(const Value &V) {
    return divideCeil(V.getType()->getScalarSizeInBits(), 8);
  }
  Value *size(const Value &V) { return B.getInt32(laneSize(V)); }
  Value *address(Value *Pointer, const Value &V, unsigned Lane) {
    return Lane ? B.CreateAdd(bits(Pointer), B.getInt64(Lane * laneSize(V))) : bits(Pointer);
  }

  Value *handle(const Operation &Each, unsigned Lane) {
    if (!Base)
      Base = Own.base(B);
    return B.CreateAdd(Base, B.getInt32(Each.Site + (Each.LanesShareSite ? 0 : Lane)));
  }
  Value *shape(const Operation &Each) { return B.getInt64(bit_cast<uint64_t>(Each.Shape)); }

  Value *ask(const Twine &Hook, ArrayRef<Value *> Arguments) {
    return RT.callHook(B, Hook, Arguments, B.getInt64Ty());
  }

  const Operations &Found;
  Frame &Own;
  Runtime &RT;
  Builder B;
  Value *Base = nullptr;
  DenseMap<const Value *, const CallSite *> Calls; // Those that are not operations.
  SetVector<Value *> Needed;
  ValueNumbers Numbers{B};
  SmallVector<Value *> Run; // What awaits its hook.
};

} // namespace

void hookOperations(Frame &Own, const Operations &Found, const Plan &P) {
  Emitter Hooks(Found, Own, P);
  if (hasHooks(CTXSAN_HOOKS_OPERATIONS))
    Hooks.hookOperations();
  Hooks.hookMathCalls();
}

} // namespace ctxsan
