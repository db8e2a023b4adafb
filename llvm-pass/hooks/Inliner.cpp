#include "hooks/Inliner.h"

#include "hooks/Runtime.h"
#include "support/Options.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

// runtime/analyses/waste/inlined.c, as bitcode.
__asm__(".pushsection .rodata\n.balign 16\nctxsan_bitcode:\n.incbin \"" CTXSAN_BITCODE "\"\n"
        "ctxsan_bitcode_end:\n.popsection");
extern "C" __attribute__((visibility("hidden"))) const char ctxsan_bitcode[], ctxsan_bitcode_end[];

namespace ctxsan {

// Inlining saves a little run time for much build time, so a function gets it in one loop: the
// longest of its deepest. A load with no value is hardly longer than a call, and is always inlined.
SmallVector<CallInst *> worthInlining(const Function &F, ArrayRef<HookCall> Calls) {
  SmallVector<CallInst *> Chosen;
  if (!Optimize || F.hasOptNone() || F.hasOptSize() || F.hasFnAttribute(Attribute::Cold))
    return Chosen;
  bool HasValues = hasHooks(CTXSAN_HOOKS_VALUES);
  // The fast paths know no client, object or scope.
  bool IsPlain = !hasHooks(CTXSAN_HOOKS_ROUTED) && !hasHooks(CTXSAN_HOOKS_TAGGED) &&
                 !hasHooks(CTXSAN_HOOKS_LOOPS);
  MapVector<const Loop *, SmallVector<CallInst *>> InLoops;
  for (auto [Call, L] : Calls)
    if (!HasValues && Call->getCalledFunction()->getName().starts_with("__ctxsan_load_"))
      Chosen.push_back(Call);
    else if (L && IsPlain)
      InLoops[L].push_back(Call);
  ArrayRef<CallInst *> Best;
  unsigned BestDepth = 0;
  for (auto &[L, InLoop] : InLoops)
    if (InLoop.size() <= InlineLimit &&
        std::pair(L->getLoopDepth(), InLoop.size()) >= std::pair(BestDepth, Best.size())) {
      Best = InLoop;
      BestDepth = L->getLoopDepth();
    }
  append_range(Chosen, Best);
  return Chosen;
}

static std::string fastPathOf(const CallInst &Call) {
  StringRef Hook = Call.getCalledFunction()->getName();
  Hook.consume_front("__ctxsan_");
  StringRef Form = hasHooks(CTXSAN_HOOKS_VALUES) ? "" : "valueless_";
  return ("__ctxsan_inline_" + Form + Hook).str();
}

void inlineHooks(Module &M, ArrayRef<CallInst *> Calls) {
  if (Calls.empty())
    return;
  size_t Size =
      reinterpret_cast<uintptr_t>(ctxsan_bitcode_end) - reinterpret_cast<uintptr_t>(ctxsan_bitcode);
  MemoryBufferRef Bitcode({ctxsan_bitcode, Size}, "ctxsan");
  std::unique_ptr<Module> Paths = cantFail(getLazyBitcodeModule(Bitcode, M.getContext()));
  // They hold one machine's layout of the shadow, and only on x86 do they follow a fiber's thread.
  if (!Triple(Paths->getTargetTriple()).isX86() || !Triple(M.getTargetTriple()).isX86())
    return;
  cantFail(Paths->materializeMetadata());
  while (!Paths->named_metadata_empty())
    Paths->eraseNamedMetadata(&*Paths->named_metadata_begin());
  Paths->setTargetTriple(M.getTargetTriple());
  Paths->setDataLayout(M.getDataLayout());

  for (CallInst *Call : Calls)
    Call->setCalledFunction(M.getOrInsertFunction(fastPathOf(*Call), Call->getFunctionType()));
  Linker::linkModules(M, std::move(Paths), Linker::LinkOnlyNeeded);
  for (CallInst *Call : Calls) {
    InlineFunctionInfo Unused;
    InlineFunction(*Call, Unused);
  }
  for (Function &F : make_early_inc_range(M))
    if (F.getName().starts_with("__ctxsan_inline_"))
      F.eraseFromParent();
    else if (F.getName().starts_with("__ctxsan_"))
      prepareHook(F);
}

} // namespace ctxsan
