// Routes.h: which pieces of machine code run, given the way that execution takes through the IR.
//
// The two do not match block for block: the code generator splits edges, merges blocks and copies
// them into their predecessors. So a function's state is the last piece that ran, and each segment
// (see Plan.h) moves it on to the head of the segment's block, and then to its call or its return.
// Where the machine code has a choice that the IR lacks, the shortest way is taken.
#ifndef CTXSAN_PASS_ROUTES_H
#define CTXSAN_PASS_ROUTES_H

#include "machine/Graph.h"
#include "plan/Plan.h"

namespace ctxsan {

struct Route {
  unsigned From;
  llvm::SmallVector<unsigned, 4> Pieces; // The last is the new state.
};

struct Segment {
  llvm::Instruction *First;
  llvm::SmallVector<Route, 1> Routes; // One for each state that it can begin in.
};

std::vector<Segment> findRoutes(llvm::Function &F, llvm::ArrayRef<CallSite> Calls,
                                const Graph &Pieces);

} // namespace ctxsan

#endif
