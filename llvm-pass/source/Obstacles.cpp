#include "source/Obstacles.h"

#include "ctxsan/abi_loops.h"
#include "source/Hints.h"
#include "source/SourceLoops.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace ctxsan {
namespace {

// A value as Base + Offset + Stride * iteration, where Base is a hash of its fixed terms. Unlike
// scalar evolution, this takes a load from a fixed address as fixed: the fix would make it so.
struct Linear {
  uint64_t Base = 0, Offset = 0, Stride = 0;

  Linear plus(Linear Other, uint64_t Times) const {
    return {Base + Times * Other.Base, Offset + Times * Other.Offset,
            Stride + Times * Other.Stride};
  }
  bool operator==(Linear Other) const {
    return Base == Other.Base && Offset == Other.Offset && Stride == Other.Stride;
  }
};

// What a value of a reduction is made by; 0 if lanes could not be combined afterwards.
unsigned reducingOperation(const Instruction &I, const Value &Sum) {
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I)) {
    if (Call->getIntrinsicID() == Intrinsic::fmuladd)
      return Call->getArgOperand(0) != &Sum && Call->getArgOperand(1) != &Sum ? Instruction::FAdd
                                                                              : 0;
    return isa<MinMaxIntrinsic>(Call) ? Instruction::OtherOpsEnd + Call->getIntrinsicID() : 0;
  }
  if (!isa<BinaryOperator>(I) || I.getOperand(0) == I.getOperand(1))
    return 0;
  if (I.getOpcode() == Instruction::Sub || I.getOpcode() == Instruction::FSub)
    return I.getOperand(0) != &Sum      ? 0
           : I.getType()->isIntegerTy() ? Instruction::Add
                                        : Instruction::FAdd;
  return I.isCommutative() ? I.getOpcode() : 0;
}

bool fitsLane(const Type *Type) {
  return Type->isVoidTy() || Type->isFloatTy() || Type->isDoubleTy() ||
         (Type->isIntegerTy() && Type->getIntegerBitWidth() <= 64);
}

// Few processors divide vectors of integers, and the others here become a call for each lane.
bool hasVectorForm(const Instruction &I) {
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
    return isa<MinMaxIntrinsic, SaturatingInst>(Call) ||
           is_contained({Intrinsic::abs, Intrinsic::fabs, Intrinsic::fmuladd, Intrinsic::sqrt,
                         Intrinsic::minnum, Intrinsic::maxnum, Intrinsic::copysign, Intrinsic::fshl,
                         Intrinsic::fshr},
                        Call->getIntrinsicID());
  if (I.isIntDivRem())
    return isa<Constant>(I.getOperand(1)) && I.getType()->getIntegerBitWidth() < 64;
  return I.getOpcode() != Instruction::FRem &&
         isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst, FreezeInst, PHINode>(I);
}

class Examiner {
public:
  explicit Examiner(const Loop &L) : L(L), Layout(L.getHeader()->getModule()->getDataLayout()) {}

  std::optional<Obstacles> run() {
    if (!hasCountedExit())
      return std::nullopt;
    for (const BasicBlock *Block : L.blocks())
      for (const Instruction &I : *Block)
        if (!examine(I))
          return std::nullopt;
    if (!all_of(Accesses, [&](const Access &A) { return isIndependent(A); }))
      return std::nullopt;
    if (!Culprits.contains(CTXSAN_OBSTACLE_CALL)) // Or else the call may be why it reloads.
      findReloads();
    if (Culprits.empty())
      findOverlap();
    Found.Step = chooseStep();
    for (auto [Kind, Culprit] : Culprits)
      Found.Kinds |= Kind;
    Found.Culprit = Culprits.lookup(Found.Kinds & -Found.Kinds);
    return Found.Kinds && Found.Step ? std::optional(Found) : std::nullopt;
  }

private:
  struct Access {
    const Instruction *I;
    Linear Address;
  };

  void blame(ctxsan_obstacle Kind, const Instruction &I) { Culprits.try_emplace(Kind, &I); }

