#include "hooks/LoopHooks.h"

#include "support/Options.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace ctxsan {

static constexpr size_t Innermost = offsetof(ctxsan_tls, loop), Clock = offsetof(ctxsan_tls, clock);

// Leaves the builder at the same instruction, which is then in another block.
static void tellClients(Runtime &RT, Builder &B, StringRef Hook, Value *Run) {
  Instruction *Next = &*B.GetInsertPoint();
  Value *Wanted = RT.hasMode(B, B.getInt32(CTXSAN_MODE_LOOPS));
  BuilderAt Tell(insertIf(Wanted, Next, rarely(B.getContext())));
  RT.callPreserving(Tell, Hook, {Run});
  B.SetInsertPoint(Next->getParent(), Next->getIterator());
}

void hookIteration(Runtime &RT, Builder &B, Value *Run) {
  Value *Now = B.CreateAdd(RT.loadTls(B, Clock), B.getInt64(1));
  RT.storeTls(B, Clock, Now);
  B.CreateStore(Now, offsetBy(B, Run, offsetof(ctxsan_run, iteration)), true);
  tellClients(RT, B, "loop_iterated", Run);
}

LoopHooks::LoopHooks(Function &F, DominatorTree &Dominators, LoopInfo &Loops)
    : Dominators(Dominators), Loops(Loops), Walking(F, Dominators, Loops),
      Scalar(F, Dominators, Loops) {
  if (!hasHooks(CTXSAN_HOOKS_LOOPS))
    return;
  Sources = sourceLoops(F, Dominators, Loops);
  erase_if(Sources, [](const SourceLoop &S) { return !S.Start && !canBeEntered(S.Parts.front()); });
  for (const SourceLoop &Source : Sources)
    if (Source.Start) {
      BasicBlock *Before = Source.Start->getParent();
      SplitBlock(Before, Source.Start, &Dominators, &Loops);
      Before->getTerminator()->setMetadata(LLVMContext::MD_nosanitize,
                                           MDNode::get(F.getContext(), {}));
    }
  for (const SourceLoop &Source : Sources)
    addIterations(Source, Loops, Iterations);
}

void LoopHooks::prepare(Plan &P, Unit &Described) {
  Walking.addSites(P, Described);
  Scalar.addSites(P, Described);
  for (const SourceLoop &Source : Sources) {
    Instruction *Before = Source.Start;
    if (!Before)
      Before = InsertPreheaderForLoop(Source.Parts.front(), &Dominators, &Loops, nullptr, true)
                   ->getTerminator();
    Entries.push_back({&Source, Before, static_cast<uint32_t>(P.Sites.size())});
    ctxsan_site &Site = P.Sites.emplace_back();
    Site.kind = CTXSAN_SITE_LOOP;
    Site.loop = Described.loop(Source.Parts.back()); // A vectorised part may never run.
    Site.place = Described.loopPlace(Site.loop);
  }
}

// How many bytes move, and by how many they move on.
static std::pair<Value *, Value *> extentOf(BuilderAt &B, Shift Each) {
  auto Argument = [&](unsigned Index) { return asWord(B, Each.Move->getArgOperand(Index)); };
  if (!Each.Added)
    return {Argument(2), B.CreateSub(Argument(0), Argument(1))};
  Value *Rest = B.CreateLoad(B.getInt64Ty(), // A string's length follows its pointer.
                             B.CreateConstGEP1_64(B.getPtrTy(), Each.Move->getArgOperand(0), 1));
  for (unsigned Index : {1, 2})
    Rest = B.CreateBinaryIntrinsic(Intrinsic::usub_sat, Rest, Argument(Index));
  Value *Growth = B.CreateSub(asWord(B, Each.Added), Argument(2));
  return {B.CreateSelect(B.CreateIsNull(Growth), Growth, Rest), Growth};
}

// A move is a shift if its distance is small beside its length.
static void countShift(Frame &Own, Shift Each) {
  constexpr uint64_t DistancesInLength = 8;
  BuilderAt B(Each.Move);
  auto [Length, Offset] = extentOf(B, Each);
  Value *Distance = B.CreateBinaryIntrinsic(Intrinsic::abs, Offset, B.getFalse());
  Value *Counts =
      B.CreateAnd(Own.runtime().isWatching(B),
                  B.CreateICmpULT(Distance, B.CreateUDiv(Length, B.getInt64(DistancesInLength))));
  for (Value *Amount : {static_cast<Value *>(B.getInt64(1)), Length}) {
    Value *Counter = Own.counter(B, Each.Counter++);
    B.CreateStore(B.CreateAdd(B.CreateLoad(B.getInt64Ty(), Counter),
                              B.CreateSelect(Counts, Amount, B.getInt64(0))),
                  Counter);
  }
}

void LoopHooks::insert(Frame &Own, Plan &P) {
  for (Shift Each : Walking.shifts())
    countShift(Own, Each);
  if (!hasHooks(CTXSAN_HOOKS_LOOPS) || (Entries.empty() && P.Calls.empty()))
    return;
  Runtime &RT = Own.runtime();
  BuilderAt Top(&*cast<Instruction>(Own.saved())->getParent()->getFirstInsertionPt());
  Value *Callers = Top.CreateIntToPtr(RT.loadTls(Top, Innermost), Top.getPtrTy());
  // An inner loop comes later, and so has the last word.
  DenseMap<const BasicBlock *, Value *> Runs;
  auto RunAt = [&](const Instruction *I) {
    Value *Run = Runs.lookup(I->getParent());
    return Run ? Run : Callers;
  };
  SmallSetVector<BasicBlock *, 8> Exits;
  for (auto [Source, Before, Site] : Entries) {
    BuilderAt B(Before);
    Value *Handle = Own.handle(B, Site);
    Value *Run = RT.callPreserving(B, "loop", {RunAt(Before), Handle}, B.getPtrTy());
    SmallSetVector<BasicBlock *, 8> Blocks = blocksOf(*Source);
    for (BasicBlock *Block : Blocks) {
      Runs[Block] = Run;
      for (BasicBlock *Next : successors(Block))
        if (!Blocks.contains(Next))
          Exits.insert(Next);
    }
  }
  for (Group &G : P.Groups)
    for (Event &E : G.Members)
      if (E.Kind == Event::Iteration)
        E.Address = RunAt(E.I);

  // Where the innermost loop is set again, and whether loops may have ended there. All are found
  // first, since a hook splits its block.
  MapVector<Instruction *, std::pair<Value *, bool>> Places;
  auto Add = [&](Instruction *Before, bool Ends) {
    auto &Place = Places[Before];
    Place = {RunAt(Before), Place.second || Ends};
  };
  for (const CallSite &Site : P.Calls)
    if (auto *Invoke = dyn_cast<InvokeInst>(Site.Call)) {
      Add(&*Invoke->getNormalDest()->getFirstInsertionPt(), false);
      Add(&*Invoke->getUnwindDest()->getFirstInsertionPt(), true);
    } else if (!Site.IsTail && !Site.Call->isMustTailCall() && !Site.Call->isTerminator()) {
      Add(Site.Call->getNextNode(), Site.Call->hasFnAttr(Attribute::ReturnsTwice));
    }
  for (BasicBlock *Exit : Exits)
    Add(&*Exit->getFirstInsertionPt(), true);
  for (auto [Before, Place] : Places) {
    BuilderAt B(Before);
    if (Place.second)
      tellClients(RT, B, "loop_left", Place.first);
    RT.storeTls(B, Innermost, Place.first);
  }
}

} // namespace ctxsan
