#include "plan/Plan.h"

#include "plan/Sites.h"
#include "source/Names.h"
#include "support/Options.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace ctxsan {
namespace {

// Longer groups keep more addresses and values in registers.
constexpr size_t LongestGroup = 6;

bool isOurJump(const Instruction &I) {
  return isa<BranchInst>(I) && I.getNumSuccessors() == 1 &&
         I.hasMetadata(LLVMContext::MD_nosanitize);
}

class Planner {
public:
  Planner(Function &F, LoopInfo &Loops, const TargetLibraryInfo &Library, const Costs &Times,
          Unit &Described, Exclusions &Excluded, const InstructionSet &Iterations)
      : F(F), Layout(F.getParent()->getDataLayout()), Loops(Loops), Library(Library), Times(Times),
        Described(Described), Excluded(Excluded), Iterations(Iterations) {}

  Plan run() {
    Result.Sites.resize(1 + count_if(instructions(F), [&](Instruction &I) { return isCall(I); }));
    Result.Sites[0].place = Described.entryPlace(F);
    for (BasicBlock &Block : F)
      planBlock(Block);
    for (BasicBlock &Block : F)
      if (auto *Branch = dyn_cast<BranchInst>(Block.getTerminator()))
        addMisprediction(*Branch);
    for (Loop *L : Loops.getLoopsInPreorder())
      if (L->isInnermost() && !NoisyLoops.contains(L))
        Result.QuietLoops.push_back(L);
    return std::move(Result);
  }

private:
  bool isLibrary(const Function *Callee) const {
    LibFunc Which;
    return Callee && Library.getLibFunc(*Callee, Which);
  }

  // Pure library functions, such as floor, are left for the code generator to expand.
  bool isCall(const Instruction &I) const {
    const auto *Call = dyn_cast<CallBase>(&I);
    if (!Call || Call->isInlineAsm() || I.hasMetadata(LLVMContext::MD_nosanitize))
      return false;
    const Function *Callee = Call->getCalledFunction();
    return !Callee || !(Callee->isIntrinsic() || (Callee->isDeclaration() && isLibrary(Callee) &&
                                                  Call->doesNotAccessMemory()));
  }

  void planBlock(BasicBlock &Block) {
    Current = Loops.getLoopFor(&Block);
    auto First = Block.getFirstNonPHIOrDbgOrAlloca();
    if (First == Block.end())
      return;
    // Taken now, because describing a target's intrinsic adds instructions.
    SmallVector<Instruction *> Body(make_pointer_range(make_range(First, Block.end())));
    beginSegment(&*First);
    Counters[&Block].First = Result.CounterCount;
    if (Block.isLandingPad())
      HiddenCalls.push_back(Block.getLandingPadInst());
    if (Block.isEntryBlock() && hasHooks(CTXSAN_HOOKS_ACCESSES))
      for (Event &Variable : entryEvents(F, *First))
        add(Variable, &*First);

    bool Returning = false;
    for (Instruction *I : Body) {
      if (!I->isDebugOrPseudoInst() && !I->isLifetimeStartOrEnd() && !isOurJump(*I))
        addWork(*I);
      if (Returning)
        continue;
      if (Iterations.contains(I)) {
        Pending.push_back({Event::Iteration, I, nullptr});
        PendingBefore = I;
      }
      bool IsCall = isCall(*I);
      planEvents(*I, IsCall);
      if (IsCall || I->isAtomic() || isa<CallBrInst, IndirectBrInst>(I) ||
          (isa<CallInst>(I) && cast<CallInst>(I)->isInlineAsm())) {
        Result.Noisy.push_back(I);
        NoisyLoops.insert(Current);
      }
      if (!IsCall)
        continue;
      Returning = planCall(cast<CallBase>(*I));
      if (!Returning && !I->isTerminator()) {
        endSegment();
        beginSegment(I->getNextNode());
      }
    }
    Counters[&Block].Last = Result.CounterCount;
    endSegment();
  }

  void addWork(Instruction &I) {
    ctxsan_work &Line = Lines[Described.workPlace(I, Current)];
    Line.instructions++;
    Line.picoseconds = SaturatingAdd<uint32_t>(Line.picoseconds, Times.own(I));
    if (!isCall(I) && !hiddenCallOf(I).Callee.empty())
      HiddenCalls.push_back(&I);
  }