  std::optional<Linear> linear(const Value *V) {
    if (const auto *Number = dyn_cast<ConstantInt>(V); Number && Number->getBitWidth() <= 64)
      return Linear{0, static_cast<uint64_t>(Number->getSExtValue()), 0};
    auto [Entry, IsNew] = Known.try_emplace(V);
    if (!IsNew)
      return Entry->second;
    std::optional<Linear> Form = derive(V);
    if (!Form && L.isLoopInvariant(V))
      Form = Linear{hash_value(V)};
    return Known[V] = Form;
  }

  // Outside the loop it only looks for offsets, which tell a[i] from a[i - 1].
  std::optional<Linear> derive(const Value *V) {
    if (const auto *Address = dyn_cast<GEPOperator>(V))
      return linearAddress(*Address);
    const auto *I = dyn_cast<Instruction>(V);
    if (!I || !L.contains(I))
      return std::nullopt;
    if (const auto *Phi = dyn_cast<PHINode>(I))
      return linearPhi(*Phi);
    if (isa<CallBase, StoreInst>(I) || I->isTerminator() || I->isVolatile() || I->isAtomic())
      return std::nullopt;
    SmallVector<Linear, 3> Terms;
    uint64_t Hash = I->getOpcode();
    for (const Value *Operand : I->operands()) {
      std::optional<Linear> Term = linear(Operand);
      if (!Term)
        return std::nullopt;
      Terms.push_back(*Term);
      Hash = hash_combine(Hash, Term->Base, Term->Offset);
    }
    if (isa<SExtInst, ZExtInst, TruncInst, FreezeInst>(I))
      return Terms[0];
    const auto *Or = dyn_cast<PossiblyDisjointInst>(I);
    if (I->getOpcode() == Instruction::Add || (Or && Or->isDisjoint()))
      return Terms[0].plus(Terms[1], 1);
    if (I->getOpcode() == Instruction::Sub)
      return Terms[0].plus(Terms[1], -1);
    if (I->getOpcode() == Instruction::Mul && isa<ConstantInt>(I->getOperand(1)))
      return Linear().plus(Terms[0], Terms[1].Offset);
    if (I->getOpcode() == Instruction::Shl && isa<ConstantInt>(I->getOperand(1)))
      return Linear().plus(Terms[0], UINT64_C(1) << Terms[1].Offset % 64);
    bool IsFixed = none_of(Terms, [](Linear Term) { return Term.Stride; });
    return IsFixed ? std::optional(Linear{Hash}) : std::nullopt;
  }

  std::optional<Linear> linearAddress(const GEPOperator &Address) {
    std::optional<Linear> Sum = linear(Address.getPointerOperand());
    for (auto At = gep_type_begin(Address); Sum && At != gep_type_end(Address); ++At) {
      std::optional<Linear> Index = linear(At.getOperand());
      if (!Index || At.getIndexedType()->isScalableTy())
        return std::nullopt;
      if (StructType *Struct = At.getStructTypeOrNull())
        Sum->Offset += Layout.getStructLayout(Struct)->getElementOffset(Index->Offset);
      else
        Sum = Sum->plus(*Index, At.getSequentialElementStride(Layout));
    }
    return Sum;
  }

  // A counter; or a value that was reloaded earlier, or only after a store.
  std::optional<Linear> linearPhi(const PHINode &Phi) {
    using namespace PatternMatch;
    if (Phi.getParent() == L.getHeader()) {
      Value *Next = Phi.getIncomingValueForBlock(L.getLoopLatch());
      const APInt *Amount = nullptr;
      APInt Bytes(64, 0);
      if (match(Next, m_Add(m_Specific(&Phi), m_APInt(Amount))))
        Bytes = Amount->sextOrTrunc(64);
      if (Amount || (Phi.getType()->isPointerTy() &&
                     Next->stripAndAccumulateConstantOffsets(Layout, Bytes, true) == &Phi))
        return Linear{hash_value(&Phi), 0, Bytes.getZExtValue()};
    }
    SmallSetVector<const PHINode *, 4> Merges;
    Merges.insert(&Phi);
    std::optional<Linear> Form;
    for (size_t Next = 0; Next < Merges.size(); Next++)
      for (const Use &Source : Merges[Next]->incoming_values()) {
        if (!L.contains(Merges[Next]->getIncomingBlock(Source)))
          continue;
        if (const auto *Merge = dyn_cast<PHINode>(Source); Merge && L.contains(Merge)) {
          Merges.insert(Merge);
          continue;
        }
        std::optional<Linear> Own = linear(Source);
        if (!Own || Own->Stride || (Form && !(*Form == *Own)))
          return std::nullopt;
        Form = Own;
      }
    return Form;
  }

