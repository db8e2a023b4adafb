#include "hooks/PureCalls.h"

#include "ctxsan/abi_pure.h"
#include "plan/Operations.h"
#include "source/Names.h"
#include "support/Options.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace ctxsan {
namespace {

using Facts = PureFunctions::Facts;
using Step = PureFunctions::Step;

// What a call of libm or libc counts as.
constexpr uint64_t LibraryInstructions = 64;
// A loop that fills memory is followed only if it has this many instructions for each access.
constexpr uint64_t InstructionsPerAccess = 8;
constexpr uint64_t WorkMask = (uint64_t{1} << CTXSAN_SUMMARY_WORK_BITS) - 1;

bool isDigestible(Type *T) {
  return (T->isIntOrIntVectorTy() || T->isFPOrFPVectorTy() || T->isPtrOrPtrVectorTy()) &&
         !T->isScalableTy();
}

// No caller sees such memory change: it is the function's own, a constant, or a result.
bool isPrivate(const Value *Address) {
  const Value *Object = getUnderlyingObject(Address);
  if (const auto *Global = dyn_cast<GlobalVariable>(Object))
    return Global->isConstant();
  const auto *Parameter = dyn_cast<Argument>(Object);
  return isa<AllocaInst>(Object) || (Parameter && Parameter->hasStructRetAttr());
}

bool isOutParameter(const Value *Address) {
  const auto *Parameter = dyn_cast<Argument>(getUnderlyingObject(Address));
  return Parameter && Parameter->hasAttribute(Attribute::WriteOnly);
}

class Examiner {
public:
  Examiner(Function &F, const LoopInfo &Loops, Exclusions &Excluded)
      : F(F), Loops(Loops), Excluded(Excluded) {}

  std::optional<Facts> run() {
    if (F.isVarArg() || F.isInterposable() || F.doesNotReturn())
      return std::nullopt;
    MapVector<BasicBlock *, uint64_t> Work;
    for (BasicBlock &Block : F) {
      if (isa<UnreachableInst>(Block.getTerminator())) // As after a failed assertion.
        continue;
      L = Loops.getLoopFor(&Block);
      Instructions = 0;
      if (!all_of(Block, [&](Instruction &I) { return examine(I); }))
        return std::nullopt;
      Work[L ? L->getHeader() : &F.getEntryBlock()] += Instructions;
      LoopInstructions += L ? Instructions : 0;
    }
    if (FillsMemory && LoopInstructions < InstructionsPerAccess * LoopAccesses)
      return std::nullopt;
    for (auto [Block, Count] : Work)
      Found.Work.emplace_back(Block->getTerminator(), Count);
    Found.IsCostly = LoopInstructions || Work.lookup(&F.getEntryBlock()) >= CTXSAN_LEAST_PURE_WORK;
    // Where results go is no input, unless they must be there already.
    for (Argument &Parameter : F.args()) {
      if (!isDigestible(Parameter.getType()) || Parameter.isSwiftError())
        return std::nullopt;
      if (!Parameter.use_empty() && !isPrivate(&Parameter) && !Parameter.hasByValAttr() &&
          (FillsMemory || !isOutParameter(&Parameter)))
        Found.Inputs.push_back(&Parameter);
    }
    return std::move(Found);
  }

private:
  bool add(Step::KindType Kind, Instruction &I) {
    Found.Steps.push_back({Kind, &I});
    Found.ReadsMemory |= Kind != Step::Call;
    LoopAccesses += L != nullptr;
    return true;
  }

  bool examine(Instruction &I) {
    if (I.isDebugOrPseudoInst() || I.isLifetimeStartOrEnd())
      return true;
    Instructions++;
    if (Excluded.excludes(I) || I.isAtomic() || I.isEHPad())
      return false;
    if (auto *Call = dyn_cast<CallBase>(&I))
      return isa<CallInst>(Call) && !Call->isInlineAsm() && examineCall(*Call);
    const Value *Address = getLoadStorePointerOperand(&I);
    if (!Address)
      return !I.mayReadOrWriteMemory();
    if (isPrivate(Address))
      return true;
    if (I.isVolatile() || !isOrdinary(Address) || !isDigestible(getLoadStoreType(&I)))
      return false;
    if (isa<LoadInst>(I))
      return add(Step::Value, I);
    FillsMemory |= L != nullptr;
    return (!L && isOutParameter(Address)) || add(Step::Store, I);
  }

