#include "hooks/BranchHooks.h"

#include "source/Names.h"
#include "support/Options.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace ctxsan {

static bool isConditional(const Instruction &I) {
  const auto *Br = dyn_cast<BranchInst>(&I);
  return Br && Br->isConditional();
}

std::vector<Branch> planBranches(Function &F, const LoopInfo &Loops, Plan &P, Unit &Described,
                                 Exclusions &Excluded) {
  std::vector<Branch> Found;
  if (!hasHooks(CTXSAN_HOOKS_BRANCHES))
    return Found;
  auto AddSite = [&](const Instruction &I) -> uint32_t {
    P.Sites.push_back(Described.site(CTXSAN_SITE_BRANCH, I, Loops.getLoopFor(I.getParent())));
    return P.Sites.size() - 1;
  };
  DenseMap<const BasicBlock *, uint32_t> Destinations;
  for (BasicBlock &Block : F) {
    Instruction &End = *Block.getTerminator();
    if (!(isConditional(End) || isa<SwitchInst, IndirectBrInst>(End)) ||
        End.hasMetadata(LLVMContext::MD_nosanitize) || Excluded.excludes(End))
      continue;
    Found.push_back({&End, AddSite(End), {}});
    if (isConditional(End))
      continue;
    for (BasicBlock *To : successors(&Block)) {
      uint32_t &Site = Destinations[To];
      if (!Site)
        Site = AddSite(*To->getFirstNonPHIOrDbg());
      Found.back().Destinations.push_back(Site);
    }
  }
  for (const CallSite &Call : P.Calls)
    if (Call.Call->isIndirectCall() && !Excluded.excludes(*Call.Call))
      Found.push_back({Call.Call, Call.Site, {}});
  return Found;
}

// `Site` is 0 if no hook is due.
static void callHook(Frame &Own, Instruction *Before, StringRef Hook, Value *Site, Value *Outcome) {
  BuilderAt Test(Before);
  Value *IsDue = Own.runtime().isWatching(Test);
  if (!isa<Constant>(Site))
    IsDue = Test.CreateAnd(IsDue, Test.CreateIsNotNull(Site));
  BuilderAt B(insertIf(IsDue, Before, outOfLine(Before->getContext())));
  Value *Word = asWord(B, Outcome);
  Own.runtime().callHook(B, Hook,
                         {Own.base(B), Site, B.getInt32(symbolHash(*Before->getFunction())), Word});
}

// An edge from an indirect branch cannot be split, so its hook stands at the destination, which
// tells by a phi where it was reached from.
static void hookDestination(Frame &Own, BasicBlock &To, uint32_t Site,
                            const DenseMap<const Instruction *, uint32_t> &Jumps) {
  Builder B(&To, To.begin());
  auto SiteOf = [&](const BasicBlock *From) {
    return B.getInt32(Jumps.lookup(From->getTerminator()));
  };
  Value *From;
  if (const BasicBlock *Only = To.getUniquePredecessor()) {
    From = SiteOf(Only);
  } else {
    PHINode *Phi = B.CreatePHI(B.getInt32Ty(), 2);
    for (BasicBlock *Each : predecessors(&To))
      Phi->addIncoming(SiteOf(Each), Each);
    From = Phi;
  }
  callHook(Own, &*To.getFirstInsertionPt(), "jumped", From, B.getInt32(Site));
}

void hookBranches(Frame &Own, ArrayRef<Branch> Branches) {
  DenseMap<const Instruction *, uint32_t> Jumps;
  MapVector<BasicBlock *, uint32_t> Destinations;
  for (const Branch &Each : Branches) {
    Value *Site = ConstantInt::get(Type::getInt32Ty(Each.I->getContext()), Each.Site);
    if (auto *Call = dyn_cast<CallBase>(Each.I))
      callHook(Own, Call, "indirect_call", Site, Call->getCalledOperand());
    else if (auto *Br = dyn_cast<BranchInst>(Each.I))
      callHook(Own, Br, "branch", Site, Br->getCondition());
    else
      Jumps[Each.I] = Each.Site;
    for (auto [Index, Destination] : enumerate(Each.Destinations))
      Destinations[Each.I->getSuccessor(Index)] = Destination;
  }
  for (auto [To, Site] : Destinations)
    if (!isa<UnreachableInst>(*To->getFirstInsertionPt()))
      hookDestination(Own, *To, Site, Jumps);
}

} // namespace ctxsan
