// Graph.h: one function's machine code, as straight pieces that each end at a call or a branch.
//
// It points into the function that is to be instrumented, and such a pointer is null if the code
// generator made the thing, or if it has since been deleted.
#ifndef CTXSAN_PASS_GRAPH_H
#define CTXSAN_PASS_GRAPH_H

#include "ctxsan/abi.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/ValueHandle.h"

#include <string>
#include <vector>

namespace ctxsan {

// One store or load that the code generator added.
struct StackAccess {
  ctxsan_site_kind Kind; // A spill, a reload or a push.
  int Slot = 0;
  bool IsFloat = false;
  llvm::WeakVH Source = nullptr; // An instruction beside it. A saved register has none.
};

// A call is a piece by itself, and never the first of a machine block.
struct Piece {
  llvm::SmallVector<unsigned, 2> Next;
  llvm::WeakVH Block;
  bool IsHead = false; // The code of `Block` begins here.
  bool Returns = false;

  bool IsCall = false;
  bool IsShared = false; // It stands for several calls that were merged.
  llvm::WeakVH Call;
  std::string Callee;

  llvm::SmallVector<StackAccess, 0> Accesses;
  uint32_t Instructions = 0;
  uint32_t Section = 0, Begin = 0, End = 0;
};

// The first piece is empty, and leads to the entry.
using Graph = std::vector<Piece>;

// A call that may leave the module, though the IR may have no call there.
struct OutwardCall {
  llvm::WeakVH Source;
  std::string Callee; // Empty if the call is indirect.
};

} // namespace ctxsan

#endif
