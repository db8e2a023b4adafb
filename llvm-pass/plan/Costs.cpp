// An instruction costs its share of the core's width, or its unit's throughput if that is less. A
// loop whose iterations wait for each other costs the latency of that chain.
#include "plan/Costs.h"

#include "plan/Operations.h"
#include "source/Obstacles.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

#include <cmath>

using namespace llvm;

namespace ctxsan {
namespace {

constexpr double PicosecondsPerCycle = 280;
constexpr double Slot = 0.25; // Four machine instructions start in a cycle.

// In cycles. LLVM's own figures for a generic target are those of its oldest processors.
struct Timing {
  double Throughput, Latency;
};
constexpr Timing Load{Slot, 4.5}, Store{2 * Slot, 0}, Multiply{2 * Slot, 3}, Divide{7, 14},
    DivideByConstant{5 * Slot, 7}, FloatAdd{2 * Slot, 3}, FloatMultiply{2 * Slot, 3.5},
    FloatDivide{4.5, 13}, SquareRoot{7, 18}, Convert{3 * Slot, 5}, Locked{15, 15}, MathCall{40, 60},
    Call{8 * Slot, 0}, IndirectJump{2, 0};
constexpr double Frame = 3;     // To save registers and restore them, in a function that calls.
constexpr double NearMiss = 12; // The wait for the second level of the cache.
constexpr double FloatForwarding = 8, IntegerForwarding = 1; // From a store to its load.
constexpr double Unwinding = 4000;                           // To a landing pad.
// A predictor learns some patterns: of the rarer outcomes it misses two in three.
constexpr double Misprediction = 16.0 * 2 / 3;
constexpr double BulkCall = 10, BytesPerCycle = 48;
constexpr uint64_t LongestInlineBulk = 128, LongestCached = 1 << 20, UncachedWeight = 4;

uint64_t picoseconds(double Cycles) { return std::llround(Cycles * PicosecondsPerCycle); }

double machineInstructions(const Instruction &I, const TargetTransformInfo &Target) {
  constexpr int Most = 32;
  bool IsVector = I.getType()->isVectorTy() ||
                  any_of(I.operands(), [](const Value *V) { return V->getType()->isVectorTy(); });
  InstructionCost Cost = Target.getInstructionCost(
      &I, IsVector ? TargetTransformInfo::TCK_RecipThroughput : TargetTransformInfo::TCK_CodeSize);
  int Count = 0; // LLVM's versions differ on how to read a cost, but not on how to compare it.
  while (Count < Most && Cost > Count)
    Count++;
  return Count;
}

double registersOf(Type *Type, const TargetTransformInfo &Target) {
  return Type->isVectorTy() ? std::max(Target.getNumberOfParts(Type), 1u) : 1;
}

double lanesOf(const Instruction &I) {
  const auto *Vector = dyn_cast<FixedVectorType>(I.getType());
  return Vector ? Vector->getNumElements() : 1;
}

// The latency of an instruction that has a unit of its own, and its throughput for one register.
std::optional<Timing> unitOf(const Instruction &I) {
  const auto *Stored = dyn_cast<StoreInst>(&I);
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I) ||
      (Stored && Stored->getOrdering() == AtomicOrdering::SequentiallyConsistent))
    return Locked;
  switch (I.getOpcode()) {
  case Instruction::Load:
    return Load;
  case Instruction::Store:
    return Store;
  case Instruction::Mul:
    return I.getType()->isVectorTy() ? std::nullopt : std::optional(Multiply);
  case Instruction::SDiv:
  case Instruction::UDiv:
  case Instruction::SRem:
  case Instruction::URem:
    return isa<Constant>(I.getOperand(1)) ? DivideByConstant
                                          : Timing{Divide.Throughput * lanesOf(I), Divide.Latency};
  case Instruction::FAdd:
  case Instruction::FSub:
    return FloatAdd;
  case Instruction::FMul:
    return FloatMultiply;
  case Instruction::FDiv:
    return FloatDivide;
  case Instruction::SIToFP:
  case Instruction::UIToFP:
  case Instruction::FPToSI:
  case Instruction::FPToUI:
  case Instruction::FPExt:
  case Instruction::FPTrunc:
    return Convert;
  case Instruction::Switch:
  case Instruction::IndirectBr:
    return IndirectJump;
  default:
    break;
  }
  const auto *Called = dyn_cast<CallBase>(&I);
  switch (Called ? Called->getIntrinsicID() : Intrinsic::not_intrinsic) {
  case Intrinsic::sqrt:
    return SquareRoot;
  case Intrinsic::fma:
  case Intrinsic::fmuladd:
    return FloatMultiply;
  default:
    return std::nullopt;
  }
}

