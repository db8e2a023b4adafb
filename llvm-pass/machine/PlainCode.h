// PlainCode.h: the machine code that a module would have had with no hooks, found by running the
// code generator on a copy of it.
#ifndef CTXSAN_PASS_PLAINCODE_H
#define CTXSAN_PASS_PLAINCODE_H

#include "machine/Graph.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CodeGen.h"

namespace ctxsan {

struct PlainCode {
  // By function. Each is empty unless the build has the hooks that need it.
  llvm::DenseMap<const llvm::Function *, Graph> WithAccesses, WithAddresses;
  llvm::DenseMap<const llvm::Function *, std::vector<OutwardCall>> OutwardCalls;
  std::vector<ctxsan_code_section> Sections;
  std::vector<uint64_t> Symbols; // As in ctxsan_plain_unit.
};

uint64_t symbolKey(llvm::StringRef Name);

// Call it before the module changes.
PlainCode generatePlainCode(llvm::Module &M, llvm::CodeGenOptLevel Level);

} // namespace ctxsan

#endif
