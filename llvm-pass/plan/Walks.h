// Walks.h: marks the sites of a function's walks (see abi.h). They call no hooks.
#ifndef CTXSAN_PASS_WALKS_H
#define CTXSAN_PASS_WALKS_H

#include "plan/Plan.h"
#include "llvm/IR/IntrinsicInst.h"

namespace ctxsan {

// What runs once for each run of a loop, perhaps in a new block. Null if a computed goto or an
// exception enters the loop.
const llvm::Instruction *startOfRun(const SourceLoop &Source, llvm::DominatorTree &Dominators,
                                    llvm::LoopInfo &Loops);

llvm::DenseMap<const llvm::BasicBlock *, uint32_t> countersOfBlocks(const Plan &P);

// A memmove, or a change inside a std::string, which may shift an array along. One counter counts
// such shifts, and the next their bytes.
struct Shift {
  llvm::CallBase *Move;
  llvm::Value *Added; // Of a string, whose other arguments are a position and a count to remove.
  uint32_t Counter;
};

class Walks {
public:
  // Before the plan is made, since a loop may need a block whose counter counts its walks.
  Walks(llvm::Function &F, llvm::DominatorTree &Dominators, llvm::LoopInfo &Loops);
  void addSites(Plan &P, Unit &Described);
  llvm::ArrayRef<Shift> shifts() const { return Shifts; }

private:
  void addShifts(Plan &P, Unit &Described);

  const llvm::LoopInfo &Loops;
  llvm::SmallVector<Shift> Shifts;
  InstructionSet AllSteps, AllTests;
  // A loop's site, whose counter is that of the block.
  struct Mark {
    const llvm::Loop *L;
    const llvm::BasicBlock *Block;
    uint16_t Flags;
  };
  llvm::SmallVector<Mark> Marks;
  bool IsRecursion = false;
};

} // namespace ctxsan

#endif