  const ICmpInst *exitTest() const {
    const BasicBlock *Last = L.getLoopLatch();
    const auto *Branch =
        Last && Last == L.getExitingBlock() ? dyn_cast<BranchInst>(Last->getTerminator()) : nullptr;
    return Branch ? dyn_cast<ICmpInst>(Branch->getCondition()) : nullptr;
  }

  bool hasCountedExit() {
    if (!exitTest() || !isSmall(L))
      return false;
    std::optional<Linear> Left = linear(exitTest()->getOperand(0));
    std::optional<Linear> Right = linear(exitTest()->getOperand(1));
    return Left && Right && Left->Stride != Right->Stride;
  }

  // Whether an iteration can reach its end another way.
  bool isConditional(const Instruction &I) const {
    SmallSetVector<const BasicBlock *, 8> Reached;
    Reached.insert(L.getHeader());
    for (size_t Next = 0; Next < Reached.size(); Next++) {
      if (Reached[Next] == I.getParent())
        continue;
      if (Reached[Next] == L.getLoopLatch())
        return true;
      Reached.insert(succ_begin(Reached[Next]), succ_end(Reached[Next]));
    }
    return false;
  }

  // Whether the loop only folds more into this value with one kind of operation, stores it at a
  // fixed address, and hands it to `End`.
  bool isReduction(const Instruction &Start, const Value &End) {
    SmallSetVector<const Instruction *, 8> Chain;
    Chain.insert(&Start);
    unsigned Kind = 0;
    const Instruction *Ordered = nullptr;
    for (size_t Next = 0; Next < Chain.size(); Next++)
      for (const User *Use : Chain[Next]->users()) {
        const auto *I = cast<Instruction>(Use);
        if (!L.contains(I) || I == &Start || (isa<StoreInst>(I) && isFixed(I->getOperand(1))))
          continue;
        Chain.insert(I);
        if (isa<PHINode>(I) ? I->getParent() != L.getHeader()
                            : isa<SelectInst>(I) && I->getOperand(0) != Chain[Next])
          continue;
        unsigned Own = reducingOperation(*I, *Chain[Next]);
        if (!Own || (Kind && Kind != Own))
          return false;
        Kind = Own;
        if (!Ordered && isa<FPMathOperator>(I) && !I->hasAllowReassoc())
          Ordered = I;
      }
    // A choice that drops what was gathered so far, or an operation that takes it twice.
    for (const Instruction *I : drop_begin(Chain)) {
      size_t Taken =
          count_if(I->operands(), [&](const Value *V) { return is_contained(Chain, V); });
      if (Taken != (isa<PHINode>(I) ? I->getNumOperands() : isa<SelectInst>(I) ? 2 : 1))
        return false;
    }
    if (Ordered)
      blame(CTXSAN_OBSTACLE_ORDER, *Ordered);
    return is_contained(Chain, &End);
  }

  bool isFixed(const Value *V) {
    std::optional<Linear> Form = linear(V);
    return Form && !Form->Stride;
  }

  bool examineAccess(const Instruction &I) {
    std::optional<Linear> Address = linear(getLoadStorePointerOperand(&I));
    Type *Element = isa<LoadInst>(I) ? I.getType() : I.getOperand(0)->getType();
    if (!Address || I.isVolatile() || I.isAtomic())
      return false;
    Accesses.push_back({&I, *Address});
    if (!Address->Stride) {
      if (isa<StoreInst>(I))
        blame(CTXSAN_OBSTACLE_ACCUMULATOR, I);
      return true;
    }
    if (!fitsLane(Element))
      return false;
    uint64_t Size = Layout.getTypeAllocSize(Element);
    Found.Lanewise.push_back(&I);
    if (isConditional(I))
      blame(isa<StoreInst>(I) ? CTXSAN_OBSTACLE_CONDITIONAL_STORE
                              : CTXSAN_OBSTACLE_CONDITIONAL_LOAD,
            I);
    return Address->Stride == Size || Address->Stride == -Size;
  }

