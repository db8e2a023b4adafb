#include "plan/ScalarLoops.h"

#include "ctxsan/abi_loops.h"
#include "plan/Walks.h"
#include "source/Obstacles.h"
#include "source/Remarks.h"
#include "support/Options.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace ctxsan {

// A linker runs one pipeline on each of its threads.
static thread_local DenseMap<const Function *, DenseMap<Spot, ScalarLoops::Verdict>> Verdicts;

static ScalarLoops::Identity identify(const Instruction &I) { return {originOf(I), I.getOpcode()}; }

void ScalarLoops::remember(Function &F, FunctionAnalysisManager &Analyses) {
  Verdicts.erase(&F);
  if (!hasHooks(CTXSAN_HOOKS_VALUES) || F.hasOptSize())
    return;
  for (const Loop *L : Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder()) {
    const DILocation *Start = L->isInnermost() ? startOf(*L) : nullptr;
    if (!Start)
      continue;
    Verdict Own;
    if (std::optional<Obstacles> All = obstaclesOf(*L))
      Own = {All->Kinds, identify(*All->Culprit), identify(*All->Step),
             vectorPicoseconds(All->Lanewise, Analyses.getResult<TargetIRAnalysis>(F))};
    // The versions that unswitching makes of a loop are counted as one, so each needs a way out.
    auto [Entry, IsNew] = Verdicts[&F].try_emplace(spotOf(Start), Own);
    if (!IsNew && Entry->second.Obstacles != Own.Obstacles)
      Entry->second = {};
  }
}

// With no masked accesses, a vector loop branches around each lane's, and gains nothing.
static bool staysScalar(const Loop &L) {
  if (isVectorized(L))
    return L.getNumBlocks() > 2;
  StringRef Reason = whyNotVectorized(L);
  return !Reason.empty() && !Reason.contains("explicitly"); // Or the build never tries.
}

static uint32_t lanesOf(const Instruction &Access) {
  const auto *Vector = dyn_cast<FixedVectorType>(
      (isa<StoreInst>(Access) ? Access.getOperand(0) : &Access)->getType());
  return Vector ? Vector->getNumElements() : 1;
}

ScalarLoops::ScalarLoops(Function &F, DominatorTree &Dominators, LoopInfo &Loops) {
  DenseMap<Spot, Verdict> Own = std::move(Verdicts[&F]);
  Verdicts.erase(&F);
  if (none_of(Own, [](const auto &Entry) { return Entry.second.Obstacles; }))
    return;
  for (const Loop *L : Loops.getLoopsInPreorder())
    if (L->isInnermost() && !staysScalar(*L) &&
        Own.lookup(spotOf(startOf(*L))).Obstacles != CTXSAN_OBSTACLE_OVERLAP)
      Own.erase(spotOf(startOf(*L)));
  MapVector<Spot, Copies> BySpot;
  for (const SourceLoop &Source : sourceLoops(F, Dominators, Loops)) {
    Loop *Last = Source.Parts.back();
    Verdict Known = Last->isInnermost() ? Own.lookup(spotOf(startOf(*Last))) : Verdict();
    const Instruction *Start = Known.Obstacles ? startOfRun(Source, Dominators, Loops) : nullptr;
    if (!Start)
      continue;
    Copies &All = BySpot[spotOf(startOf(*Last))];
    All.Known = Known;
    All.Last = Last;
    All.Starts.push_back(Start);
  }
  for (auto &[Start, All] : BySpot) {
    for (const Instruction &I : instructions(F)) {
      if (identify(I) == All.Known.Step)
        All.Steps.push_back(&I);
      if (identify(I) == All.Known.Culprit && All.Last->contains(&I))
        All.Culprit = &I;
    }
    if (All.Known.Obstacles == CTXSAN_OBSTACLE_OVERLAP) {
      auto IsVector = [](const Instruction *Step) { return lanesOf(*Step) > 1; };
      if (none_of(All.Steps, IsVector))
        continue;
      erase_if(All.Steps, IsVector);
    }
    Found.push_back(All);
  }
}

void ScalarLoops::addSites(Plan &P, Unit &Described) const {
  if (Found.empty())
    return;
  DenseMap<const BasicBlock *, uint32_t> Counters = countersOfBlocks(P);
  for (const Copies &All : Found) {
    ctxsan_site Site{};
    Site.kind = CTXSAN_SITE_LOOP;
    Site.flags = All.Known.Obstacles;
    Site.loop = Described.loop(All.Last);
    Site.place = All.Culprit ? Described.place(*All.Culprit) : Described.loopPlace(Site.loop);
    Site.picoseconds = All.Known.Picoseconds;
    auto Add = [&](const Instruction *At, uint32_t Iterations) {
      Site.counter = Counters.lookup(At->getParent());
      Site.bytes = Iterations;
      P.Sites.push_back(Site);
    };
    for (const Instruction *Start : All.Starts)
      Add(Start, 0);
    for (const Instruction *Step : All.Steps)
      Add(Step, lanesOf(*Step));
  }
}

} // namespace ctxsan
