// Plugin.cpp: the pass that finds a unit's sites, describes them and inserts the hooks of abi.h.
// It runs last in the pipeline, so it sees the program as optimised. It knows no analysis.
#include "AccessHooks.h"
#include "BranchHooks.h"
#include "CallHooks.h"
#include "Clock.h"
#include "Inliner.h"
#include "KeptLoops.h"
#include "LoopHooks.h"
#include "Operations.h"
#include "Options.h"
#include "Queue.h"
#include "Registration.h"
#include "Remarks.h"
#include "Resolutions.h"
#include "RustLink.h"
#include "TailCalls.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Coroutines/CoroCleanup.h"
#include "llvm/Transforms/Coroutines/CoroConditionalWrapper.h"
#include "llvm/Transforms/Coroutines/CoroSplit.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

#if LLVM_VERSION_MAJOR >= 22
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

using namespace llvm;

// Null if the compiler's LLVM lacks that target.
extern "C" __attribute__((weak)) void LLVMInitializeX86AsmParser();
extern "C" __attribute__((weak)) void LLVMInitializeAArch64AsmParser();

namespace ctxsan {
namespace {

// The entry hook goes after these, and one that it split from the entry block would be dynamic.
void gatherFixedVariables(Function &F) {
  BasicBlock &Entry = F.getEntryBlock();
  auto First = Entry.getFirstNonPHIOrDbgOrAlloca();
  for (Instruction &I : make_early_inc_range(make_range(First, Entry.end())))
    if (auto *Alloca = dyn_cast<AllocaInst>(&I); Alloca && Alloca->isStaticAlloca())
      Alloca->moveBefore(Entry, Entry.begin());
}

// A variable that begins in the same 8 bytes as a shared one would clear that one's shadow too.
void padAlignedVariables(Function &F) {
  const DataLayout &Layout = F.getParent()->getDataLayout();
  Type *Word = ArrayType::get(Type::getInt64Ty(F.getContext()), 0);
  for (Instruction &I : F.getEntryBlock())
    if (auto *Alloca = dyn_cast<AllocaInst>(&I))
      if (Alloca->getAlign() >= 8 && !Alloca->isArrayAllocation() &&
          Layout.getTypeAllocSize(Alloca->getAllocatedType()).getKnownMinValue() % 8 &&
          !Alloca->getAllocatedType()->isScalableTy())
        Alloca->setAllocatedType(StructType::get(Alloca->getAllocatedType(), Word));
}

// Returns the hook calls that are worth inlining.
SmallVector<CallInst *> instrument(Function &F, const TargetLibraryInfo &Library, Runtime &RT,
                                   Unit &Described, Exclusions &Excluded) {
  EliminateUnreachableBlocks(F);
  gatherFixedVariables(F);
  exposeTailCalls(F);
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  // The plan holds on to values, so those that leave a loop must already do so through phis.
  for (Loop *L : Loops.getLoopsInPreorder())
    if (L->isInnermost())
      formLCSSA(*L, Dominators, &Loops, nullptr);
  LoopHooks InLoops(F, Dominators, Loops);
  Operations Computed(F, Loops, Excluded);
  Plan P = makePlan(F, Loops, Library, Described, Excluded, InLoops.iterations());
  std::vector<Branch> Branches = planBranches(F, Loops, P, Described, Excluded);
  Computed.addSites(P, Described);
  InLoops.prepare(P, Described);
  Constant *Key = Described.addFunction(F, P.Sites, P.slotCount(), P.Work, P.CounterCount);

  SmallVector<Loop *> Split;
  if (Optimize && !F.hasOptNone())
    copy_if(P.QuietLoops, std::back_inserter(Split),
            [&](Loop *L) { return prepareToSplit(*L, Dominators, Loops); });
  SmallVector<Tick> Ticks = findTicks(F, Loops, Split, !P.Calls.empty());

  Frame Own(F, RT, Key, P.slotCount());
  InLoops.insert(Own, P);
  for (Loop *L : Split)
    splitLoop(RT, *L);
  for (const Tick &T : Ticks)
    insertTick(RT, T);
  Computed.insertHooks(Own, P);
  // Backwards, so that each split of a block moves only a few instructions.
  SmallPtrSet<const Loop *, 8> Watched(Split.begin(), Split.end());
  std::vector<HookCall> Calls;
  for (const Group &G : reverse(P.Groups)) {
    const Loop *Quiet = Watched.contains(G.Loop) ? G.Loop : nullptr;
    SmallVector<CallInst *> Inlinable = hookGroup(Own, G, Quiet);
    for (CallInst *Call : reverse(Inlinable))
      Calls.push_back({Call, Quiet});
  }
  hookBranches(Own, Branches);
  hookCallsAndReturns(F, Own, P.Calls);
  padAlignedVariables(F);
  inlineQueue(F, RT);

  for (Attribute::AttrKind Lost : {Attribute::Memory, Attribute::Speculatable, Attribute::NoSync})
    F.removeFnAttr(Lost);
  return worthInlining(F, Calls);
}

struct InstrumentPass : PassInfoMixin<InstrumentPass> {
  explicit InstrumentPass(bool Optimized) : Optimized(Optimized) {}
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &Manager) const {
    constexpr StringLiteral Done = "ctxsan.instrumented";
    if (M.getModuleFlag(Done))
      return PreservedAnalyses::all();
    M.addModuleFlag(Module::Max, Done, 1);
    if (applyResolutions(M, Manager))
      return PreservedAnalyses::none();

    Exclusions Excluded(M);
    SmallVector<GlobalObject *> Globals = globalsToDescribe(M);
    keepLoops(M);
    Runtime RT(M);
    Unit Described(M, (Optimized ? 0 : CTXSAN_UNIT_UNOPTIMIZED) | (ForLto ? CTXSAN_UNIT_LTO : 0));
    auto &Functions = Manager.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
    std::vector<CallInst *> ToInline;
    for (Function *F : to_vector(make_pointer_range(M)))
      if (Excluded.instruments(*F))
        append_range(ToInline, instrument(*F, Functions.getResult<TargetLibraryAnalysis>(*F), RT,
                                          Described, Excluded));
    for (Function *Resolver : Excluded.earlyResolvers()) {
      BuilderAt B(&*Resolver->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      RT.callHook(B, "resolving", {});
    }
    inlineHooks(M, ToInline);
    Described.finish();
    forgetRemarks();
    addRegistration(M, RT, Globals);
    return PreservedAnalyses::none();
  }

  bool Optimized;
};

struct RememberPass : PassInfoMixin<RememberPass> {
  explicit RememberPass(bool Optimized) : Optimized(Optimized) {}
  static bool isRequired() { return true; }
  PreservedAnalyses run(Module &M, ModuleAnalysisManager & /*Manager*/) const {
    Exclusions::remember(M);
    Fields::remember(M);
    if (Optimized)
      return PreservedAnalyses::all();
    markInlinedVariables(M);
    return PreservedAnalyses::none();
  }

