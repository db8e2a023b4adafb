#include "Instrument.h"

#include "dice/KeptLoops.h"
#include "hooks/AccessHooks.h"
#include "hooks/BranchHooks.h"
#include "hooks/CallHooks.h"
#include "hooks/Clock.h"
#include "hooks/Copies.h"
#include "hooks/Inliner.h"
#include "hooks/LoopHooks.h"
#include "hooks/OperationHooks.h"
#include "hooks/PureCalls.h"
#include "hooks/Queue.h"
#include "hooks/Registration.h"
#include "machine/MachineHooks.h"
#include "plan/TailCalls.h"
#include "source/Remarks.h"
#include "support/Hoisting.h"
#include "support/Options.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace ctxsan {

// The entry hook goes after these, and one that it split from the entry block would be dynamic.
static void gatherFixedVariables(Function &F) {
  BasicBlock &Entry = F.getEntryBlock();
  auto First = Entry.getFirstNonPHIOrDbgOrAlloca();
  for (Instruction &I : make_early_inc_range(make_range(First, Entry.end())))
    if (auto *Alloca = dyn_cast<AllocaInst>(&I); Alloca && Alloca->isStaticAlloca())
      Alloca->moveBefore(Entry, Entry.begin());
}

// A variable that begins in the same 8 bytes as a shared one would clear that one's shadow too. And
// none may begin where a shared array ends, or a pointer to that end would lend the wrong one.
static void padAlignedVariables(Function &F, const Plan &P) {
  SmallPtrSet<const Value *, 8> Escaping;
  for (const Group &G : P.Groups)
    for (const Event &E : G.Members)
      if (E.Kind == Event::EscapingVariable && E.Type->isArrayTy())
        Escaping.insert(E.Address);
  const DataLayout &Layout = F.getParent()->getDataLayout();
  for (Instruction &I : F.getEntryBlock()) {
    auto *Alloca = dyn_cast<AllocaInst>(&I);
    if (!Alloca || Alloca->getAlign() < 8 || Alloca->isArrayAllocation() ||
        Alloca->getAllocatedType()->isScalableTy())
      continue;
    bool IsWhole = Layout.getTypeAllocSize(Alloca->getAllocatedType()).getFixedValue() % 8 == 0;
    if (!IsWhole || Escaping.contains(Alloca))
      Alloca->setAllocatedType(StructType::get(
          Alloca->getAllocatedType(), ArrayType::get(Type::getInt64Ty(F.getContext()), IsWhole)));
  }
}

// Returns the calls that have a fast path.
static std::vector<HookCall> hookGroups(Frame &Own, ArrayRef<Group> Groups,
                                        ArrayRef<Loop *> QuietLoops) {
  SmallPtrSet<const Loop *, 8> Quiet(QuietLoops.begin(), QuietLoops.end());
  std::vector<HookCall> Calls;
  // Backwards, so that each split of a block moves only a few instructions.
  for (const Group &G : reverse(Groups)) {
    SmallVector<CallInst *> Inlinable = hookGroup(Own, G);
    for (CallInst *Call : reverse(Inlinable))
      Calls.push_back({Call, Quiet.contains(G.Loop) ? G.Loop : nullptr});
  }
  return Calls;
}

