#include "LoopHooks.h"

#include "Options.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace ctxsan {

static constexpr size_t Innermost = offsetof(ctxsan_tls, loop), Clock = offsetof(ctxsan_tls, clock);

// Leaves the builder at the same instruction, which is then in another block.
static void tellClients(Runtime &RT, Builder &B, StringRef Hook, Value *Run) {
  Instruction *Next = &*B.GetInsertPoint();
  Value *Mode = RT.loadModule(B, B.getInt32Ty(), offsetof(ctxsan_module, mode));
  Value *Wanted = B.CreateIsNotNull(B.CreateAnd(Mode, CTXSAN_MODE_LOOPS));
  BuilderAt Tell(insertIf(Wanted, Next, rarely(B.getContext())));
  RT.callPreserving(Tell, Hook, {Run});
  B.SetInsertPoint(Next->getParent(), Next->getIterator());
}

void hookIteration(Runtime &RT, Builder &B, Value *Run) {
  if (!Run)
    return;
  Value *Now = B.CreateAdd(RT.loadTls(B, Clock), B.getInt64(1));
  RT.storeTls(B, Clock, Now);
  B.CreateStore(Now, offsetBy(B, Run, offsetof(ctxsan_run, iteration)), true);
  tellClients(RT, B, "loop_iterated", Run);
}

// A loop that a computed goto or an exception enters can have no such block, and is not seen.
LoopHooks::LoopHooks(Plan &P, DominatorTree &Dominators, LoopInfo &Loops) : P(P), Loops(Loops) {
  for (const LoopSite &Source : P.Loops) {
    BasicBlock *Common = nullptr;
    for (Loop *L : Source.Parts) {
      if (L->getHeader()->isEHPad() || any_of(predecessors(L->getHeader()), [&](BasicBlock *From) {
            return !L->contains(From) && isa<CallBrInst>(From->getTerminator());
          }))
        continue;
      if (BasicBlock *Entry = InsertPreheaderForLoop(L, &Dominators, &Loops, nullptr, true)) {
        Entries[L] = Entry->getTerminator();
        Common = Common ? Dominators.findNearestCommonDominator(Common, Entry) : Entry;
      }
    }
    Resets.push_back(Common && Source.Parts.size() > 1 ? Common->getTerminator() : nullptr);
  }
}

Value *LoopHooks::runOf(const Loop *L) const {
  while (!Runs.contains(L))
    L = L->getParentLoop();
  return Runs.lookup(L);
}

void LoopHooks::enter(Frame &Own, const LoopSite &Source, Instruction *Reset) {
  Value *Began = nullptr;
  if (Reset) {
    BasicBlock &First = Reset->getFunction()->getEntryBlock();
    Builder Top(&First, First.begin());
    Began = Top.CreateAlloca(Top.getInt64Ty(), nullptr, "ctx.began");
    BuilderAt(Reset).CreateStore(Top.getInt64(0), Began);
  }
  for (auto [Index, L] : enumerate(Source.Parts)) {
    if (!Entries.contains(L))
      continue;
    BuilderAt B(Entries[L]);
    Value *Handle = B.CreateAdd(Own.base(B), B.getInt32(Source.Site + Index));
    Value *Start = B.getInt64(0);
    if (Began)
      Start = B.CreateLoad(B.getInt64Ty(), Began);
    Value *Run = Own.runtime().callPreserving(B, "loop", {runOf(L), Handle, Start}, B.getPtrTy());
    if (Began)
      B.CreateStore(B.CreateLoad(B.getInt64Ty(), offsetBy(B, Run, offsetof(ctxsan_run, start))),
                    Began);
    Runs[L] = Run;
  }
}

void LoopHooks::insert(Frame &Own) {
  if (!hasHooks(CTXSAN_HOOKS_LOOPS) || (Entries.empty() && P.Calls.empty()))
    return;
  Runtime &RT = Own.runtime();
  BuilderAt Top(&*cast<Instruction>(Own.saved())->getParent()->getFirstInsertionPt());
  Runs[nullptr] = Top.CreateIntToPtr(RT.loadTls(Top, Innermost), Top.getPtrTy());
  for (auto [Source, Reset] : zip(P.Loops, Resets))
    enter(Own, Source, Reset);
  for (Group &G : P.Groups)
    for (Event &E : G.Members)
      if (E.Kind == Event::Iteration)
        E.Address = Runs.lookup(G.Loop);

  // Where the innermost loop is set again, and whether loops may have ended there. All are found
  // first, since a hook splits its block.
  MapVector<Instruction *, std::pair<Value *, bool>> Places;
  auto Add = [&](Instruction *Before, bool Ends) {
    auto &Place = Places[Before];
    Place = {runOf(Loops.getLoopFor(Before->getParent())), Place.second || Ends};
  };
  for (const CallSite &Site : P.Calls)
    if (auto *Invoke = dyn_cast<InvokeInst>(Site.Call)) {
      Add(&*Invoke->getNormalDest()->getFirstInsertionPt(), false);
      Add(&*Invoke->getUnwindDest()->getFirstInsertionPt(), true);
    } else if (!Site.IsTail && !Site.Call->isMustTailCall() && !Site.Call->isTerminator()) {
      Add(Site.Call->getNextNode(), Site.Call->hasFnAttr(Attribute::ReturnsTwice));
    }
  for (const LoopSite &Source : P.Loops)
    for (const Loop *L : Source.Parts) {
      SmallVector<BasicBlock *> Exits;
      L->getUniqueExitBlocks(Exits);
      for (BasicBlock *Exit : Exits)
        Add(&*Exit->getFirstInsertionPt(), true);
    }
  for (auto [Before, Place] : Places) {
    BuilderAt B(Before);
    if (Place.second)
      tellClients(RT, B, "loop_left", Place.first);
    RT.storeTls(B, Innermost, Place.first);
  }
}

} // namespace ctxsan
