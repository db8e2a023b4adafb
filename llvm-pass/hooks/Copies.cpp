#include "hooks/Copies.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;

namespace ctxsan {
namespace {

using BlockSet = SmallPtrSet<BasicBlock *, 32>;

// The watched copy of more tests in a row would be a block that takes quadratic time to compile.
constexpr unsigned MostInARow = 32;

bool cannotCopy(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return isa<AllocaInst, IndirectBrInst>(I) || I.getType()->isTokenTy() ||
         (Call && Call->cannotDuplicate());
}

class Copier {
public:
  Copier(Function &F, const Runtime &RT) : F(F), RT(RT) {}

  void run(ArrayRef<Instruction *> Instructions, ArrayRef<BasicBlock *> QuietHeaders) {
    share(Instructions, QuietHeaders);
    chooseBlocks(QuietHeaders);
    if (Watched.empty())
      return;
    copy();
    joinValues();
    assume(Watched, true);
    assume(Unwatched, false);
    EliminateUnreachableBlocks(F);
    for (BasicBlock &Block : make_early_inc_range(F))
      MergeBlockIntoPredecessor(&Block);
  }

private:
  bool endsInTest(const BasicBlock &Block) const {
    const auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
    const auto *Test =
        Branch && Branch->isConditional() ? dyn_cast<ICmpInst>(Branch->getCondition()) : nullptr;
    return Test && Test->getParent() == &Block && RT.loadsWatching(*Test->getOperand(0));
  }

  // The block is shared up to this instruction; a test further on may still be copied.
  void shareBefore(BasicBlock &Block, BasicBlock::iterator Rest) {
    Shared.insert(&Block);
    if (endsInTest(Block))
      Block.splitBasicBlock(Rest);
  }

  // To copy a loop's header with one of its calls shared would give the loop two ways in.
  void share(ArrayRef<Instruction *> Instructions, ArrayRef<BasicBlock *> QuietHeaders) {
    SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
    FindFunctionBackedges(F, BackEdges);
    SmallPtrSet<const BasicBlock *, 16> Headers;
    for (auto [From, To] : BackEdges)
      Headers.insert(To);
    for (const BasicBlock *Header : QuietHeaders)
      Headers.erase(Header);

    SmallPtrSet<const Instruction *, 32> Given(Instructions.begin(), Instructions.end());
    DenseMap<const BasicBlock *, unsigned> TestsBefore;
    for (BasicBlock *Block : to_vector(make_pointer_range(F))) {
      unsigned InARow = TestsBefore.lookup(Block) + 1;
      if (endsInTest(*Block))
        TestsBefore[Block->getTerminator()->getSuccessor(1)] = InARow % MostInARow;
      auto Last = find_if(reverse(*Block), [&](const Instruction &I) {
        return Given.contains(&I) || cannotCopy(I);
      });
      auto Jumps = [](const BasicBlock *From) { return isa<CallBrInst>(From->getTerminator()); };
      if (Last != Block->rend())
        shareBefore(*Block, std::next(Last->getIterator()));
      else if (Headers.contains(Block) || InARow == MostInARow || Block->isEHPad() ||
               Block->hasAddressTaken() || any_of(predecessors(Block), Jumps))
        shareBefore(*Block, Block->getFirstInsertionPt());
    }
  }

  template <typename Neighbours> BlockSet reachedFrom(const BlockSet &Starts, Neighbours Next) {
    BlockSet Reached;
    for (SmallVector<BasicBlock *> Work(Starts.begin(), Starts.end()); !Work.empty();)
      for (BasicBlock *Block : Next(Work.pop_back_val()))
        if (!Shared.contains(Block) && Reached.insert(Block).second)
          Work.push_back(Block);
    return Reached;
  }

  // Only the way from one test to another is worth copying.
  void chooseBlocks(ArrayRef<BasicBlock *> QuietHeaders) {
    BlockSet Tests(QuietHeaders.begin(), QuietHeaders.end());
    for (BasicBlock &Block : F)
      if (endsInTest(Block))
        Tests.insert(&Block);
    BlockSet After = reachedFrom(Tests, [](BasicBlock *Block) { return successors(Block); });
    BlockSet Before = reachedFrom(Tests, [](BasicBlock *Block) { return predecessors(Block); });
    for (BasicBlock &Block : F)
      if (After.count(&Block) + Before.count(&Block) + Tests.count(&Block) >= 2)
        Watched.push_back(&Block);
  }

