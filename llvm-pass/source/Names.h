// Names.h: a function's or a variable's symbol, and what C++, Fortran or Rust calls it.
#ifndef CTXSAN_PASS_NAMES_H
#define CTXSAN_PASS_NAMES_H

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Function.h"

#include <string>

namespace ctxsan {

llvm::StringRef symbolOf(const llvm::DISubprogram &Routine);
llvm::StringRef symbolOf(const llvm::GlobalValue &Global);
uint32_t symbolHash(const llvm::Function &F);

std::string readableName(llvm::StringRef Symbol);
std::string readableName(const llvm::DISubprogram &Routine);

bool isRustAllocator(const llvm::Function &F);

} // namespace ctxsan

#endif
