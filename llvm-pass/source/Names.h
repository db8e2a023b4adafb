// Names.h: a function's or a variable's symbol, and what its source calls it.
#ifndef CTXSAN_PASS_NAMES_H
#define CTXSAN_PASS_NAMES_H

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Function.h"

#include <optional>
#include <string>

namespace ctxsan {

llvm::StringRef symbolOf(const llvm::DISubprogram &Routine);
llvm::StringRef symbolOf(const llvm::GlobalValue &Global);
uint32_t symbolHash(const llvm::Function &F);

// A demangled C++ name says which module each part belongs to, as in solve@algebra; this drops
// that.
std::string withoutModules(llvm::StringRef Name);

std::string readableName(llvm::StringRef Symbol);
std::string readableName(const llvm::DISubprogram &Routine);

// What the front end outlined from an OpenMP construct goes by the function and the line that have
// the directive.
struct OpenMPRegion {
  std::string Name;
  unsigned Line;
};
std::optional<OpenMPRegion> regionOf(const llvm::DISubprogram &Routine, const llvm::Module &M);

bool isRustAllocator(const llvm::Function &F);

} // namespace ctxsan

#endif