  bool Optimized;
};

// ThinLTO would split coroutines only at link time, when their hooks could not follow.
CoroConditionalWrapper splitCoroutines() {
  ModulePassManager Passes;
  Passes.addPass(createModuleToPostOrderCGSCCPassAdaptor(CoroSplitPass(true)));
  Passes.addPass(CoroCleanupPass());
  return {std::move(Passes)};
}

// Some hooks are inline assembly, which Flang never meets, and so registers no parser for.
void registerAsmParsers() {
  for (auto *Register : {LLVMInitializeX86AsmParser, LLVMInitializeAArch64AsmParser})
    if (Register)
      Register();
}

void registerPasses(PassBuilder &Pipeline) {
  if (takeOptionsFromLinker()) {
    auto Keep = [](ModulePassManager &Passes, auto...) { Passes.addPass(KeepAllocatorPass()); };
    Pipeline.registerPipelineEarlySimplificationEPCallback(Keep);
    // Cargo's lto = "fat" brings the linker to a pipeline with other extension points.
    Pipeline.registerFullLinkTimeOptimizationEarlyEPCallback(Keep);
    Pipeline.registerFullLinkTimeOptimizationLastEPCallback(
        [](ModulePassManager &Passes, auto...) { Passes.addPass(InstrumentPass(true)); });
  }
  listenForRemarks(Pipeline);
  Pipeline.registerPipelineStartEPCallback([](ModulePassManager &Passes, OptimizationLevel Level) {
    Passes.addPass(RememberPass(Level != OptimizationLevel::O0));
  });
  Pipeline.registerOptimizerLastEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel Level, auto... /*Phase*/) {
        if (ForLto)
          Passes.addPass(splitCoroutines());
        Passes.addPass(InstrumentPass(Level != OptimizationLevel::O0));
      });
  Pipeline.registerPipelineParsingCallback([](StringRef Name, ModulePassManager &Passes, auto) {
    bool IsOurs = Name == "ctxsan" || Name == "ctxsan-unoptimized";
    if (IsOurs)
      Passes.addPass(InstrumentPass(Name == "ctxsan"));
    return IsOurs;
  });
}

} // namespace
} // namespace ctxsan

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo llvmGetPassPluginInfo() {
  ctxsan::registerAsmParsers();
  return {LLVM_PLUGIN_API_VERSION, "ctxsan", LLVM_VERSION_STRING, ctxsan::registerPasses};
}
