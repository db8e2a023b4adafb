#include "hooks/Queue.h"

#include "ctxsan/client.h"
#include "support/Options.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace ctxsan {
namespace {

cl::opt<bool> InlineQueue("ctxsan-inline-queue", cl::desc("Queue the events of loops in line"));

// A hook's call, and the constant part of its step's key.
struct Step {
  CallInst *Call;
  uint64_t Key;
};
using Run = SmallVector<Step, 4>;

uint64_t keyOf(ctxsan_step_kind Kind, uint64_t Size) {
  return Size << 32 | static_cast<uint64_t>(Kind) << CTXSAN_CONTEXT_BITS;
}

// 0 unless it calls a hook that has a step.
uint64_t keyOf(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  StringRef Name = Call && Call->getCalledFunction() ? Call->getCalledFunction()->getName() : "";
  if (Name == "__ctxsan_branch")
    return keyOf(CTXSAN_STEP_BRANCH, 0);
  bool IsLoad = Name.consume_front("__ctxsan_load_");
  if (!IsLoad && !Name.consume_front("__ctxsan_store_"))
    return 0;
#define SCALAR(Kind, Size, Lane) .Case(#Kind, Size)
#define VECTOR(Kind, Unit, Lane) .Case(#Kind, sizeof(ctxsan_bits128))
  uint64_t Size =
      StringSwitch<uint64_t>(Name) CTXSAN_EACH_SCALAR(SCALAR) CTXSAN_EACH_VECTOR(VECTOR).Default(0);
  return Size ? keyOf(IsLoad ? CTXSAN_STEP_LOAD : CTXSAN_STEP_STORE, Size) : 0;
}

// Hooks with no side effect between them can all run where the last one does.
void findRuns(BasicBlock &Block, std::vector<Run> &Runs) {
  bool IsOpen = false;
  for (Instruction &I : Block) {
    uint64_t Key = keyOf(I);
    if (Key && (!IsOpen || Runs.back().size() == CTXSAN_QUEUE_SLACK))
      Runs.emplace_back();
    if (Key)
      Runs.back().push_back({cast<CallInst>(&I), Key});
    IsOpen = Key || (IsOpen && !I.mayHaveSideEffects());
  }
}

void writeStep(Builder &B, Value *Where, const Step &Each) {
  auto Argument = [&](unsigned Index) { return Each.Call->getArgOperand(Index); };
  bool IsBranch = Each.Key == keyOf(CTXSAN_STEP_BRANCH, 0);
  Value *Context = IsBranch ? B.CreateAdd(Argument(0), Argument(1)) : Argument(2);
  Value *Key = B.CreateAdd(B.CreateZExt(Context, B.getInt64Ty()), B.getInt64(Each.Key));
  if (IsBranch)
    Key = B.CreateAdd(Key, B.CreateShl(Argument(3), 32));
  else
    B.CreateStore(Argument(0), offsetBy(B, Where, offsetof(ctxsan_step, address)), true);
  B.CreateStore(Key, offsetBy(B, Where, offsetof(ctxsan_step, key)), true);
}

// One instruction, so that no signal splits it.
void advance(Builder &B, Value *Word, uint64_t Bytes) {
  if (!Triple(B.GetInsertBlock()->getModule()->getTargetTriple()).isX86()) {
    B.CreateAtomicRMW(AtomicRMWInst::Add, Word, B.getInt64(Bytes), Align(8),
                      AtomicOrdering::Monotonic, SyncScope::SingleThread);
    return;
  }
  auto *Type = FunctionType::get(B.getVoidTy(), {B.getPtrTy(), B.getInt64Ty()}, false);
  CallInst *Add = B.CreateCall(InlineAsm::get(Type, "addq $1, $0", "=*m,i,~{flags}", true),
                               {Word, B.getInt64(Bytes)});
  Add->addParamAttr(0, Attribute::get(B.getContext(), Attribute::ElementType, B.getInt64Ty()));
}

void inlineRun(const Run &Steps, Runtime &RT) {
  CallInst *Last = Steps.back().Call;
  BuilderAt B(Last);
  Value *Next = RT.loadTls(B, offsetof(ctxsan_tls, next_step));
  Value *IsFull = B.CreateICmpUGE(Next, RT.loadTls(B, offsetof(ctxsan_tls, steps_end)));
  Instruction *Slow = nullptr, *Fast = nullptr;
  SplitBlockAndInsertIfThenElse(IsFull, Last->getIterator(), &Slow, &Fast, rarely(B.getContext()));
  B.SetInsertPoint(Fast);
  Value *First = B.CreateIntToPtr(Next, B.getPtrTy());
  for (auto [Index, Each] : enumerate(Steps)) {
    writeStep(B, offsetBy(B, First, Index * sizeof(ctxsan_step)), Each);
    Each.Call->moveBefore(*Slow->getParent(), Slow->getIterator());
  }
  advance(B, RT.tlsAddress(B, offsetof(ctxsan_tls, next_step)), Steps.size() * sizeof(ctxsan_step));
}

} // namespace

void inlineQueue(Function &F, Runtime &RT) {
  if (!InlineQueue || F.hasOptSize() || !Optimize || F.hasOptNone())
    return;
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  std::vector<Run> Runs;
  for (BasicBlock &Block : F)
    if (Loops.getLoopFor(&Block))
      findRuns(Block, Runs);
  for (const Run &Steps : reverse(Runs))
    inlineRun(Steps, RT);
}

} // namespace ctxsan