bool isRealCall(const Instruction &I) {
  const auto *Called = dyn_cast<CallBase>(&I);
  return Called && !isa<IntrinsicInst>(I) && !Called->isInlineAsm();
}

bool isMathCall(const Instruction &I) {
  return I.getOpcode() == Instruction::FRem ||
         (isa<CallBase>(I) && !longFunctionOf(cast<CallBase>(I)).empty());
}

double mathCycles(const Instruction &I) {
  return isMathCall(I) ? MathCall.Throughput * lanesOf(I) : 0;
}

double throughputOf(const Instruction &I, const TargetTransformInfo &Target) {
  if (isa<PHINode, AllocaInst>(I) || I.isDebugOrPseudoInst() || I.isLifetimeStartOrEnd() ||
      I.hasMetadata(LLVMContext::MD_nosanitize))
    return 0;
  if (std::optional<Timing> Unit = unitOf(I))
    return Unit->Throughput *
           registersOf(isa<StoreInst>(I) ? I.getOperand(0)->getType() : I.getType(), Target);
  if (isRealCall(I) || !hiddenCallOf(I).Callee.empty())
    return Call.Throughput + Slot * I.getNumOperands();
  if (const auto *Bulk = dyn_cast<AnyMemIntrinsic>(&I)) {
    constexpr uint64_t Register = 16;
    return (Store.Throughput + (isa<AnyMemSetInst>(I) ? 0 : Load.Throughput)) *
           static_cast<double>(
               divideCeil(cast<ConstantInt>(Bulk->getLength())->getZExtValue(), Register));
  }
  return Slot * machineInstructions(I, Target);
}

// From an operand to the result. A call that we cannot see into ends a chain.
std::optional<double> latencyOf(const Instruction &I, const Value &Operand, double Throughput) {
  if (isMathCall(I))
    return I.mayWriteToMemory() ? std::nullopt : std::optional(MathCall.Latency);
  if (isRealCall(I))
    return std::nullopt;
  if (const auto *Fused = dyn_cast<IntrinsicInst>(&I);
      Fused && Fused->getIntrinsicID() == Intrinsic::fmuladd)
    return FloatAdd.Latency + (Fused->getArgOperand(2) == &Operand ? 0 : FloatMultiply.Latency);
  if (std::optional<Timing> Unit = unitOf(I))
    return Unit->Latency;
  if (const auto *Reduce = dyn_cast<IntrinsicInst>(&I);
      Reduce && Reduce->getIntrinsicID() == Intrinsic::vector_reduce_fadd)
    return FloatAdd.Latency * cast<VectorType>(Reduce->getArgOperand(1)->getType())
                                  ->getElementCount()
                                  .getKnownMinValue();
  return Throughput > 0 ? 1 : 0;
}

// When each value of a loop is ready, on a core of endless width, as its iterations go by.
class Dataflow {
public:
  struct Ready {
    double Time = 0, Latency = 0;
    const Instruction *After = nullptr; // What it waited for.
  };

  Dataflow(Loop &L, const LoopInfo &Loops, const DenseMap<const Instruction *, double> &Cycles)
      : L(L), Order(&L), Cycles(Cycles) {
    Order.perform(&Loops);
  }

