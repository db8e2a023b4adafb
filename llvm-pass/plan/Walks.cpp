#include "plan/Walks.h"

#include "ctxsan/abi_walks.h"
#include "source/Steps.h"
#include "support/Options.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace ctxsan {

const Instruction *startOfRun(const SourceLoop &Source, DominatorTree &Dominators,
                              LoopInfo &Loops) {
  if (Source.Parts.size() > 1)
    return Source.Start;
  Loop &L = *Source.Parts.front();
  if (!L.getLoopPreheader() && canBeEntered(&L))
    if (BasicBlock *Added = InsertPreheaderForLoop(&L, &Dominators, &Loops, nullptr, true))
      Added->getTerminator()->setMetadata(LLVMContext::MD_nosanitize,
                                          MDNode::get(Added->getContext(), {}));
  return L.getLoopPreheader() ? L.getLoopPreheader()->getTerminator() : nullptr;
}

DenseMap<const BasicBlock *, uint32_t> countersOfBlocks(const Plan &P) {
  DenseMap<const BasicBlock *, uint32_t> Counters;
  for (const Group &G : P.Groups)
    if (G.Counter)
      Counters[G.Before->getParent()] = *G.Counter;
  return Counters;
}

Walks::Walks(Function &F, DominatorTree &Dominators, LoopInfo &Loops) : Loops(Loops) {
  if (!hasHooks(CTXSAN_HOOKS_VALUES))
    return;
  for (const Instruction *Step : stepsOfRecursion(F))
    AllSteps.insert(Step);
  IsRecursion = !AllSteps.empty();
  if (IsRecursion)
    return;
  DenseMap<const Loop *, LoopWalk> Found;
  for (const Loop *L : Loops.getLoopsInPreorder())
    if (LoopWalk Walk = walkOfLoop(*L, Dominators); !Walk.Reads.empty()) {
      AllSteps.insert(Walk.Reads.begin(), Walk.Reads.end());
      AllTests.insert(Walk.Tests.begin(), Walk.Tests.end());
      Found[L] = std::move(Walk);
    }
  if (Found.empty())
    return;
  for (const SourceLoop &Source : sourceLoops(F, Dominators, Loops)) {
    const auto *Part = find_if(Source.Parts, [&](const Loop *L) { return Found.contains(L); });
    if (Part == Source.Parts.end())
      continue;
    const LoopWalk &Walk = Found[*Part];
    bool Searches = !Walk.Tests.empty() && !(*Part)->getExitingBlock();
    if (const Instruction *Start = startOfRun(Source, Dominators, Loops))
      Marks.push_back({*Part, Start->getParent(),
                       Walk.Shifts ? CTXSAN_SHIFTING_WALK
                       : Searches  ? CTXSAN_TESTING_SEARCH
                                   : uint16_t{CTXSAN_SITE_BEGINS_WALK}});
    for (const Loop *L : Source.Parts)
      for (const BasicBlock *Match : Found.lookup(L).Matches)
        Marks.push_back({*Part, Match, CTXSAN_MATCH});
  }
}

// How many characters a call puts inside a string, if libstdc++ moves the rest for that; or null.
static Value *addedToString(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  StringRef Member = Callee && Callee->isDeclarationForLinker() ? Callee->getName() : "";
  if (!Member.consume_front("_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE"))
    return nullptr;
  if (Call.arg_size() == 3 && (Member == "8_M_eraseEmm" || Member == "5eraseEmm"))
    return Constant::getNullValue(Call.getArgOperand(2)->getType());
  if (Call.arg_size() == 5 &&
      (Member == "10_M_replaceEmmPKcm" || Member == "14_M_replace_auxEmmmc"))
    return Call.getArgOperand(Member.ends_with("c") ? 3 : 4);
  return nullptr;
}

void Walks::addShifts(Plan &P, Unit &Described) {
  auto Add = [&](CallBase *Move, Value *Added) {
    ctxsan_site &Site = P.Sites.emplace_back(
        Described.site(CTXSAN_SITE_LOOP, *Move, Loops.getLoopFor(Move->getParent())));
    Site.flags = CTXSAN_SHIFTING_MOVE;
    Site.counter = P.CounterCount;
    Shifts.push_back({Move, Added, P.CounterCount});
    P.CounterCount += 2;
  };
  for (const LengthCount &Each : P.Lengths)
    if (auto *Move = dyn_cast<MemMoveInst>(Each.Before);
        Move && isOrdinary(Move->getRawDest()) && isOrdinary(Move->getRawSource()))
      Add(Move, nullptr);
  for (const CallSite &Each : P.Calls)
    if (Value *Added = addedToString(*Each.Call))
      Add(Each.Call, Added);
}

void Walks::addSites(Plan &P, Unit &Described) {
  if (hasHooks(CTXSAN_HOOKS_VALUES))
    addShifts(P, Described);
  if (AllSteps.empty())
    return;
  DenseMap<const BasicBlock *, uint32_t> Counters = countersOfBlocks(P);
  for (const Group &G : P.Groups)
    for (const Event &E : G.Members)
      if (E.Kind == Event::Load && AllSteps.contains(E.I))
        P.Sites[E.Site].flags |= CTXSAN_SITE_STEP;
  for (const CallSite &Call : P.Calls)
    P.Sites[Call.Site].flags |= (AllSteps.contains(Call.Call) ? CTXSAN_SITE_STEP : 0) |
                                (AllTests.contains(Call.Call) ? CTXSAN_UNSEEN_TEST : 0);
  if (IsRecursion)
    P.Sites[0].flags |= CTXSAN_SITE_BEGINS_WALK;
  for (auto [L, Block, Flags] : Marks) {
    ctxsan_site &Site = P.Sites.emplace_back();
    Site.kind = CTXSAN_SITE_LOOP;
    Site.flags = Flags;
    Site.counter = Counters.lookup(Block);
    Site.loop = Described.loop(L);
    Site.place = Described.loopPlace(Site.loop);
  }
}

} // namespace ctxsan