  bool examineCall(CallBase &Call) {
    if (auto *Bulk = dyn_cast<MemIntrinsic>(&Call)) {
      auto *Copy = dyn_cast<MemTransferInst>(Bulk);
      return (isPrivate(Bulk->getRawDest()) || (!L && isOutParameter(Bulk->getRawDest()))) &&
             (!Copy || isPrivate(Copy->getRawSource()) ||
              (isOrdinary(Copy->getRawSource()) && add(Step::Bytes, Call)));
    }
    const Function *Callee = Call.getCalledFunction();
    if (!Callee)
      return false;
    if (!Callee->isDeclarationForLinker()) {
      // The callee takes a store there for a result, which to our caller would be an effect.
      for (auto [Parameter, Passed] : zip(Callee->args(), Call.args()))
        if ((isPrivate(&Parameter) || isOutParameter(&Parameter)) && !isPrivate(Passed) &&
            (L || !isOutParameter(Passed)))
          return false;
      Found.Callees.push_back(Callee);
      return add(Step::Call, Call);
    }
    StringRef Name = Callee->getName();
    bool IsLong = !longFunctionOf(Call).empty();
    Instructions += IsLong ? LibraryInstructions : 0;
    if (IsLong || Name == "sqrt" || Name == "sqrtf" || Call.doesNotAccessMemory() ||
        isa<AssumeInst, NoAliasScopeDeclInst>(Call))
      return true;
    Instructions += LibraryInstructions / 4;
    if (Name == "strlen")
      return Call.getType()->isIntegerTy() && add(Step::Value, Call);
    if (Name == "memcmp" || Name == "bcmp")
      return add(Step::Bytes, Call);
    static constexpr StringLiteral Readers[] = {"strcasecmp",  "strchr",  "strcmp",  "strcspn",
                                                "strncasecmp", "strncmp", "strpbrk", "strrchr",
                                                "strspn",      "strstr"};
    return is_contained(Readers, Name) && add(Step::Strings, Call);
  }

  Function &F;
  const LoopInfo &Loops;
  Exclusions &Excluded;
  Facts Found;
  const Loop *L = nullptr;
  uint64_t Instructions = 0, LoopInstructions = 0, LoopAccesses = 0;
  bool FillsMemory = false;
};

// Above a summary's work, it tells whose it is. A new effect spoils it.
uint64_t signature(const Function &F) {
  return uint64_t{symbolHash(F)} << CTXSAN_SUMMARY_WORK_BITS;
}

class Emitter {
public:
  Emitter(Function &F, Frame &Own) : F(F), Own(Own), RT(Own.runtime()) {
    Builder B(&F.getEntryBlock(), F.getEntryBlock().begin());
    for (AllocaInst **Variable : {&Digest, &Work, &Effects})
      *Variable = B.CreateAlloca(B.getInt64Ty());
  }

