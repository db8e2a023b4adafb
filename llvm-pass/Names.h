// Names.h: what the source calls a function or a variable, in C++, Fortran or Rust.
#ifndef CTXSAN_PASS_NAMES_H
#define CTXSAN_PASS_NAMES_H

#include "llvm/IR/DebugInfoMetadata.h"

#include <string>

namespace ctxsan {

std::string readableName(llvm::StringRef Symbol);
std::string readableName(const llvm::DISubprogram &Routine);

} // namespace ctxsan

#endif
