// Variables.h: what the source says of a variable.
#ifndef CTXSAN_PASS_VARIABLES_H
#define CTXSAN_PASS_VARIABLES_H

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/GlobalVariable.h"

#include <map>

namespace ctxsan {

// Both are null without -g.
const llvm::DILocalVariable *declarationOf(llvm::Value &Address);
const llvm::DILocation *declaredAt(llvm::Value &Address);

// Null without -g, and for a piece that the optimiser has split from a variable.
const llvm::DIType *typeOf(const llvm::GlobalVariable &Global);
const llvm::DIType *typeOf(llvm::Value &Address, uint64_t Size);

// Empty for a temporary, and wherever neither -g nor the front end's own names say.
llvm::StringRef variableName(llvm::Value &Address);
std::string globalName(const llvm::GlobalVariable &Global);

// The variables of a named Fortran common block, by their offsets, as one procedure declares them.
// Empty without -g, and for any other global.
std::map<uint64_t, llvm::StringRef> commonMembers(const llvm::GlobalVariable &Global);

// A debugger will look for each variable that has stack memory only there. To track where else it
// is takes the code generator time and memory for each variable in each block, and hooks add
// blocks.
void stopTrackingAssignments(llvm::Module &M);

} // namespace ctxsan

#endif