  void iterate() {
    SmallVector<std::pair<const Instruction *, Ready>> Carried;
    for (const PHINode &Phi : L.getHeader()->phis())
      Carried.emplace_back(&Phi, readinessOf(Phi));
    for (auto [Phi, When] : Carried)
      Values[Phi] = When;
    for (const BasicBlock *Block : Order)
      for (const Instruction &I : *Block) {
        if (Block != L.getHeader() || !isa<PHINode>(I))
          Values[&I] = readinessOf(I);
        if (isa<StoreInst>(I) && L.isLoopInvariant(I.getOperand(1)))
          Stores[I.getOperand(1)] = &I;
      }
  }

  DenseMap<const Instruction *, Ready> Values;

private:
  Ready readinessOf(const Instruction &I) const {
    Ready Latest;
    auto WaitFor = [&](const Instruction *Source, std::optional<double> Latency) {
      auto Found = Values.find(Source);
      if (Latency && Found != Values.end() && Found->second.Time + *Latency > Latest.Time)
        Latest = {Found->second.Time + *Latency, *Latency, Source};
    };
    for (const Value *Operand : I.operands())
      WaitFor(dyn_cast<Instruction>(Operand), latencyOf(I, *Operand, Cycles.lookup(&I)));
    if (isa<LoadInst>(I))
      WaitFor(Stores.lookup(I.getOperand(0)),
              I.getType()->isIntOrPtrTy() ? IntegerForwarding : FloatForwarding);
    return Latest;
  }

  Loop &L;
  LoopBlocksRPO Order;
  const DenseMap<const Instruction *, double> &Cycles;
  DenseMap<const Value *, const Instruction *> Stores; // The last to each fixed address.
};

// Whether a value follows from constants and from the counters of loops alone.
bool isRegular(const Value *V, SmallPtrSetImpl<const Value *> &Seen) {
  constexpr unsigned Most = 16;
  if (isa<Constant>(V) || !Seen.insert(V).second)
    return true;
  const auto *I = dyn_cast<Instruction>(V);
  return I && Seen.size() <= Most && !isa<CallBase>(I) && !I->mayReadFromMemory() &&
         all_of(I->operands(), [&](const Value *Operand) { return isRegular(Operand, Seen); });
}

bool halvesRange(const Instruction &I) {
  using namespace PatternMatch;
  Value *First = nullptr, *Second = nullptr;
  return (match(&I, m_Shr(m_Value(), m_One())) || match(&I, m_SDiv(m_Value(), m_SpecificInt(2)))) &&
         (match(I.getOperand(0), m_Add(m_Value(First), m_Value(Second))) ||
          match(I.getOperand(0), m_Sub(m_Value(First), m_Value(Second)))) &&
         !isa<Constant>(First) && !isa<Constant>(Second);
}

// Whether each iteration chooses a cursor's next place, which is a link or the middle of a range:
// in a descent, a merge of lists or a bisection. Unlike a plain list, that follows no pattern that
// a prefetcher could learn.
bool wanders(const PHINode &Cursor, const Loop &L) {
  constexpr size_t Most = 64;
  enum { Jumps = 1, Chooses = 2 };
  SmallSetVector<std::pair<const Instruction *, unsigned>, 16> Paths;
  Paths.insert({&Cursor, 0});
  for (size_t Next = 0; Next < Paths.size() && Next < Most; Next++) {
    auto [I, Seen] = Paths[Next];
    if (Next && I == &Cursor && Seen == (Jumps | Chooses))
      return true;
    if ((Next && I == &Cursor) || isa<CmpInst, CallBase>(I))
      continue;
    Seen |= isa<LoadInst>(I) || halvesRange(*I) ? Jumps : 0;
    if (const auto *Phi = dyn_cast<PHINode>(I);
        isa<SelectInst>(I) || (Phi && count_if(Phi->blocks(), [&](const BasicBlock *From) {
                                        return L.contains(From);
                                      }) > 1))
      Seen |= Chooses;
    const auto *Link = dyn_cast<GetElementPtrInst>(I); // As in `node->child[key]`.
    const Value *Node = Link && !Link->hasAllConstantIndices() ? Link->getOperand(0) : nullptr;
    for (const Value *Operand : I->operands())
      if (const auto *Source = dyn_cast<Instruction>(Operand); Source && L.contains(Source))
        Paths.insert({Source, Source == Node ? Seen | Chooses : Seen});
  }
  return false;
}

} // namespace

