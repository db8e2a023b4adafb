#include "hooks/Clock.h"

#include "llvm/Analysis/CFG.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace ctxsan {

static constexpr size_t Budget = offsetof(ctxsan_tls, budget);

// Any clock gives each access the same chance to be sampled; one that follows the work gives
// steady totals. Only part of a large body runs each time, but a block runs whole.
static uint64_t workOf(ArrayRef<BasicBlock *> Blocks) {
  constexpr uint64_t LongestPath = 64, LargestBlock = 1024; // Less than the runtime ever grants.
  uint64_t All = 0, Largest = 0;
  for (const BasicBlock *Block : Blocks) {
    uint64_t Size = Block->size();
    All += Size;
    Largest = std::max(Largest, Size);
  }
  return std::max(std::min(All, LongestPath), std::min(Largest, LargestBlock));
}

bool prepareQuietLoop(Loop &L, DominatorTree &Dominators, LoopInfo &Loops) {
  if (any_of(L.blocks(), [](BasicBlock *Block) { return Block->hasAddressTaken(); }) ||
      !L.isSafeToClone() || L.getHeader()->isEHPad())
    return false;
  if (!L.getLoopPreheader() && !InsertPreheaderForLoop(&L, &Dominators, &Loops, nullptr, false))
    return false;
  formDedicatedExitBlocks(&L, &Dominators, &Loops, nullptr, false);
  return L.hasDedicatedExits();
}

SmallVector<Tick> findTicks(Function &F, const LoopInfo &Loops, ArrayRef<Loop *> Quiet,
                            bool Calls) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  FindFunctionBackedges(F, BackEdges);
  SmallPtrSet<const BasicBlock *, 16> Heads;
  for (auto [From, To] : BackEdges)
    Heads.insert(To);
  for (const Loop *L : Quiet)
    Heads.erase(L->getHeader());
  if (Calls)
    Heads.insert(&F.getEntryBlock());

  SmallVector<Tick> Ticks;
  for (BasicBlock &Block : F)
    if (Heads.contains(&Block)) {
      constexpr uint64_t Typical = 24;
      const Loop *L = Loops.getLoopFor(&Block);
      Ticks.push_back(
          {&*Block.getFirstNonPHIOrDbgOrAlloca(), L ? workOf(L->getBlocks()) : Typical});
    }
  return Ticks;
}

CallInst *insertTick(Runtime &RT, const Tick &T) {
  BuilderAt B(T.Before);
  Value *Left = B.CreateSub(RT.loadTls(B, Budget), B.getInt64(T.Work));
  RT.storeTls(B, Budget, Left);
  BuilderAt Spent(insertIf(B.CreateIsNeg(Left), T.Before, rarely(B.getContext())));
  return RT.callPreserving(Spent, "tick", {});
}

void tickInRegister(Runtime &RT, Loop &L) {
  BasicBlock *Header = L.getHeader(), *Preheader = L.getLoopPreheader();
  Function &F = *Header->getParent();
  SmallVector<BasicBlock *> Exits;
  L.getUniqueExitBlocks(Exits);
  uint64_t Work = workOf(L.getBlocks());

  // The loop starts, and resumes after a tick, at a block where Copies.h can choose its copy.
  auto *Choose = BasicBlock::Create(F.getContext(), "ctx.choose", &F, Header);
  Preheader->getTerminator()->replaceSuccessorWith(Header, Choose);
  Header->replacePhiUsesWith(Preheader, Choose);
  BuilderAt Chooser(Builder(Choose).CreateBr(Header));
  SmallVector<std::pair<PHINode *, PHINode *>> Carried;
  for (PHINode &InLoop : Header->phis()) {
    PHINode *Start = Chooser.CreatePHI(InLoop.getType(), 3);
    Start->addIncoming(InLoop.getIncomingValueForBlock(Choose), Preheader);
    InLoop.setIncomingValueForBlock(Choose, Start);
    Carried.emplace_back(Start, &InLoop);
  }
  Value *Initial = RT.loadTls(Chooser, Budget);

  BasicBlock *Body = Header->splitBasicBlock(Header->getFirstInsertionPt(), "ctx.iteration");
  auto *Spent = BasicBlock::Create(F.getContext(), "ctx.tick", &F);
  BuilderAt B(Header->getTerminator());
  PHINode *Before = B.CreatePHI(B.getInt64Ty(), 2, "ctx.budget");
  Value *Left = B.CreateSub(Before, B.getInt64(Work));
  for (BasicBlock *From : predecessors(Header))
    Before->addIncoming(From == Choose ? Initial : Left, From);
  B.CreateCondBr(B.CreateIsNeg(Left), Spent, Body, rarely(F.getContext()));
  Header->getTerminator()->eraseFromParent();
  B.SetInsertPoint(Spent);
  RT.storeTls(B, Budget, Before);
  RT.callPreserving(B, "tick", {});
  B.CreateBr(Choose);
  for (auto [Start, InLoop] : Carried)
    Start->addIncoming(InLoop, Spent);

  for (BasicBlock *Exit : Exits) {
    PHINode *Final = Builder(Exit, Exit->begin()).CreatePHI(B.getInt64Ty(), 2);
    for (BasicBlock *From : predecessors(Exit))
      Final->addIncoming(Left, From);
    BuilderAt After(&*Exit->getFirstInsertionPt());
    RT.storeTls(After, Budget, Final);
  }
}

void spendOnLibraryCalls(Runtime &RT, ArrayRef<CallSite> Calls) {
  constexpr uint64_t Typical = 128;
  for (const CallSite &Site : Calls)
    if (Site.IsLibrary && Site.MayLeave) {
      BuilderAt B(Site.Call);
      RT.storeTls(B, Budget, B.CreateSub(RT.loadTls(B, Budget), B.getInt64(Typical)));
    }
}

void countLengths(Frame &Own, ArrayRef<LengthCount> Lengths) {
  Runtime &RT = Own.runtime();
  for (const LengthCount &Each : Lengths) {
    BuilderAt B(Each.Before);
    Value *Weight = weighLength(B, Each.Length), *Watching = RT.isWatching(B);
    Value *Step = B.CreateSelect(Watching, Weight, B.getInt64(0));
    if (Each.MayBeLong) {
      BasicBlock *Short = Each.Before->getParent();
      Value *Size = B.CreateZExtOrTrunc(Each.Length, B.getInt64Ty());
      Value *Tells = B.CreateOr(B.CreateICmpUGE(Size, B.getInt64(CTXSAN_LONG_COPY)),
                                RT.hasMode(B, B.getInt32(CTXSAN_MODE_BURST)));
      BuilderAt Long(insertIf(Tells, Each.Before, rarely(B.getContext())));
      Value *Handle = Each.Site ? Own.handle(Long, Each.Site) : B.getInt32(0);
      Value *Told = RT.callPreserving(
          Long, "weigh_copy", {Size, Weight, Handle, Long.CreateZExt(Watching, B.getInt64Ty())},
          B.getInt64Ty());
      PHINode *Either = BuilderAt(Each.Before).CreatePHI(B.getInt64Ty(), 2);
      Either->addIncoming(Step, Short);
      Either->addIncoming(Told, Long.GetInsertBlock());
      Step = Either;
    }
    BuilderAt Add(Each.Before);
    Value *Counter = Own.counter(Add, Each.Counter);
    Add.CreateStore(Add.CreateAdd(Add.CreateLoad(B.getInt64Ty(), Counter), Step), Counter);
  }
}

} // namespace ctxsan
