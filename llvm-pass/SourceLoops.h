// SourceLoops.h: how the loops that the optimiser leaves relate to those that the user wrote.
#ifndef CTXSAN_PASS_SOURCELOOPS_H
#define CTXSAN_PASS_SOURCELOOPS_H

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"

namespace ctxsan {

// A location without its discriminator, which differs between the copies of an instruction.
using Spot = std::tuple<const llvm::DISubprogram *, const llvm::DILocation *, unsigned, unsigned>;
Spot spotOf(const llvm::DILocation *At);

// Null if the loop has no lines.
const llvm::DILocation *startOf(const llvm::Loop &L);

bool isVectorized(const llvm::Loop &L);

// The loops that together make one execution of a source loop, in the order in which they run: a
// vectorised or unrolled body, and what takes the iterations left over.
using LoopParts = llvm::SmallVector<llvm::Loop *, 2>;
// Each loop of the function is in one, and comes after the loop around it.
std::vector<LoopParts> sourceLoops(llvm::Function &F, const llvm::LoopInfo &Loops);

// The instructions before which an iteration of the source begins: one, unless it was unrolled.
llvm::SmallVector<llvm::Instruction *> iterationStarts(llvm::Loop &L, const llvm::LoopInfo &Loops);

} // namespace ctxsan

#endif