HiddenCall hiddenCallOf(const Instruction &I) {
  if (isa<LandingPadInst>(I))
    return {"_Unwind_RaiseException", picoseconds(Unwinding)};
  if (isMathCall(I) && !I.mayWriteToMemory())
    return {isa<CallBase>(I) ? longFunctionOf(cast<CallBase>(I)) : "fmod",
            picoseconds(mathCycles(I))};
  const auto *Bulk = dyn_cast<AnyMemIntrinsic>(&I);
  const auto *Fixed = Bulk ? dyn_cast<ConstantInt>(Bulk->getLength()) : nullptr;
  if (!Bulk || (Fixed && Fixed->getZExtValue() <= LongestInlineBulk))
    return {};
  bool IsFill = isa<AnyMemSetInst>(I);
  return {IsFill                   ? "memset"
          : isa<AnyMemMoveInst>(I) ? "memmove"
                                   : "memcpy",
          picoseconds(BulkCall), Bulk->getLength(), picoseconds((IsFill ? 1 : 2) / BytesPerCycle)};
}

Value *weighLength(IRBuilderBase &B, Value *Length) {
  Value *Bytes = B.CreateZExtOrTrunc(Length, B.getInt64Ty());
  return B.CreateSelect(B.CreateICmpUGT(Bytes, B.getInt64(LongestCached)),
                        B.CreateMul(Bytes, B.getInt64(UncachedWeight)), Bytes);
}

uint32_t vectorPicoseconds(ArrayRef<const Instruction *> Lanewise,
                           const TargetTransformInfo &Target) {
  // A choice needs masks, and a change of width shuffles.
  constexpr double Blend = 3 * Slot, Repack = 2 * Slot, LoopControl = 2 * Slot;
  constexpr uint64_t NarrowestRegister = 128, Byte = 8;
  double Cycles = 0;
  uint64_t Widest = Byte;
  for (const Instruction *I : Lanewise) {
    uint64_t Bits = std::max<uint64_t>(I->getType()->getScalarSizeInBits(), Byte);
    for (const Value *Operand : I->operands())
      Bits = std::max<uint64_t>(Bits, Operand->getType()->getScalarSizeInBits());
    double Each = throughputOf(*I, Target);
    if (isRealCall(*I))
      Each = isSquareRoot(cast<CallInst>(*I)) ? SquareRoot.Throughput : 0;
    else if (isa<SelectInst, PHINode, MinMaxIntrinsic>(I))
      Each = Blend;
    else if (isa<CastInst>(I) || I->isIntDivRem() || I->getOpcode() == Instruction::Mul)
      Each += Repack;
    Cycles += Each * static_cast<double>(Bits);
    Widest = std::max(Widest, Bits);
  }
  uint64_t Register = std::max(
      Target.getRegisterBitWidth(TargetTransformInfo::RGK_FixedWidthVector).getFixedValue(),
      NarrowestRegister);
  return picoseconds((Cycles + LoopControl * static_cast<double>(Widest)) /
                     static_cast<double>(Register));
}

Costs::Costs(Function &F, const LoopInfo &Loops, const TargetTransformInfo &Target) : Loops(Loops) {
  for (const Instruction &I : instructions(F))
    Cycles[&I] = throughputOf(I, Target);
  if (any_of(instructions(F), isRealCall))
    for (const BasicBlock &Block : F)
      if (isa<ReturnInst>(Block.getTerminator()))
        Cycles[Block.getTerminator()] += Frame;
  for (Loop *L : Loops.getLoopsInPreorder()) {
    if (L->isInnermost())
      addRecurrence(*L);
    addMisses(*L);
  }
}

