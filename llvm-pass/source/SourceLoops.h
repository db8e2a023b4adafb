// SourceLoops.h: how the loops that the optimiser leaves relate to those that the user wrote.
#ifndef CTXSAN_PASS_SOURCELOOPS_H
#define CTXSAN_PASS_SOURCELOOPS_H

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"

namespace ctxsan {

// A location without its discriminator, which differs between the copies of an instruction.
using Spot = std::tuple<const llvm::DISubprogram *, const llvm::DILocation *, unsigned, unsigned>;
Spot spotOf(const llvm::DILocation *At);

// The statements of a macro share a spot, but those in different blocks have different numbers.
using Origin = std::pair<Spot, unsigned>;
Origin originOf(const llvm::Instruction &I);

// Null if the loop has no lines.
const llvm::DILocation *startOf(const llvm::Loop &L);

bool isVectorized(const llvm::Loop &L);

// A loop that a computed goto or an exception enters has no place to begin, and is not seen.
bool canBeEntered(const llvm::Loop *L);

// One execution of a loop of the source may begin before its compiled loop, with a copy of its test
// or of its first iterations; and it may have parts: a vectorised or unrolled body, and what takes
// the iterations left over.
struct SourceLoop {
  llvm::SmallVector<llvm::Loop *, 2> Parts; // In the order in which they run.
  llvm::Instruction *Start = nullptr;       // Null if it begins with its only part.
};

// Each loop of the function is in one, and comes after the loop around it.
std::vector<SourceLoop> sourceLoops(llvm::Function &F, const llvm::DominatorTree &Dominators,
                                    const llvm::LoopInfo &Loops);

// The blocks that lead from its start to its parts, and the parts' own.
llvm::SmallSetVector<llvm::BasicBlock *, 8> blocksOf(const SourceLoop &Source);

using InstructionSet = llvm::SmallPtrSet<const llvm::Instruction *, 8>;
// Adds the instructions before which an iteration of the source begins.
void addIterations(const SourceLoop &Source, const llvm::LoopInfo &Loops, InstructionSet &Starts);

} // namespace ctxsan

#endif
