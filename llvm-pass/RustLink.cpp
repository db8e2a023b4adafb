#include "RustLink.h"

#include "Names.h"
#include "ctxsan/abi.h"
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

bool isRustAllocator(const Function &F) {
  if (!F.getName().contains("__rust_"))
    return false;
  std::string Name = readableName(F.getName());
  StringRef Last = Name;
  Last.consume_front("__rustc::");
  return is_contained({"__rust_alloc", "__rust_alloc_zeroed", "__rust_realloc", "__rust_dealloc"},
                      Last);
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