  SmallVector<AllocaInst *> run(Constant *Key, const Plan &P, const Facts &Found) {
    Builder Start(&F.getEntryBlock(), F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    for (AllocaInst *Variable : {Digest, Work, Effects})
      Start.CreateStore(Start.getInt64(0), Variable);
    for (Argument *Parameter : Found.Inputs)
      mix(Start, Parameter);
    Arguments = Found.ReadsMemory ? get(Start, Digest) : Start.getInt64(0);
    for (const CallSite &Site : P.Calls)
      if (Site.IsTail)
        Jumps[Site.Call->getParent()->getTerminator()] = Site.Call;
    for (auto [End, Count] : Found.Work) {
      BuilderAt B(beforeJump(End));
      addWork(B, B.getInt64(Count));
    }
    SmallVector<Instruction *> Exits;
    for (BasicBlock &Block : F)
      if (isa<ReturnInst>(Block.getTerminator()))
        Exits.push_back(beforeJump(Block.getTerminator()));
    for (const Step &Each : Found.Steps)
      follow(Each, is_contained(Exits, Each.I));
    for (Instruction *Exit : Exits)
      leave(Exit, Key, Found);
    return {Digest, Work, Effects};
  }

private:
  Instruction *beforeJump(Instruction *End) const {
    Instruction *Jump = Jumps.lookup(End);
    return Jump ? Jump : End;
  }

  static Value *get(Builder &B, Value *Variable) { return B.CreateLoad(B.getInt64Ty(), Variable); }

  Value *summary(Builder &B, size_t Offset) const {
    auto *Words = cast<GlobalVariable>(F.getParent()->getOrInsertGlobal(
        "__ctxsan_summary",
        ArrayType::get(B.getInt64Ty(), sizeof(ctxsan_summary) / sizeof(uint64_t))));
    Words->setThreadLocalMode(GlobalValue::InitialExecTLSModel);
    return offsetBy(B, B.CreateThreadLocalAddress(Words), Offset);
  }

  Value *asInteger(Builder &B, Value *V) const {
    const DataLayout &Layout = F.getParent()->getDataLayout();
    if (V->getType()->isPtrOrPtrVectorTy())
      V = B.CreatePtrToInt(V, Layout.getIntPtrType(V->getType()));
    return B.CreateBitCast(V, B.getIntNTy(Layout.getTypeSizeInBits(V->getType())));
  }

  // This leaves nothing in an unwatched copy.
  void setIfWatching(Builder &B, Value *Variable, Value *New) {
    B.CreateStore(B.CreateSelect(RT.isWatching(B), New, get(B, Variable)), Variable);
  }

  // The rotation keeps two changes of sign from cancelling.
  void mix(Builder &B, Value *Input) {
    Value *Bits = asInteger(B, Input), *Sum = get(B, Digest);
    for (unsigned Low = 0; Low < Bits->getType()->getIntegerBitWidth(); Low += 64) {
      Value *Word = B.CreateZExtOrTrunc(Low ? B.CreateLShr(Bits, Low) : Bits, B.getInt64Ty());
      Sum = B.CreateIntrinsic(Intrinsic::fshl, {B.getInt64Ty()}, {Sum, Sum, B.getInt64(29)});
      Sum = B.CreateMul(B.CreateXor(Sum, Word), B.getInt64(0x5BD1E995));
    }
    setIfWatching(B, Digest, Sum);
  }

  void addWork(Builder &B, Value *Count) {
    setIfWatching(B, Work, B.CreateAdd(get(B, Work), Count));
  }

  void addEffect(Builder &B, Value *Bits) {
    B.CreateStore(B.CreateOr(get(B, Effects), B.CreateZExt(Bits, B.getInt64Ty())), Effects);
  }

  void follow(const Step &Each, bool IsJump) {
    if (Each.Kind == Step::Store) {
      auto *Store = cast<StoreInst>(Each.I);
      BuilderAt B(Store);
      Value *New = Store->getValueOperand();
      Value *Old =
          B.CreateAlignedLoad(New->getType(), Store->getPointerOperand(), Store->getAlign(), true);
      addEffect(B, B.CreateICmpNE(asInteger(B, Old), asInteger(B, New)));
    } else if (Each.Kind == Step::Bytes || Each.Kind == Step::Strings) {
      mixMemory(cast<CallBase>(*Each.I), Each.Kind == Step::Strings);
    } else if (IsJump) { // Nothing can follow it, so what it reads is not known.
      BuilderAt B(Each.I);
      addEffect(B, B.getTrue());
    } else if (Each.Kind == Step::Value) {
      BuilderAt B(Each.I->getNextNode());
      mix(B, Each.I);
    } else {
      BuilderAt B(Each.I->getNextNode());
      Value *Summary = B.CreateXor(get(B, summary(B, offsetof(ctxsan_summary, work))),
                                   signature(*cast<CallBase>(Each.I)->getCalledFunction()));
      addWork(B, B.CreateAnd(Summary, WorkMask));
      addEffect(B, B.CreateLShr(Summary, CTXSAN_SUMMARY_WORK_BITS));
      mix(B, get(B, summary(B, offsetof(ctxsan_summary, digest))));
    }
  }

  void mixMemory(CallBase &Call, bool IsString) {
    BuilderAt Test(&Call);
    BuilderAt B(insertIf(RT.isWatching(Test), &Call, outOfLine(F.getContext())));
    bool HasSize = Call.arg_size() > 2 && Call.getArgOperand(2)->getType()->isIntegerTy();
    Value *Size = HasSize ? asWord(B, Call.getArgOperand(2)) : B.getInt64(UINT64_MAX);
    for (Value *Pointer : drop_begin(Call.args(), isa<MemIntrinsic>(Call)))
      if (Pointer->getType()->isPointerTy() && !isPrivate(Pointer))
        B.CreateStore(
            RT.callPreserving(B, "digest",
                              {get(B, Digest), asWord(B, Pointer), Size, B.getInt64(IsString)},
                              B.getInt64Ty()),
            Digest);
  }

  void leave(Instruction *Exit, Constant *Key, const Facts &Found) {
    BuilderAt B(Exit);
    Value *Inputs = get(B, Digest), *Done = get(B, Work);
    Value *IsPure = B.CreateIsNull(get(B, Effects));
    if (Found.IsCostly) {
      Value *Counts =
          B.CreateAnd(IsPure, B.CreateICmpUGE(Done, B.getInt64(CTXSAN_LEAST_PURE_WORK)));
      BuilderAt Hook(
          insertIf(B.CreateAnd(Counts, RT.isWatching(B)), Exit, outOfLine(F.getContext())));
      RT.callPreserving(Hook, "pure_call",
                        {Own.saved(), Key, Arguments, Inputs, Done, B.getInt64(Found.ReadsMemory)});
    }
    if (!Found.Summarizes)
      return;
    BuilderAt After(Exit);
    Value *Whose =
        After.CreateSelect(IsPure, B.getInt64(signature(F)), B.getInt64(~signature(F) & ~WorkMask));
    After.CreateStore(Inputs, summary(After, offsetof(ctxsan_summary, digest)));
    After.CreateStore(After.CreateXor(Done, Whose), summary(After, offsetof(ctxsan_summary, work)));
  }

  Function &F;
  Frame &Own;
  Runtime &RT;
  AllocaInst *Digest = nullptr, *Work = nullptr, *Effects = nullptr;
  Value *Arguments = nullptr;                   // Their digest.
  DenseMap<Instruction *, Instruction *> Jumps; // The tail call before each return that has one.
};

} // namespace

PureFunctions::PureFunctions(Module &M, Exclusions &Excluded) : Excluded(Excluded) {
  if (!hasHooks(CTXSAN_HOOKS_VALUES))
    return;
  for (Function &F : M)
    if (Excluded.instruments(F)) {
      DominatorTree Dominators(F);
      LoopInfo Loops(Dominators);
      if (std::optional<Facts> Found = Examiner(F, Loops, Excluded).run())
        Known[&F] = std::move(*Found);
    }
  for (bool Changed = true; std::exchange(Changed, false);)
    for (const Function &F : M) {
      auto Entry = Known.find(&F);
      if (Entry == Known.end())
        continue;
      Facts &Own = Entry->second;
      if (!all_of(Own.Callees, [&](const Function *Callee) { return Known.contains(Callee); })) {
        Known.erase(Entry);
        Changed = true;
        continue;
      }
      auto Raise = [&](bool &Fact, bool Holds) { Changed |= Holds && !std::exchange(Fact, true); };
      for (const Function *Callee : Own.Callees) {
        const Facts &Theirs = Known.find(Callee)->second;
        Raise(Own.IsCostly, Theirs.IsCostly || Callee == &F);
        Raise(Own.ReadsMemory, Theirs.ReadsMemory);
      }
    }
  SmallVector<const Facts *> Callers;
  for (auto &[F, Own] : Known)
    if (Own.IsCostly)
      Callers.push_back(&Own);
  while (!Callers.empty())
    for (const Function *Callee : Callers.pop_back_val()->Callees)
      if (Facts &Theirs = Known.find(Callee)->second; !std::exchange(Theirs.Summarizes, true))
        Callers.push_back(&Theirs);
}

// The function has been tidied since it was examined, so its instructions are found anew.
const Facts *PureFunctions::factsOf(Function &F, const LoopInfo &Loops) {
  auto Entry = Known.find(&F);
  if (Entry == Known.end() || !(Entry->second.IsCostly || Entry->second.Summarizes))
    return nullptr;
  std::optional<Facts> Now = Examiner(F, Loops, Excluded).run();
  if (!Now)
    return nullptr;
  Entry->second.Steps = std::move(Now->Steps);
  Entry->second.Work = std::move(Now->Work);
  return &Entry->second;
}

SmallVector<AllocaInst *> hookPureFunction(Function &F, Frame &Own, Constant *Key, const Plan &P,
                                           const Facts &Found) {
  return Emitter(F, Own).run(Key, P, Found);
}

} // namespace ctxsan
