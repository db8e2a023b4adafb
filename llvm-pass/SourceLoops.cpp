#include "SourceLoops.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/IR/IntrinsicInst.h"

#include <numeric>

using namespace llvm;

namespace ctxsan {

Spot spotOf(const DILocation *At) {
  if (!At)
    return {};
  return {At->getScope()->getSubprogram(), At->getInlinedAt(), At->getLine(), At->getColumn()};
}

// The vectoriser also marks the scalar loops that it leaves behind or only interleaves.
bool isVectorized(const Loop &L) {
  return getBooleanLoopAttribute(&L, "llvm.loop.isvectorized") &&
         any_of(L.blocks(), [](const BasicBlock *Block) {
           return any_of(*Block, [](const Instruction &I) {
             return I.getType()->isVectorTy() ||
                    (isa<StoreInst>(I) && I.getOperand(0)->getType()->isVectorTy());
           });
         });
}

// A location and the calls that it was inlined at, outermost first.
static SmallVector<const DILocation *> inlinedChain(const DILocation *At) {
  SmallVector<const DILocation *> Chain;
  for (; At; At = At->getInlinedAt())
    Chain.push_back(At);
  std::reverse(Chain.begin(), Chain.end());
  return Chain;
}

// The optimiser often drops the metadata that says where a loop starts. It is then the loop's first
// line in the innermost function that holds all of it: any one instruction may be a callee's.
const DILocation *startOf(const Loop &L) {
  if (const MDNode *Id = L.getLoopID())
    for (const MDOperand &Operand : drop_begin(Id->operands()))
      if (const auto *Start = dyn_cast_or_null<DILocation>(Operand))
        return Start;
  auto Order = [](const DILocation *At) { return std::pair(At->getLine() - 1, At->getColumn()); };
  SmallVector<const DILocation *> First;
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &I : *Block) {
      if (!I.getDebugLoc() || !I.getDebugLoc().getLine() || isa<PHINode>(I))
        continue;
      SmallVector<const DILocation *> Chain = inlinedChain(I.getDebugLoc());
      if (First.empty())
        First = Chain;
      size_t Depth = 0;
      while (Depth + 1 < std::min(First.size(), Chain.size()) && First[Depth] == Chain[Depth])
        Depth++;
      First.truncate(Depth + 1);
      if (Order(Chain[Depth]) < Order(First.back())) // Line 0 wraps round, and comes last.
        First.back() = Chain[Depth];
    }
  return First.empty() ? nullptr : First.back();
}

// With -fdebug-info-for-profiling, unrolling and vectorising note in each location how many
// iterations of the source they have joined.
static unsigned joined(const Instruction &I) {
  return I.getDebugLoc() ? I.getDebugLoc()->getDuplicationFactor() : 1;
}

static unsigned widthOf(const Loop &L) {
  unsigned Width = 1;
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &I : *Block)
      Width = std::max(Width, joined(I));
  return Width;
}

// What is left over runs after a wider part, or before an unrolled one. Any other copy comes of
// unrolling the loop around it, and is another execution.
static bool continues(const LoopParts &Parts, const Loop &Next) {
  if (isVectorized(Next))
    return isVectorized(*Parts.back()) && widthOf(Next) < widthOf(*Parts.back());
  if (isVectorized(*Parts.back()) || widthOf(Next) < widthOf(*Parts.back()))
    return true;
  return widthOf(Next) > widthOf(*Parts.back()) && all_of(drop_end(Parts), [](const Loop *Part) {
           return getBooleanLoopAttribute(Part, "llvm.loop.unroll.runtime.disable");
         });
}

std::vector<LoopParts> sourceLoops(Function &F, const LoopInfo &Loops) {
  std::vector<LoopParts> Found;
  DenseMap<std::pair<const Loop *, Spot>, size_t> Latest;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F)) {
    if (!Loops.isLoopHeader(Block))
      continue;
    Loop *L = Loops.getLoopFor(Block);
    auto [Entry, IsNew] = Latest.try_emplace({L->getParentLoop(), spotOf(startOf(*L))});
    if (IsNew || !startOf(*L) || !continues(Found[Entry->second], *L)) {
      Entry->second = Found.size();
      Found.emplace_back();
    }
    Found[Entry->second].push_back(L);
  }
  return Found;
}

// The optimiser moves other instructions freely from one copy of a body to the next.
static bool keepsItsPlace(const Instruction &I) {
  return I.isTerminator() ? I.getNumSuccessors() > 1
                          : I.mayReadOrWriteMemory() && !I.isLifetimeStartOrEnd();
}

// Each copy of an unrolled body begins at the first instruction to come round once more.
SmallVector<Instruction *> iterationStarts(Loop &L, const LoopInfo &Loops) {
  SmallVector<Instruction *> Starts{&*L.getHeader()->getFirstNonPHIOrDbgOrAlloca()}, Marks;
  if (!getBooleanLoopAttribute(&L, "llvm.loop.unroll.disable") && L.getLoopID() &&
      !getBooleanLoopAttribute(&L, "llvm.loop.isvectorized"))
    return Starts;
  LoopBlocksRPO Blocks(&L);
  Blocks.perform(&Loops);
  DenseMap<Spot, unsigned> Total, Seen;
  unsigned Factor = UINT_MAX, Most = 0;
  for (BasicBlock *Block : Blocks)
    for (Instruction &I : *Block)
      if (Loops.getLoopFor(Block) == &L && keepsItsPlace(I) && joined(I) > 1) {
        Marks.push_back(&I);
        Factor = std::min(Factor, joined(I));
        Total[spotOf(I.getDebugLoc())]++;
      }
  for (const Instruction *I : Marks)
    if (joined(*I) == Factor)
      Most = std::max(Most, Total[spotOf(I->getDebugLoc())]);
  unsigned Copies = std::gcd(Factor, Most), Current = 0;
  for (Instruction *I : Marks) {
    Spot At = spotOf(I->getDebugLoc());
    if (Total[At] % Copies)
      continue;
    unsigned Copy = Seen[At]++ / (Total[At] / Copies);
    if (Copy < Current) // The vectoriser has interleaved them.
      return {Starts.front()};
    if (Copy > Current)
      Starts.push_back(I);
    Current = Copy;
  }
  return Starts;
}

} // namespace ctxsan