  // Only the run can tell whether a function of the program is simple enough.
  bool examineCall(const CallInst &Call) {
    if (!Call.getCalledFunction() || Call.getType()->isVoidTy() ||
        any_of(Call.args(), [](const Value *V) { return !fitsLane(V->getType()); }))
      return false;
    blame(isSquareRoot(Call) ? CTXSAN_OBSTACLE_ERRNO : CTXSAN_OBSTACLE_CALL, Call);
    return true;
  }

  // Returns false if nothing would let it vectorise.
  bool examine(const Instruction &I) {
    if (isa<LoadInst, StoreInst>(I))
      return examineAccess(I);
    if (isa<BranchInst>(I) || isAssumeLikeIntrinsic(&I) || &I == exitTest() || linear(&I))
      return true;
    if (!fitsLane(I.getType()))
      return false;
    if (isa<PHINode>(I) && I.getParent() == L.getHeader()) {
      // The optimiser carries an element over to the iteration that would load it again.
      const Value *Next = cast<PHINode>(I).getIncomingValueForBlock(L.getLoopLatch());
      return isa<LoadInst>(Next) || isReduction(I, *Next);
    }
    Found.Lanewise.push_back(&I);
    const auto *Call = dyn_cast<CallInst>(&I);
    return Call && !isa<IntrinsicInst>(Call) ? examineCall(*Call) : hasVectorForm(I);
  }

  // The vectoriser tests for itself whether two different arrays overlap.
  bool isIndependent(const Access &Stored) {
    if (!isa<StoreInst>(Stored.I))
      return true;
    return all_of(Accesses, [&](const Access &Other) {
      if (Stored.Address.Base != Other.Address.Base)
        return true;
      if (Stored.Address.Stride || Other.Address.Stride)
        return Stored.Address == Other.Address;
      return !(Stored.Address == Other.Address) || isa<StoreInst>(Other.I) ||
             isReduction(*Other.I, *Stored.I->getOperand(0));
    });
  }

  // Any other fixed value is just copied to each lane.
  void findReloads() {
    SmallSetVector<const Value *, 16> Needed;
    Needed.insert(exitTest());
    for (const Access &A : Accesses)
      Needed.insert(getLoadStorePointerOperand(A.I));
    for (size_t Next = 0; Next < Needed.size(); Next++) {
      const auto *I = dyn_cast<Instruction>(Needed[Next]);
      if (!I || !L.contains(I))
        continue;
      if (isa<LoadInst>(I))
        return blame(CTXSAN_OBSTACLE_RELOAD, *I);
      Needed.insert(I->op_begin(), I->op_end());
    }
  }

  void findOverlap() {
    for (const Access &Stored : Accesses)
      if (isa<StoreInst>(Stored.I) && any_of(Accesses, [&](const Access &Other) {
            return Other.Address.Base != Stored.Address.Base;
          }))
        return blame(CTXSAN_OBSTACLE_OVERLAP, *Stored.I);
  }

  // A store if possible, since the optimiser may yet share loads between iterations.
  const Instruction *chooseStep() const {
    const Instruction *Step = nullptr;
    for (const Access &A : Accesses) {
      auto IsAlike = [&](const Access &Other) {
        return A.I->getOpcode() == Other.I->getOpcode() && originOf(*A.I) == originOf(*Other.I);
      };
      if (A.Address.Stride && A.I->getDebugLoc() && A.I->getDebugLoc().getLine() &&
          !isConditional(*A.I) && count_if(Accesses, IsAlike) == 1 &&
          (!Step || isa<StoreInst>(A.I)))
        Step = A.I;
    }
    return Step;
  }

  const Loop &L;
  const DataLayout &Layout;
  DenseMap<const Value *, std::optional<Linear>> Known;
  SmallVector<Access> Accesses;
  SmallDenseMap<unsigned, const Instruction *> Culprits; // By kind.
  Obstacles Found;
};

} // namespace

bool isSquareRoot(const CallInst &Call) {
  StringRef Name = Call.getCalledFunction()->getName();
  return Name == "sqrt" || Name == "sqrtf";
}

std::optional<Obstacles> obstaclesOf(const Loop &L) { return Examiner(L).run(); }

} // namespace ctxsan