// The first load from each place that a wandering cursor leads to waits for the cache. A large loop
// is an interpreter's, whose few places stay there.
void Costs::addMisses(const Loop &L) {
  constexpr size_t MostBlocks = 64;
  if (L.getNumBlocks() > MostBlocks)
    return;
  SmallPtrSet<const Value *, 16> Wandering, Loaded;
  for (const PHINode &Cursor : L.getHeader()->phis())
    if (wanders(Cursor, L))
      Wandering.insert(&Cursor);
  if (Wandering.empty())
    return;
  LoopBlocksRPO Order(const_cast<Loop *>(&L));
  Order.perform(&Loops);
  for (const BasicBlock *Block : Order)
    for (const Instruction &I : *Block) {
      if (Loops.getLoopFor(Block) != &L || isa<CallBase, CmpInst>(I) ||
          (Block == L.getHeader() && isa<PHINode>(I)) ||
          none_of(I.operands(), [&](const Value *V) { return Wandering.contains(V); }))
        continue;
      Wandering.insert(&I);
      if (isa<LoadInst>(I) && Loaded.insert(I.getOperand(0)->stripInBoundsConstantOffsets()).second)
        Cycles[&I] += NearMiss;
    }
}

// The instructions of the slowest chain share the time by which it outlasts the rest of the loop.
void Costs::addRecurrence(Loop &L) {
  constexpr unsigned Iterations = 4;
  Dataflow Flow(L, Loops, Cycles);
  for (unsigned Step = 0; Step < Iterations; Step++)
    Flow.iterate();
  auto Before = Flow.Values;
  for (unsigned Step = 0; Step < Iterations; Step++)
    Flow.iterate();

  const Instruction *Last = nullptr;
  double Period = 0;
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &I : *Block)
      if (double Own = (Flow.Values[&I].Time - Before[&I].Time) / Iterations; Own > Period)
        std::tie(Period, Last) = std::pair(Own, &I);
  // What waits for the chain falls behind as fast as the chain does, but lies on no cycle.
  SmallPtrSet<const Instruction *, 16> Seen;
  while (Last && Seen.insert(Last).second)
    Last = Flow.Values[Last].After;
  SmallSetVector<const Instruction *, 16> Chain;
  SmallSetVector<const BasicBlock *, 8> Blocks;
  Blocks.insert(L.getHeader());
  double Latency = 0, Busy = 0;
  for (; Last && Chain.insert(Last); Last = Flow.Values[Last].After) {
    Latency += Flow.Values[Last].Latency;
    Blocks.insert(Last->getParent());
  }
  for (const BasicBlock *Block : Blocks)
    for (const Instruction &I : *Block)
      Busy += Cycles.lookup(&I) + mathCycles(I);
  if (Period > Busy && Latency > 0)
    for (const Instruction *I : Chain)
      Cycles[I] += (Period - Busy) * Flow.Values[I].Latency / Latency;
}

uint64_t Costs::own(const Instruction &I) const { return picoseconds(Cycles.lookup(&I)); }

uint64_t Costs::withFeeders(const Instruction &Access) const {
  constexpr size_t Most = 128;
  const Loop *L = Loops.getLoopFor(Access.getParent());
  SmallSetVector<const Instruction *, 16> Slice;
  Slice.insert(&Access);
  double Sum = 0;
  for (size_t Next = 0; Next < Slice.size() && Next < Most; Next++) {
    const Instruction *I = Slice[Next];
    Sum += Cycles.lookup(I) + mathCycles(*I);
    // A phi's operands may not have run, and what lies outside the loop ran less often.
    for (const Value *Operand : I->operands())
      if (const auto *Source = dyn_cast<Instruction>(Operand);
          Source && !isa<PHINode>(Source) && Loops.getLoopFor(Source->getParent()) == L &&
          (!Source->mayHaveSideEffects() || isMathCall(*Source)) &&
          all_of(Source->users(),
                 [&](const User *U) { return Slice.contains(cast<Instruction>(U)); }))
        Slice.insert(Source);
  }
  return picoseconds(Sum);
}

uint64_t Costs::misprediction(const BranchInst &Branch) {
  SmallPtrSet<const Value *, 16> Seen;
  return Branch.isConditional() && !isRegular(Branch.getCondition(), Seen)
             ? picoseconds(Misprediction)
             : 0;
}

} // namespace ctxsan
