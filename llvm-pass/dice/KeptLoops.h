// KeptLoops.h: keeps the uninstrumented code of simple loops in the binary, for `ctxsan dice`.
#ifndef CTXSAN_PASS_KEPTLOOPS_H
#define CTXSAN_PASS_KEPTLOOPS_H

#include "llvm/IR/Module.h"

namespace ctxsan {

// Call it before any hook is added. It does nothing without -ctxsan-keep-loops.
void keepLoops(llvm::Module &M);

// Adds bytes that the linker keeps, although nothing refers to them.
void keepBytes(llvm::Module &M, llvm::StringRef Bytes);

} // namespace ctxsan

#endif