// Returns the hook calls that are worth inlining.
static SmallVector<CallInst *> instrument(Function &F, FunctionAnalysisManager &Manager,
                                          Runtime &RT, Unit &Described, Exclusions &Excluded,
                                          PureFunctions &Pure, MachineHooks &Machine) {
  EliminateUnreachableBlocks(F);
  gatherFixedVariables(F);
  exposeTailCalls(F);
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  const PureFunctions::Facts *Purity = Pure.factsOf(F, Loops);
  Costs Times(F, Loops, Manager.getResult<TargetIRAnalysis>(F));
  LoopHooks InLoops(F, Dominators, Loops);
  Operations Computed(F, Loops, Excluded);
  Plan P = makePlan(F, Loops, Manager.getResult<TargetLibraryAnalysis>(F), Times, Described,
                    Excluded, InLoops.iterations());
  std::vector<Branch> Branches = planBranches(F, Loops, P, Described, Excluded);
  Machine.plan(F, Loops, P, Described, Excluded);
  Computed.addSites(P, Described);
  InLoops.prepare(P, Described);
  Constant *Key = Described.addFunction(F, P.Sites, P.slotCount(), P.Work, P.CounterCount);

  bool HasCopies = Optimize && !F.hasOptNone();
  SmallVector<Loop *> Quiet;
  SmallVector<BasicBlock *> QuietHeaders;
  for (Loop *L : P.QuietLoops)
    if (HasCopies && prepareQuietLoop(*L, Dominators, Loops)) {
      Quiet.push_back(L);
      QuietHeaders.push_back(L->getHeader());
    }
  SmallVector<Tick> Ticks = findTicks(F, Loops, Quiet, !P.Calls.empty());

  Frame Own(F, RT, Key, P.slotCount());
  InLoops.insert(Own, P);
  for (Loop *L : Quiet)
    tickInRegister(RT, *L);
  for (const Tick &T : Ticks)
    P.Noisy.push_back(insertTick(RT, T));
  spendOnLibraryCalls(RT, P.Calls);
  countLengths(Own, P.Lengths);
  SmallVector<AllocaInst *> Digest;
  if (Purity)
    Digest = hookPureFunction(F, Own, Key, P, *Purity);
  hookOperations(Own, Computed, P);
  std::vector<HookCall> Calls = hookGroups(Own, P.Groups, Quiet);
  hookBranches(Own, Branches);
  Machine.insert(Own);
  hookCallsAndReturns(F, Own, P.Calls);
  if (Purity) {
    Dominators.recalculate(F);
    PromoteMemToReg(Digest, Dominators);
  }
  padAlignedVariables(F, P);
  if (HasCopies)
    makeCopies(F, RT, P.Noisy, QuietHeaders);
  inlineQueue(F, RT);

  for (Attribute::AttrKind Lost : {Attribute::Memory, Attribute::Speculatable, Attribute::NoSync})
    F.removeFnAttr(Lost);
  return worthInlining(F, Calls);
}

// Only the link says whether the hook is needed. A library's resolver may run before its imports
// are bound, so the hook is never imported.
static void hookResolver(Function &Resolver, Runtime &RT) {
  gatherFixedVariables(Resolver);
  BuilderAt B(&*Resolver.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  CallInst *Call = RT.callHook(B, "resolving", {});
  Function *Hook = Call->getCalledFunction();
  Hook->setLinkage(GlobalValue::ExternalWeakLinkage);
  Hook->setVisibility(GlobalValue::HiddenVisibility);
  Instruction *Then = insertIf(BuilderAt(Call).CreateIsNotNull(Hook), Call, nullptr);
  Call->moveBefore(*Then->getParent(), Then->getIterator());
}

void instrumentModule(Module &M, ModuleAnalysisManager &Manager, unsigned Level) {
  MachineHooks Machine(M, Level);
  Exclusions Excluded(M);
  SmallVector<DescribedGlobal> Globals = globalsToDescribe(M, Excluded);
  keepLoops(M);
  PureFunctions Pure(M, Excluded);
  Runtime RT(M);
  Unit Described(M, (Level ? 0 : CTXSAN_UNIT_UNOPTIMIZED) | (ForLto ? CTXSAN_UNIT_LTO : 0));
  auto &Functions = Manager.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  std::vector<CallInst *> ToInline;
  for (Function *F : to_vector(make_pointer_range(M)))
    if (Excluded.instruments(*F))
      append_range(ToInline, instrument(*F, Functions, RT, Described, Excluded, Pure, Machine));
  for (Function *Resolver : Excluded.resolvers())
    hookResolver(*Resolver, RT);
  inlineHooks(M, ToInline);
  bindAccessHooks(M, RT);
  Described.finish();
  forgetRemarks();
  addRegistration(M, RT, Globals);
  Machine.finish(RT);
  keepColdCodeInLoops();
}

} // namespace ctxsan
