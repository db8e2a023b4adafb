// Plugin.cpp: puts the passes in the pipeline. The one that instruments runs last, so it sees the
// program as optimised; another runs first, to remember what optimisation would lose.
#include "Instrument.h"
#include "RustLink.h"
#include "dice/Resolutions.h"
#include "plan/Event.h"
#include "plan/Exclusions.h"
#include "plan/ScalarLoops.h"
#include "source/Fields.h"
#include "source/Remarks.h"
#include "source/Variables.h"
#include "support/Options.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Coroutines/CoroCleanup.h"
#include "llvm/Transforms/Coroutines/CoroConditionalWrapper.h"
#include "llvm/Transforms/Coroutines/CoroSplit.h"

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

struct InstrumentPass : PassInfoMixin<InstrumentPass> {
  explicit InstrumentPass(OptimizationLevel Level) : Level(Level) {}
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &Manager) const {
    constexpr StringLiteral Done = "ctxsan.instrumented";
    if (M.getModuleFlag(Done))
      return PreservedAnalyses::all();
    M.addModuleFlag(Module::Max, Done, 1);
    if (!applyResolutions(M, Manager)) {
      instrumentModule(M, Manager, Level.getSpeedupLevel());
      stopTrackingAssignments(M);
    }
    return PreservedAnalyses::none();
  }

  OptimizationLevel Level;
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
    Pipeline.registerFullLinkTimeOptimizationLastEPCallback([](ModulePassManager &Passes, auto...) {
      Passes.addPass(InstrumentPass(OptimizationLevel::O2));
    });
  }
  listenForRemarks(Pipeline, ScalarLoops::remember);
  Pipeline.registerPipelineStartEPCallback([](ModulePassManager &Passes, OptimizationLevel Level) {
    Passes.addPass(RememberPass(Level != OptimizationLevel::O0));
  });
  Pipeline.registerOptimizerLastEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel Level, auto... /*Phase*/) {
        if (ForLto)
          Passes.addPass(splitCoroutines());
        Passes.addPass(InstrumentPass(Level));
      });
  Pipeline.registerPipelineParsingCallback([](StringRef Name, ModulePassManager &Passes, auto) {
    bool IsOurs = Name == "ctxsan" || Name == "ctxsan-unoptimized";
    if (IsOurs)
      Passes.addPass(
          InstrumentPass(Name == "ctxsan" ? OptimizationLevel::O2 : OptimizationLevel::O0));
    return IsOurs;
  });
}

} // namespace
} // namespace ctxsan

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo llvmGetPassPluginInfo() {
  ctxsan::registerAsmParsers();
  return {LLVM_PLUGIN_API_VERSION, "ctxsan", LLVM_VERSION_STRING, ctxsan::registerPasses};
}
