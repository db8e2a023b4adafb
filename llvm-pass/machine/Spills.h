// Spills.h: the loop that a spill or a reload is in, and what forces it.
#ifndef CTXSAN_PASS_SPILLS_H
#define CTXSAN_PASS_SPILLS_H

#include "machine/Graph.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/Analysis/LoopInfo.h"

namespace ctxsan {

class Spills {
public:
  Spills(const Graph &Pieces, const llvm::LoopInfo &Loops);

  // The innermost, or null.
  const llvm::Loop *loopOf(unsigned Index) const { return PieceLoops[Index]; }

  // The nearest call of the access's loop, or function, that the value waits out in its slot. Null
  // if there is none, or if the access also runs in iterations that call nothing.
  const Piece *cause(unsigned Index, const StackAccess &Access);

  // How many slots for that kind of register the access's loop, or function, uses.
  unsigned slots(unsigned Index, const StackAccess &Access);

private:
  void findLoops(const llvm::LoopInfo &Loops);
  bool isIn(unsigned Index, const llvm::Loop *L) const;
  const llvm::BitVector &liveness(int Slot);
  bool repeatsWithoutCall(unsigned Index) const;

  const Graph &Pieces;
  std::vector<llvm::SmallVector<unsigned, 2>> Previous;
  std::vector<const llvm::Loop *> PieceLoops;
  llvm::DenseMap<int, llvm::BitVector> Live; // By slot: the pieces that begin with it in use.
  llvm::DenseMap<std::pair<const llvm::Loop *, unsigned>, unsigned> SlotCounts;
};

} // namespace ctxsan

#endif