  void copy() {
    BlockSet Inside(Watched.begin(), Watched.end());
    SmallVector<BasicBlock *> Choices;
    SmallSetVector<BasicBlock *, 16> Exits;
    for (BasicBlock *Block : Watched) {
      SmallSetVector<BasicBlock *, 4> Outside;
      for (BasicBlock *From : predecessors(Block))
        if (!Inside.contains(From))
          Outside.insert(From);
      if (!Outside.empty())
        Choices.push_back(SplitBlockPredecessors(Block, Outside.getArrayRef(), ".choose"));
    }
    for (BasicBlock *Block : Watched) {
      Copies[Block] = Unwatched.emplace_back(CloneBasicBlock(Block, Copies, ".unwatched", &F));
      for (BasicBlock *Next : successors(Block))
        if (!Inside.contains(Next))
          Exits.insert(Next);
    }
    remapInstructionsInBlocks(Unwatched, Copies);

    for (BasicBlock *Exit : Exits)
      for (PHINode &Phi : Exit->phis())
        for (unsigned Index = 0, Count = Phi.getNumIncomingValues(); Index < Count; Index++)
          if (Value *From = Copies.lookup(Phi.getIncomingBlock(Index)))
            Phi.addIncoming(Phi.getIncomingValue(Index), cast<BasicBlock>(From));
    for (BasicBlock *Choice : Choices) {
      Instruction *Jump = Choice->getTerminator();
      BasicBlock *Next = Jump->getSuccessor(0);
      BuilderAt B(Jump);
      B.CreateCondBr(RT.isWatching(B), Next, cast<BasicBlock>(Copies[Next]),
                     outOfLine(F.getContext()));
      Jump->eraseFromParent();
    }
  }

  // Each use of a copied value gets the one that was computed on the way there.
  void joinValues() {
    DominatorTree Dominators(F);
    SmallVector<std::pair<Instruction *, Instruction *>> Pairs;
    for (auto [Block, Copy] : zip(Watched, Unwatched))
      for (auto [First, Second] : zip(*Block, *Copy))
        if (!First.use_empty() || !Second.use_empty())
          Pairs.emplace_back(&First, &Second);
    SSAUpdater Joined;
    for (auto [First, Second] : Pairs) {
      Joined.Initialize(First->getType(), First->getName());
      Joined.AddAvailableValue(First->getParent(), First);
      Joined.AddAvailableValue(Second->getParent(), Second);
      SmallVector<Use *> Uses(make_pointer_range(First->uses()));
      append_range(Uses, make_pointer_range(Second->uses()));
      for (Use *Used : Uses)
        if (Dominators.dominates(First, *Used))
          Used->set(First);
        else if (Dominators.dominates(Second, *Used))
          Used->set(Second);
        else
          Joined.RewriteUse(*Used);
    }
  }

  void assume(ArrayRef<BasicBlock *> Blocks, bool IsWatching) {
    SmallVector<Instruction *> Loads;
    SmallVector<BasicBlock *> Undecided;
    for (BasicBlock *Block : Blocks) {
      copy_if(make_pointer_range(*Block), std::back_inserter(Loads),
              [&](const Instruction *I) { return RT.loadsWatching(*I); });
      auto *Branch = dyn_cast<BranchInst>(Block->getTerminator());
      if (Branch && Branch->isConditional() && !isa<Constant>(Branch->getCondition()))
        Undecided.push_back(Block);
    }
    for (Instruction *Load : Loads) {
      replaceAndRecursivelySimplify(Load, ConstantInt::get(Load->getType(), IsWatching));
      Load->eraseFromParent();
    }
    for (BasicBlock *Block : Undecided)
      ConstantFoldTerminator(Block);
  }

  Function &F;
  const Runtime &RT;
  BlockSet Shared;
  SmallVector<BasicBlock *> Watched, Unwatched;
  ValueToValueMapTy Copies;
};

} // namespace

void makeCopies(Function &F, const Runtime &RT, ArrayRef<Instruction *> Shared,
                ArrayRef<BasicBlock *> QuietHeaders) {
  Copier(F, RT).run(Shared, QuietHeaders);
}

} // namespace ctxsan