  void addHiddenCall(Instruction &I, uint32_t Counter) {
    HiddenCall Hidden = hiddenCallOf(I);
    auto Add = [&](uint32_t Counted, uint32_t Picoseconds) {
      Result.Work.push_back({Described.place(I), Described.loop(Current), Counted, 0, Picoseconds,
                             Described.string(Hidden.Callee), 0});
    };
    Add(Counter, Hidden.Picoseconds);
    if (Hidden.Length && hasHooks(CTXSAN_HOOKS_CALLEES)) {
      const auto *Fixed = dyn_cast<ConstantInt>(Hidden.Length);
      bool MayBeLong = !Fixed || Fixed->getZExtValue() >= CTXSAN_LONG_COPY;
      Result.Lengths.push_back(
          {&I, Hidden.Length, Result.CounterCount, BulkSites.lookup(&I), MayBeLong});
      if (MayBeLong) // It spends from the budget in memory.
        NoisyLoops.insert(Current);
      Add(Result.CounterCount++, Hidden.PicosecondsPerUnit);
    }
  }

  // Only an arm that nothing else leads to has a counter that says how the branch went.
  void addMisprediction(BranchInst &Branch) {
    BasicBlock *Block = Branch.getParent();
    const Loop *L = Loops.getLoopFor(Block);
    if (uint32_t Picoseconds = Costs::misprediction(Branch))
      for (BasicBlock *Arm : successors(Block))
        if (Arm->getSinglePredecessor())
          return Result.Work.push_back({Described.workPlace(Branch, L), Described.loop(L),
                                        Counters[Block].Last, 0, Picoseconds, 0,
                                        Counters[Arm].First});
  }

  void planEvents(Instruction &I, bool IsCall) {
    Events Found = eventsOf(I);
    if (!Found.empty() && Excluded.excludes(I))
      Found = withoutAccesses(Found);
    if (loadsMethod(I))
      flush();
    for (const Event &E : Found) {
      bool IsBefore = E.comesFirst() || IsCall || E.Kind == Event::Atomic;
      if (!IsBefore && E.isOperand() && PendingBefore == &I)
        flush();
      add(E, IsBefore ? &I : I.getNextNode());
    }
    // Another thread may change `watching` at a synchronising instruction.
    if (IsCall || I.isAtomic() || any_of(Found, [&](const Event &E) { return endsGroup(E); }))
      flush();
  }

  // After a racing delete this faults, so the load of the table must have been told by then.
  bool loadsMethod(const Instruction &I) const {
    const auto *Load = dyn_cast<LoadInst>(&I);
    auto Calls = [](const Use &Used) {
      const auto *Call = dyn_cast<CallBase>(Used.getUser());
      return Call && Call->isCallee(&Used);
    };
    return Load && any_of(Load->uses(), Calls) && any_of(Pending, [&](const Event &E) {
             return E.I == Load->getPointerOperand()->stripInBoundsConstantOffsets();
           });
  }

  // The hooks of scalar loads are handed their values, so they can wait for company.
  bool endsGroup(const Event &E) const {
    bool RereadsMemory = E.isOperand() || (E.Kind == Event::Load && !ownHook(E.Type, Layout));
    return !Optimize || E.comesFirst() || RereadsMemory || E.Kind == Event::MaskedLoad ||
           Pending.size() >= LongestGroup;
  }

  // Excluded code has no findings, but what it reads is still read, and what it links still linked.
  static Events withoutAccesses(const Events &Found) {
    Events Kept;
    for (const Event &E : Found) {
      bool IsAtomic = E.Kind == Event::Atomic;
      if (E.Kind == Event::Copy)
        Kept.push_back({Event::Take, E.I, E.Data, E.Size});
      else if (E.Kind == Event::Load || (IsAtomic && !isa<StoreInst>(E.I)) ||
               (E.Kind == Event::MaskedLoad && E.Address->getType()->isPointerTy()))
        Kept.push_back({Event::Take, E.I, E.Address, E.Size});
      else if (E.Kind == Event::MaskedLoad || (!E.isAccess() && E.Kind != Event::Storing))
        Kept.push_back(E);
      if (E.Kind == Event::Copy || E.Kind == Event::Store || E.Kind == Event::Output ||
          (IsAtomic && !isa<LoadInst>(E.I)))
        Kept.push_back({Event::Unseen, E.I, E.Address, E.Size});
    }
    return Kept;
  }

