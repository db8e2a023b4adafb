// OperationHooks.cpp: the hooks of operations, and the value numbers that pass between them.
//
// Each lane of a value has its number in a register of its own, which is 0 if it is not known. The
// hooks of a run of instructions come together after it, behind one test of `watching`.
#include "Operations.h"

#include "Options.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/bit.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace ctxsan {
namespace {

// Longer runs keep more values in registers.
constexpr size_t LongestRun = 8;

// Whether it only moves or resizes values, which then keep their numbers.
bool isTransparent(const Instruction &I) {
  if (isa<ZExtInst, SExtInst, TruncInst, BitCastInst, FreezeInst, UnaryOperator>(I))
    return numberLanes(I.getType()) == numberLanes(I.getOperand(0)->getType());
  if (isa<ExtractElementInst, InsertElementInst>(I))
    return isa<ConstantInt>(I.getOperand(I.getNumOperands() - 1));
  return isa<PHINode, SelectInst, ShuffleVectorInst>(I);
}

class Hooker {
public:
  Hooker(const Operations &Found, Frame &Own, const Plan &P)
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
    for (size_t Next = 0; Next < Phis.size(); Next++) { // NOLINT(modernize-loop-convert): it grows.
      PHINode *Phi = Phis[Next];
      for (unsigned Lane = 0; Lane < numberLanes(Phi->getType()); Lane++)
        for (auto [V, From] : zip(Phi->incoming_values(), Phi->blocks())) {
          // An invoke's result has its number only once the edge is behind it.
          Value *Incoming = V == From->getTerminator() ? B.getInt64(0) : number(V, Lane);
          cast<PHINode>(number(Phi, Lane))->addIncoming(Incoming, From);
        }
    }
    for (PHINode *Join : Joins)
      if (Join->use_empty())
        Join->eraseFromParent();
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

    Builder After(Before.getParent(), Before.getParent()->begin());
    for (Value *V : Run)
      for (Value *&Number : Numbers[V])
        if (auto *I = dyn_cast<Instruction>(Number); I && I->getParent() == B.GetInsertBlock()) {
          Number = Joins.emplace_back(After.CreatePHI(B.getInt64Ty(), 2));
          Joins.back()->addIncoming(B.getInt64(0), Skipped);
          Joins.back()->addIncoming(I, B.GetInsertBlock());
        }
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
                     number(Stored, Lane)});
    } else {
      SmallVector<Value *, 1> Lanes;
      for (unsigned Lane = 0; Lane < numberLanes(V.getType()); Lane++)
        Lanes.push_back(define(V, Lane));
      Numbers[&V] = Lanes;
    }
  }

  Value *define(Value &V, unsigned Lane) {
    if (const Operation *Computed = isComputed(&V))
      return report(*Computed, Lane);
    if (auto *Load = dyn_cast<LoadInst>(&V); Load && isOrdinary(Load->getPointerOperand()))
      return ask("load_number", {address(Load->getPointerOperand(), V, Lane), size(V)});
    if (auto *I = dyn_cast<Instruction>(&V); I && isTransparent(*I))
      return forward(*I, Lane);
    unsigned Slot = Calls.contains(&V) ? CTXSAN_ARGUMENT_SLOTS + Lane : CTXSAN_SLOTS;
    if (auto *Parameter = dyn_cast<Argument>(&V)) {
      Slot = Lane;
      for (unsigned Index = 0; Index < Parameter->getArgNo(); Index++)
        Slot += numberLanes(Found.F.getArg(Index)->getType());
      Slot = Slot < CTXSAN_ARGUMENT_SLOTS ? Slot : CTXSAN_SLOTS;
    }
    return Slot < CTXSAN_SLOTS ? ask("receive_number", {B.getInt32(Slot)}) : ask("new_number", {});
  }

  Value *forward(Instruction &I, unsigned Lane) {
    Value *First = I.getOperand(0), *Last = I.getOperand(I.getNumOperands() - 1);
    if (isa<SelectInst>(I))
      return B.CreateSelect(element(First, Lane), number(I.getOperand(1), Lane),
                            number(Last, Lane));
    if (isa<ExtractElementInst>(I))
      return number(First, cast<ConstantInt>(Last)->getLimitedValue());
    if (isa<InsertElementInst>(I) && cast<ConstantInt>(Last)->equalsInt(Lane))
      return number(I.getOperand(1), 0);
    if (auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I)) {
      uint64_t From = Shuffle->getMaskValue(Lane), Count = numberLanes(First->getType());
      return From < Count ? number(First, From) : number(Last, From - Count);
    }
    return number(First, Lane);
  }

  Value *report(const Operation &Each, unsigned Lane) {
    SmallVector<Value *> Arguments{bits(Each.Result, Lane)};
    for (Value *Operand : Each.Operands)
      Arguments.append({bits(Operand, Lane), number(Operand, Lane)});
    if (Each.Operands.empty())
      Arguments.push_back(number(Each.Result, Lane));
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
      RT.callHook(B, "pass_number", {B.getInt32(Slot++), number(V, Lane)});
    return Slot;
  }

  Value *number(Value *V, uint64_t Lane) {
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

  static uint64_t numberOf(const Constant *Known) {
    if (!isa_and_nonnull<ConstantInt, ConstantFP>(Known))
      return 0;
    APInt Bits = isa<ConstantInt>(Known) ? cast<ConstantInt>(Known)->getValue()
                                         : cast<ConstantFP>(Known)->getValueAPF().bitcastToAPInt();
    return xxh3_64bits(toString(Bits, 16, true));
  }

  Value *element(Value *V, unsigned Lane) {
    return V->getType()->isVectorTy() ? B.CreateExtractElement(V, Lane) : V;
  }

  // A value that is wider than a word comes as a digest.
  Value *bits(Value *V, unsigned Lane = 0) {
    if (auto *Global = dyn_cast<GlobalVariable>(V); Global && Global->isThreadLocal())
      V = B.CreateThreadLocalAddress(V);
    if (V->getType()->isPointerTy())
      return B.CreatePtrToInt(V, B.getInt64Ty());
    unsigned Width = V->getType()->getScalarSizeInBits();
    Value *Whole = B.CreateBitCast(element(V, Lane), B.getIntNTy(Width));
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
  DenseMap<const Value *, SmallVector<Value *, 1>> Numbers;
  SmallVector<Value *> Run;           // What awaits its hook.
  std::vector<PHINode *> Phis, Joins; // The program's own; and ours, at the ends of runs.
};

} // namespace

void Operations::insertHooks(Frame &Own, const Plan &P) const {
  Hooker Hooks(*this, Own, P);
  if (hasHooks(CTXSAN_HOOKS_OPERATIONS))
    Hooks.hookOperations();
  Hooks.hookMathCalls();
}

} // namespace ctxsan
