#include "dice/Resolutions.h"

#include "ctxsan/dice.h"
#include "dice/KeptLoops.h"
#include "source/Names.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/MemoryBuiltins.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;

namespace ctxsan {
namespace {

cl::list<std::string> Lines("ctxsan-resolution", cl::desc("A change to make in place of hooks"));

struct Resolution {
  StringRef Kind, Name;
  uint64_t Amount = 0, Line = 0, Column = 0;

  explicit Resolution(StringRef Text) {
    std::tie(Kind, Name) = Text.split(' ');
    for (uint64_t *Number : {&Amount, &Line, &Column})
      if (!Name.consumeInteger(10, *Number))
        Name.consume_front(" ");
  }

  bool isAt(const Instruction &I) const {
    const DILocation *At = I.getDebugLoc();
    return At && At->getLine() == Line && At->getColumn() == Column &&
           sys::path::filename(At->getFilename()) == sys::path::filename(Name);
  }
};

// ---- Prefetches ----

// Computes, just before a load, what a value will be some iterations later. It goes no further than
// the loop will, so each load that it copies is one that the program makes anyway.
class LookAhead {
public:
  LookAhead(LoadInst &Load, Loop &L, uint64_t Distance, FunctionAnalysisManager &Manager)
      : Load(Load), L(L), Distance(Distance),
        Evolution(Manager.getResult<ScalarEvolutionAnalysis>(*Load.getFunction())),
        Dominators(Manager.getResult<DominatorTreeAnalysis>(*Load.getFunction())) {}

  // Null if it cannot be known, as when each load gives the next one's address.
  Value *later(Value *V) {
    auto *I = dyn_cast<Instruction>(V);
    if (!I || !L.contains(I))
      return V;
    if (const SCEVAddRecExpr *Steps = stepsOf(I))
      return expand(Steps, false);
    if (auto *Index = dyn_cast<LoadInst>(I))
      return laterLoad(*Index);
    if (isa<PHINode>(I) || !isSafeToSpeculativelyExecute(I))
      return nullptr;
    SmallVector<Value *> Operands;
    for (Value *Operand : I->operands())
      if (!Operands.emplace_back(later(Operand)))
        return nullptr;
    Instruction *Copy = IRBuilder<>(&Load).Insert(I->clone());
    Copy->dropPoisonGeneratingFlags();
    for (auto [Number, Operand] : enumerate(Operands))
      Copy->setOperand(Number, Operand);
    return Copy;
  }

private:
  const SCEVAddRecExpr *stepsOf(Value *V) const {
    const auto *Steps = Evolution.isSCEVable(V->getType())
                            ? dyn_cast<SCEVAddRecExpr>(Evolution.getSCEV(V))
                            : nullptr;
    return Steps && Steps->getLoop() == &L && Steps->isAffine() ? Steps : nullptr;
  }

  Value *expand(const SCEVAddRecExpr *Steps, bool MustExist) {
    Type *Word = Type::getInt64Ty(Load.getContext());
    const SCEV *Iteration = Evolution.getAddRecExpr(Evolution.getConstant(Word, Distance),
                                                    Evolution.getOne(Word), &L, SCEV::FlagAnyWrap);
    if (MustExist) {
      const SCEV *Last = Evolution.getBackedgeTakenCount(&L);
      if (isa<SCEVCouldNotCompute>(Last))
        return nullptr;
      Iteration = Evolution.getUMinFromMismatchedTypes(Iteration, Last);
    }
    const SCEV *Step = Steps->getStepRecurrence(Evolution);
    const SCEV *Later = Evolution.getAddExpr(
        Steps->getStart(),
        Evolution.getMulExpr(Step, Evolution.getTruncateOrZeroExtend(Iteration, Step->getType())));
#if LLVM_VERSION_MAJOR >= 22
    SCEVExpander Expander(Evolution, "ahead");
#else
    SCEVExpander Expander(Evolution, Load.getModule()->getDataLayout(), "ahead");
#endif
    return Expander.isSafeToExpandAt(Later, &Load)
               ? Expander.expandCodeFor(Later, Steps->getType(), &Load)
               : nullptr;
  }

  Value *laterLoad(LoadInst &Index) {
    if (!Index.isSimple())
      return nullptr;
    Value *Address = Index.getPointerOperand();
    if (!L.isLoopInvariant(Address)) {
      const SCEVAddRecExpr *Steps = stepsOf(Address);
      BasicBlock *Exit = L.getExitingBlock();
      bool AlwaysRuns = Exit && Dominators.dominates(Index.getParent(), Exit);
      Address = Steps && AlwaysRuns ? expand(Steps, true) : nullptr;
    }
    return Address ? IRBuilder<>(&Load).CreateAlignedLoad(Index.getType(), Address, Align(1))
                   : nullptr;
  }