  void add(Event E, Instruction *Before) {
    if (E.hasSite()) {
      E.Site = Result.Sites.size();
      if (E.Kind == Event::Copy || E.Kind == Event::Fill)
        BulkSites[E.I] = E.Site;
      Result.Sites.push_back(describeEvent(E, Current, Described));
      Result.Sites.back().counter = Result.CounterCount;
      Result.Sites.back().picoseconds = E.isAccess() && !isCall(*E.I) ? Times.withFeeders(*E.I) : 0;
    }
    // Without values, a load matters only if it may read a store.
    bool ReadsConstant =
        E.Kind == Event::Load && Result.Sites[E.Site].flags & CTXSAN_SITE_READ_ONLY;
    if (!hasHooks(Optimize && ReadsConstant ? CTXSAN_HOOKS_VALUES : CTXSAN_HOOKS_ACCESSES))
      return;
    if (E.Kind == Event::Atomic) {
      flush();
      Result.Groups.push_back({Before, {E}, std::nullopt, Current});
      return;
    }
    Pending.push_back(E);
    PendingBefore = Before;
  }

  void flush() {
    if (Pending.empty())
      return;
    if (Result.Groups.empty() || Result.Groups.back().Before != PendingBefore)
      Result.Groups.push_back({PendingBefore, {}, std::nullopt, Current});
    append_range(Result.Groups.back().Members, Pending);
    Pending.clear();
  }

  void beginSegment(Instruction *First) {
    SegmentStart = First;
    FirstGroup = Result.Groups.size();
  }

  void endSegment() {
    flush();
    if (FirstGroup == Result.Groups.size())
      Result.Groups.push_back({SegmentStart, {}, std::nullopt, Current});
    uint32_t Counter = Result.CounterCount++;
    Result.Groups[FirstGroup].Counter = Counter;
    for (auto [Place, Line] : Lines)
      Result.Work.push_back(
          {Place, Described.loop(Current), Counter, Line.instructions, Line.picoseconds, 0, 0});
    Lines.clear();
    for (Instruction *I : std::exchange(HiddenCalls, {}))
      addHiddenCall(*I, Counter);
  }

  // Returns whether this is a tail call.
  bool planCall(CallBase &Call) {
    ctxsan_site Site = describeCall(Call, Current, Described);
    Site.counter = Result.CounterCount;
    bool IsTail = Site.flags & CTXSAN_SITE_TAIL;
    const auto *Target = dyn_cast<GlobalValue>(Call.getCalledOperand());
    const Function *Callee = calleeOf(Call);
    // The linker may pick another unit's copy of an inline or weak function.
    bool IsOurs = Target && Callee && Excluded.instruments(*Callee) && Target->isDSOLocal() &&
                  Target->isStrongDefinitionForLinker() && !isLibrary(Callee) &&
                  !isRustAllocator(*Callee);
    uint32_t Index = Result.slotCount();
    Result.Sites[Index] = Site;
    Result.Calls.push_back(
        {&Call, Index, IsTail, !IsOurs && hasHooks(CTXSAN_HOOKS_CALLEES), isLibrary(Callee)});
    return IsTail;
  }

  Function &F;
  const DataLayout &Layout;
  LoopInfo &Loops;
  const TargetLibraryInfo &Library;
  const Costs &Times;
  Unit &Described;
  Exclusions &Excluded;
  const InstructionSet &Iterations;

  Plan Result;
  SmallPtrSet<const Loop *, 8> NoisyLoops;
  const Loop *Current = nullptr;
  Instruction *SegmentStart = nullptr, *PendingBefore = nullptr;
  size_t FirstGroup = 0;
  SmallVector<Event> Pending;
  SmallMapVector<uint32_t, ctxsan_work, 8> Lines; // The segment's work, by place.
  SmallVector<Instruction *> HiddenCalls;
  DenseMap<const Instruction *, uint32_t> BulkSites;
  struct Ends {
    uint32_t First, Last;
  };
  DenseMap<const BasicBlock *, Ends> Counters; // Of each block's first and last segments.
};

} // namespace

Plan makePlan(Function &F, LoopInfo &Loops, const TargetLibraryInfo &Library, const Costs &Times,
              Unit &Described, Exclusions &Excluded, const InstructionSet &Iterations) {
  return Planner(F, Loops, Library, Times, Described, Excluded, Iterations).run();
}

} // namespace ctxsan
