#include "source/SourceLoops.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopIterator.h"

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

bool canBeEntered(const Loop *L) {
  return !L->getHeader()->isEHPad() && none_of(predecessors(L->getHeader()), [&](BasicBlock *From) {
    return !L->contains(From) && isa<CallBrInst, IndirectBrInst>(From->getTerminator());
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
static bool continues(ArrayRef<Loop *> Parts, const Loop &Next) {
  if (isVectorized(Next))
    return isVectorized(*Parts.back()) && widthOf(Next) < widthOf(*Parts.back());
  if (isVectorized(*Parts.back()) || widthOf(Next) < widthOf(*Parts.back()))
    return true;
  return widthOf(Next) > widthOf(*Parts.back()) && all_of(drop_end(Parts), [](const Loop *Part) {
           return getBooleanLoopAttribute(Part, "llvm.loop.unroll.runtime.disable");
         });
}

static bool accessesMemory(const Instruction &I) {
  return I.mayReadOrWriteMemory() && !I.isLifetimeStartOrEnd();
}

Origin originOf(const Instruction &I) {
  const DILocation *At = I.getDebugLoc();
  return {spotOf(At), At ? At->getBaseDiscriminator() : 0};
}

// The first copy of one of its accesses on the way to it; or else where the ways to its parts fork.
static Instruction *findStart(ArrayRef<Loop *> Parts, const DominatorTree &Dominators,
                              const LoopInfo &Loops) {
  constexpr unsigned Reach = 16;
  DenseSet<Origin> Inside;
  BasicBlock *Fork = Dominators[Parts.front()->getHeader()]->getIDom()->getBlock();
  for (const Loop *Part : Parts) {
    Fork = Dominators.findNearestCommonDominator(Fork, Part->getHeader());
    for (const BasicBlock *Block : Part->blocks())
      for (const Instruction &I : *Block)
        if (accessesMemory(I) && I.getDebugLoc() && I.getDebugLoc().getLine())
          Inside.insert(originOf(I));
  }
  const Loop *Outer = Parts.front()->getParentLoop();
  Instruction *Start = nullptr;
  if (Parts.size() > 1 && Loops.getLoopFor(Fork) == Outer && isa<BranchInst>(Fork->getTerminator()))
    Start = Fork->getTerminator();
  const DomTreeNode *Node = Dominators[Fork];
  for (unsigned Step = 0; Step < Reach && Node && Loops.getLoopFor(Node->getBlock()) == Outer;
       Step++, Node = Node->getIDom())
    for (Instruction &I : reverse(*Node->getBlock()))
      if (accessesMemory(I) && !I.isEHPad() && Inside.contains(originOf(I)))
        Start = &I;
  return Start;
}

SmallSetVector<BasicBlock *, 8> blocksOf(const SourceLoop &Source) {
  SmallSetVector<BasicBlock *, 8> Blocks;
  for (const Loop *Part : Source.Parts)
    Blocks.insert(Part->block_begin(), Part->block_end());
  for (size_t Index = 0; Source.Start && Index < Blocks.size(); Index++)
    if (BasicBlock *Block = Blocks[Index]; Block != Source.Start->getParent())
      Blocks.insert(pred_begin(Block), pred_end(Block));
  return Blocks;
}

// Claims the blocks between its parts, unless any of them is another loop's.
static bool claim(const SourceLoop &Source, const LoopInfo &Loops,
                  SmallPtrSetImpl<const BasicBlock *> &Claimed) {
  SmallVector<const BasicBlock *> Between;
  for (const BasicBlock *Block : blocksOf(Source)) {
    if (any_of(Source.Parts, [&](const Loop *Part) { return Part->contains(Block); }))
      continue;
    if (Loops.getLoopFor(Block) != Source.Parts.front()->getParentLoop() || Claimed.contains(Block))
      return false;
    Between.push_back(Block);
  }
  Claimed.insert(Between.begin(), Between.end());
  return true;
}

static std::vector<SourceLoop> groupParts(Function &F, const LoopInfo &Loops) {
  std::vector<SourceLoop> Found;
  DenseMap<std::pair<const Loop *, Spot>, size_t> Latest;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F)) {
    if (!Loops.isLoopHeader(Block))
      continue;
    Loop *L = Loops.getLoopFor(Block);
    const DILocation *At = startOf(*L);
    auto [Entry, IsNew] = Latest.try_emplace({L->getParentLoop(), spotOf(At)});
    if (IsNew || !At || !continues(Found[Entry->second].Parts, *L)) {
      Entry->second = Found.size();
      Found.emplace_back();
    }
    Found[Entry->second].Parts.push_back(L);
  }
  return Found;
}

std::vector<SourceLoop> sourceLoops(Function &F, const DominatorTree &Dominators,
                                    const LoopInfo &Loops) {
  // The versions that unswitching makes of a loop may share a start.
  std::vector<SourceLoop> Joined, Found;
  DenseMap<std::pair<const Instruction *, Spot>, size_t> ByStart;
  for (SourceLoop &Source : groupParts(F, Loops)) {
    Source.Start = findStart(Source.Parts, Dominators, Loops);
    auto [Entry, IsNew] =
        ByStart.try_emplace({Source.Start, spotOf(startOf(*Source.Parts.front()))}, Joined.size());
    if (IsNew || !Source.Start)
      Joined.push_back(Source);
    else
      append_range(Joined[Entry->second].Parts, Source.Parts);
  }
  SmallPtrSet<const BasicBlock *, 16> Claimed;
  for (const SourceLoop &Source : Joined)
    if (Source.Start && claim(Source, Loops, Claimed))
      Found.push_back(Source);
    else
      for (Loop *Part : Source.Parts)
        Found.push_back({{Part}});
  return Found;
}

// The optimiser moves other instructions freely from one copy of a body to the next.
static bool keepsItsPlace(const Instruction &I) {
  return I.isTerminator() ? I.getNumSuccessors() > 1 : accessesMemory(I);
}

// Each copy of an unrolled body begins at the first instruction to come round once more.
static SmallVector<Instruction *> unrolledStarts(Loop &L, const LoopInfo &Loops) {
  SmallVector<Instruction *> Starts, Marks;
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
      return {};
    if (Copy > Current)
      Starts.push_back(I);
    Current = Copy;
  }
  return Starts;
}

void addIterations(const SourceLoop &Source, const LoopInfo &Loops, InstructionSet &Starts) {
  bool IsPeeled = false;
  for (Loop *Part : Source.Parts) {
    Starts.insert(&*Part->getHeader()->getFirstNonPHIOrDbgOrAlloca());
    for (const Instruction *Start : unrolledStarts(*Part, Loops))
      Starts.insert(Start);
    IsPeeled |= findOptionMDForLoop(Part, "llvm.loop.peeled.count") != nullptr;
  }
  if (!IsPeeled || !Source.Start || !accessesMemory(*Source.Start))
    return;
  for (const BasicBlock *Block : blocksOf(Source))
    for (const Instruction &I : *Block)
      if (Loops.getLoopFor(Block) == Source.Parts.front()->getParentLoop() &&
          I.getOpcode() == Source.Start->getOpcode() && originOf(I) == originOf(*Source.Start))
        Starts.insert(&I);
}

} // namespace ctxsan
