// RustLink.h: rustc loads no plugin, so its code meets the pass in the linker, under ThinLTO.
#ifndef CTXSAN_PASS_RUSTLINK_H
#define CTXSAN_PASS_RUSTLINK_H

#include "llvm/IR/PassManager.h"

namespace ctxsan {

// The linker parses -mllvm before it loads the plugin, so the options come in the environment.
// Returns whether they did.
bool takeOptionsFromLinker();

// Keeps the calls to Rust's global allocator, from which the runtime learns where blocks begin.
struct KeepAllocatorPass : llvm::PassInfoMixin<KeepAllocatorPass> {
  static llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &Manager);
};

} // namespace ctxsan

#endif