  LoadInst &Load;
  Loop &L;
  uint64_t Distance;
  ScalarEvolution &Evolution;
  DominatorTree &Dominators;
};

bool prefetch(LoadInst &Load, uint64_t Distance, FunctionAnalysisManager &Manager) {
  Loop *L = Manager.getResult<LoopAnalysis>(*Load.getFunction()).getLoopFor(Load.getParent());
  Value *Address = L && L->getLoopPredecessor() && !L->isLoopInvariant(Load.getPointerOperand())
                       ? LookAhead(Load, *L, Distance, Manager).later(Load.getPointerOperand())
                       : nullptr;
  if (!Address)
    return false;
  enum { Read = 0, EveryLevel = 3, Data = 1 };
  IRBuilder<> B(&Load);
  B.CreateIntrinsic(Intrinsic::prefetch, {Address->getType()},
                    {Address, B.getInt32(Read), B.getInt32(EveryLevel), B.getInt32(Data)});
  return true;
}

// ---- Shifted heap blocks ----
// The two words before a shifted block are a tag, made from its address, and the true block.

constexpr uint64_t Tag = 0xC7C55A1F7ED0B10Cu, Shifts = 32;
constexpr int TagAt = -16, BlockAt = -8;

Value *offset(IRBuilder<> &B, Value *Pointer, int Bytes) {
  return B.CreatePtrAdd(Pointer, B.getInt64(Bytes));
}

Value *tagOf(IRBuilder<> &B, Value *Pointer) {
  return B.CreateXor(B.CreatePtrToInt(Pointer, B.getInt64Ty()), Tag);
}

// The end of three zeroed words that the whole program shares. The first counts the blocks, and
// the others stand in for those before a null pointer.
Value *spareWords(IRBuilder<> &B) {
  Module &M = *B.GetInsertBlock()->getModule();
  Type *Words = ArrayType::get(B.getInt64Ty(), 3);
  auto *Spare = cast<GlobalVariable>(M.getOrInsertGlobal("__ctxsan_shifted", Words));
  Spare->setInitializer(Constant::getNullValue(Words));
  Spare->setLinkage(GlobalValue::WeakAnyLinkage);
  return offset(B, Spare, 24);
}

Value *shifted(IRBuilder<> &B, Value *Block, uint64_t Step) {
  Value *Spare = spareWords(B);
  Value *Count = B.CreateAtomicRMW(AtomicRMWInst::Add, offset(B, Spare, -24), B.getInt64(1),
                                   Align(8), AtomicOrdering::Monotonic);
  Value *Steps = B.CreateAdd(B.CreateURem(Count, B.getInt64(Shifts)), B.getInt64(1));
  Value *Moved = B.CreatePtrAdd(Block, B.CreateMul(Steps, B.getInt64(Step)));
  Value *Failed = B.CreateIsNull(Block), *Marked = B.CreateSelect(Failed, Spare, Moved);
  B.CreateStore(tagOf(B, Moved), offset(B, Marked, TagAt), true);
  B.CreateStore(Block, offset(B, Marked, BlockAt), true);
  return B.CreateSelect(Failed, Block, Moved);
}

bool shift(CallBase &Call, uint64_t Step) {
  const Function *Callee = Call.getCalledFunction();
  bool ByPointer = Callee && Callee->getName() == "posix_memalign";
  Attribute Sizes = Call.getFnAttr(Attribute::AllocSize);
  if (!ByPointer && (!Sizes.isValid() || getReallocatedOperand(&Call)))
    return false;
  auto [SizeAt, CountAt] =
      ByPointer ? std::pair(2u, std::optional<unsigned>()) : Sizes.getAllocSizeArgs();
  IRBuilder<> B(&Call);
  Value *Size = Call.getArgOperand(SizeAt);
  if (CountAt) {
    Size = B.CreateMul(Size, Call.getArgOperand(*CountAt));
    Call.setArgOperand(*CountAt, ConstantInt::get(Size->getType(), 1));
  }
  Call.setArgOperand(SizeAt, B.CreateAdd(Size, ConstantInt::get(Size->getType(), Shifts * Step)));

  if (auto *Invoke = dyn_cast<InvokeInst>(&Call))
    B.SetInsertPoint(&*SplitEdge(Call.getParent(), Invoke->getNormalDest())->getFirstInsertionPt());
  else
    B.SetInsertPoint(Call.getNextNode());
  if (ByPointer) {
    Value *Result = Call.getArgOperand(0), *Old = B.CreateLoad(B.getPtrTy(), Result);
    Value *Made = B.CreateIsNull(&Call), *Null = Constant::getNullValue(B.getPtrTy());
    B.CreateStore(B.CreateSelect(Made, shifted(B, B.CreateSelect(Made, Old, Null), Step), Old),
                  Result);
    return true;
  }
  SmallVector<Use *> Uses(make_pointer_range(Call.uses()));
  Value *Moved = shifted(B, &Call, Step);
  for (Use *U : Uses)
    U->set(Moved);
  return true;
}

void unshift(CallBase &Free, Value *Pointer) {
  IRBuilder<> B(&Free);
  Value *Spare = spareWords(B), *Readable = B.CreateSelect(B.CreateIsNull(Pointer), Spare, Pointer);
  Value *Found = B.CreateLoad(B.getInt64Ty(), offset(B, Readable, TagAt), true);
  Value *IsShifted = B.CreateICmpEQ(Found, tagOf(B, Pointer));
  Value *Block = B.CreateLoad(B.getPtrTy(), offset(B, Readable, BlockAt), true);
  B.CreateStore(B.getInt64(0), offset(B, B.CreateSelect(IsShifted, Pointer, Spare), TagAt), true);
  Free.replaceUsesOfWith(Pointer, B.CreateSelect(IsShifted, Block, Pointer));
}

// ---- Moved variables ----

bool move(GlobalVariable &Old, const Resolution &R) {
  std::string Name = readableName(Old.getName());
  if (Old.isDeclaration() || Old.isThreadLocal() || Old.hasComdat() || Old.hasCommonLinkage() ||
      (Name != R.Name && !StringRef(Name).ends_with(("." + R.Name).str())))
    return false;
  IRBuilder<> B(Old.getContext());
  Constant *Value = ConstantStruct::getAnon(
      {Constant::getNullValue(ArrayType::get(B.getInt8Ty(), R.Amount)), Old.getInitializer()},
      true);
  Module &M = *Old.getParent();
  auto *New =
      new GlobalVariable(M, Value->getType(), Old.isConstant(), GlobalValue::PrivateLinkage, Value);
  New->setAlignment(M.getDataLayout().getPreferredAlign(&Old));
  auto *Start = cast<Constant>(B.CreatePtrAdd(New, B.getInt64(R.Amount)));
  auto *Alias = GlobalAlias::create(Old.getValueType(), 0, Old.getLinkage(), "", Start, &M);
  Alias->setVisibility(Old.getVisibility());
  Alias->setDSOLocal(Old.isDSOLocal());
  Alias->takeName(&Old);
  Old.replaceAllUsesWith(Alias);
  Old.eraseFromParent();
  return true;
}

bool apply(Module &M, const Resolution &R, FunctionAnalysisManager &Manager) {
  bool Changed = R.Kind == "none";
  for (GlobalVariable *Variable : to_vector(make_pointer_range(M.globals())))
    Changed |= R.Kind == "move" && move(*Variable, R);
  for (Function &F : M)
    for (Instruction *I : to_vector(make_pointer_range(instructions(F))))
      if (isa<LoadInst>(I) && R.Kind == "prefetch" && R.isAt(*I))
        Changed |= prefetch(*cast<LoadInst>(I), R.Amount, Manager);
      else if (isa<CallBase>(I) && R.Kind == "shift" && R.isAt(*I))
        Changed |= shift(*cast<CallBase>(I), R.Amount);
  return Changed;
}

} // namespace

bool applyResolutions(Module &M, ModuleAnalysisManager &Manager) {
  if (Lines.empty())
    return false;
  auto &Functions = Manager.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  bool Changed = false, Shifting = false;
  for (const std::string &Line : Lines) {
    Changed |= apply(M, Resolution(Line), Functions);
    Shifting |= Resolution(Line).Kind == "shift";
  }
  // Any unit may free a block that another has shifted.
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I); Call && Shifting)
        if (Value *Pointer = getFreedOperand(Call, &Functions.getResult<TargetLibraryAnalysis>(F)))
          unshift(*Call, Pointer);
  if (Changed)
    keepBytes(M, CTXSAN_RESOLVED_MARK);
  return true;
}

} // namespace ctxsan
