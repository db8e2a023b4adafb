// Variables.h: what the source calls a stack variable.
#ifndef CTXSAN_PASS_VARIABLES_H
#define CTXSAN_PASS_VARIABLES_H

#include "llvm/IR/DebugInfoMetadata.h"

namespace ctxsan {

// Null without -g.
const llvm::DILocalVariable *declarationOf(llvm::Value &Address);

// Empty for a temporary, and wherever neither -g nor the front end's own names say.
llvm::StringRef variableName(llvm::Value &Address);

} // namespace ctxsan

#endif
