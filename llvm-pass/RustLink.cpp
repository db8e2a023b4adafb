#include "RustLink.h"

#include "ctxsan/abi.h"
#include "source/Names.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"

#include <cstdlib>

using namespace llvm;

namespace ctxsan {

bool takeOptionsFromLinker() {
  static const bool Given = [] {
    const char *Lines = std::getenv(CTXSAN_PASS_OPTIONS_VARIABLE);
    for (StringRef Line : split(Lines ? Lines : "", '\n')) {
      auto [Name, Value] = Line.ltrim('-').split('=');
      if (cl::Option *Known = cl::getRegisteredOptions().lookup(Name))
        Known->addOccurrence(0, Name, Value);
    }
    return Lines != nullptr;
  }();
  return Given;
}

PreservedAnalyses KeepAllocatorPass::run(Module &M, ModuleAnalysisManager & /*Manager*/) {
  for (Function &F : M)
    if (isRustAllocator(F)) {
      F.removeFnAttr(Attribute::AlwaysInline);
      F.addFnAttr(Attribute::NoInline);
    }
  return PreservedAnalyses::none();
}

} // namespace ctxsan
