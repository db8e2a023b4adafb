#include "hooks/CallHooks.h"

#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace ctxsan {

// An argument or a result, as a model reads it: 0 unless it is a pointer or a number.
static Value *signedWord(Builder &B, Value *V) {
  if (V->getType()->isPointerTy())
    return B.CreatePtrToInt(V, B.getInt64Ty());
  if (V->getType()->isIntegerTy())
    return B.CreateIntCast(V, B.getInt64Ty(), !V->getType()->isIntegerTy(1));
  if (V->getType()->isFloatTy() || V->getType()->isDoubleTy())
    return B.CreateZExt(B.CreateBitCast(V, B.getIntNTy(V->getType()->getScalarSizeInBits())),
                        B.getInt64Ty());
  return B.getInt64(0);
}

// On AArch64 a small structure is one argument. Its words follow the others.
static bool isInParts(const Value *Argument) {
  return Argument->getType()->isAggregateType() && Argument->getType()->getNumContainedTypes() &&
         !Argument->getType()->getContainedType(0)->isFloatingPointTy();
}

static unsigned passedArguments(const CallBase &Call) {
  return std::min<size_t>(Call.arg_size() + 2 * count_if(Call.args(), isInParts), CTXSAN_MAX_ARGS);
}

static Value *shapeOf(Builder &B, const CallBase &Call) {
  uint64_t Shape = passedArguments(Call);
  for (unsigned Index = 0; Index < std::min(Call.arg_size(), CTXSAN_MAX_ARGS); Index++)
    if (Call.getArgOperand(Index)->getType()->isPointerTy())
      Shape |= uint64_t{1} << (CTXSAN_SHAPE_COUNT_BITS + Index);
  return B.getInt64(Shape);
}

static Value *recordOf(Frame &Own, const CallBase &Call) {
  return Own.scratch(sizeof(ctxsan_call) + passedArguments(Call) * sizeof(uint64_t));
}

// Returns whether the runtime wants the hook after the call.
static Value *hookBefore(Frame &Own, const CallSite &Site) {
  CallBase &Call = *Site.Call;
  Runtime &RT = Own.runtime();
  BuilderAt B(&Call);
  Value *Callee = Constant::getNullValue(B.getPtrTy()), *Target = Call.getCalledOperand();
  Value *Wanted = nullptr;
  if (auto *Symbol = dyn_cast<GlobalValue>(Target)) {
    Target = std::exchange(Callee, RT.callee(*Symbol));
    Value *Mask = B.CreateLoad(B.getInt32Ty(), offsetBy(B, Callee, offsetof(ctxsan_callee, mask)));
    Wanted = RT.hasMode(B, Mask);
  } else {
    Wanted = RT.isWatching(B);
  }
  BasicBlock *Skipped = Call.getParent();
  BuilderAt Hook(insertIf(Wanted, &Call, outOfLine(Call.getContext())));
  Value *Record = recordOf(Own, Call);
  SmallVector<Value *> Words;
  for (Value *Argument : Call.args())
    Words.push_back(Argument->isSwiftError() ? B.getInt64(0) : signedWord(Hook, Argument));
  for (Value *Argument : make_filter_range(Call.args(), isInParts))
    addPointerWords(Hook, Argument, Words);
  Words.resize(std::max<size_t>(Words.size(), passedArguments(Call)), B.getInt64(0));
  for (auto [Index, Word] : enumerate(Words))
    if (Index < passedArguments(Call))
      Hook.CreateStore(Word,
                       offsetBy(Hook, Record, sizeof(ctxsan_call) + Index * sizeof(uint64_t)));
    else if (!isa<ConstantInt>(Word))
      RT.callHook(Hook, "lend", Word);
  Value *Handle = Own.handle(Hook, Site.Site);
  Value *Answer = RT.callPreserving(
      Hook, "before_call", {Callee, Target, Record, shapeOf(B, Call), Handle}, B.getInt32Ty());
  PHINode *Follow = BuilderAt(&Call).CreatePHI(B.getInt32Ty(), 2, "ctx.follow");
  Follow->addIncoming(B.getInt32(0), Skipped);
  Follow->addIncoming(Answer, Hook.GetInsertBlock());
  return Follow;
}

// Where code goes that runs when the call has returned.
static Instruction *continuation(CallBase &Call) {
  auto *Invoke = dyn_cast<InvokeInst>(&Call);
  if (!Invoke)
    return Call.getNextNode();
  BasicBlock *Next = Invoke->getNormalDest();
  Builder B(BasicBlock::Create(Call.getContext(), "ctx.returned", Call.getFunction(), Next));
  B.SetCurrentDebugLocation(Call.getDebugLoc());
  Next->replacePhiUsesWith(Call.getParent(), B.GetInsertBlock());
  Invoke->setNormalDest(B.GetInsertBlock());
  return B.CreateBr(Next);
}

static void hookAfter(Frame &Own, const CallSite &Site, Value *Follow) {
  CallBase &Call = *Site.Call;
  Instruction *Next = continuation(Call);
  BuilderAt B(
      insertIf(BuilderAt(Next).CreateIsNotNull(Follow), Next, outOfLine(Call.getContext())));
  Value *Handle = Own.handle(B, Site.Site);
  Own.runtime().callPreserving(
      B, "after_call", {recordOf(Own, Call), shapeOf(B, Call), Handle, signedWord(B, &Call)});
}

// Adds a copy of a tail call that stays a jump, and makes the original an ordinary call.
static ReturnInst *addJump(Frame &Own, CallInst &Call, Value *Follow) {
  BuilderAt B(&Call);
  Value *Flags = B.CreateAnd(B.CreateTrunc(Own.saved(), B.getInt32Ty()),
                             CTXSAN_CALL_TAIL | CTXSAN_CALL_NOTIFY);
  Value *InChain = B.CreateICmpEQ(Flags, B.getInt32(CTXSAN_CALL_TAIL));
  if (Follow)
    InChain = B.CreateAnd(InChain, B.CreateIsNull(Follow));
  Value *Result = cast<ReturnInst>(Call.getParent()->getTerminator())->getReturnValue();
  Instruction *End = SplitBlockAndInsertIfThen(InChain, Call.getIterator(), true);
  Own.announce(End, "returning");
  BuilderAt Jump(End);
  Instruction *Copy = Jump.Insert(Call.clone());
  ReturnInst *Return =
      Result ? Jump.CreateRet(Result == &Call ? Copy : Result) : Jump.CreateRetVoid();
  End->eraseFromParent();
  Call.setTailCallKind(CallInst::TCK_NoTail);
  return Return;
}

// Returns the return that follows a jump, if the call has one.
static ReturnInst *hookCall(Frame &Own, const CallSite &Site) {
  CallBase &Call = *Site.Call;
  // The callee's hooks read what is stored here, however pure it was.
  Call.removeFnAttr(Attribute::Memory);
  if (Function *Callee = Call.getCalledFunction(); Callee && Callee->doesNotAccessMemory())
    Callee->removeFnAttr(Attribute::Memory);

  // A thunk that forwards variadic arguments has no way to make an ordinary call.
  bool MustJump = Call.isMustTailCall() && Call.getFunction()->isVarArg();
  Value *Follow = Site.MayLeave ? hookBefore(Own, Site) : nullptr;
  if (MustJump)
    Own.leave(&Call, nullptr);
  BuilderAt B(&Call);
  if (!isa<GlobalValue>(Call.getCalledOperand()))
    Own.runtime().storeTls(B, offsetof(ctxsan_tls, target), Call.getCalledOperand());
  Own.publish(B, Site.Site, Site.IsTail && !MustJump ? CTXSAN_CALL_TAIL : 0);
  if (MustJump)
    return cast<ReturnInst>(Call.getParent()->getTerminator());

  ReturnInst *AfterJump = Site.IsTail ? addJump(Own, cast<CallInst>(Call), Follow) : nullptr;
  if (Call.hasFnAttr(Attribute::ReturnsTwice)) {
    BuilderAt After(continuation(Call));
    Own.publish(After, 0);
  } else if (Follow && !Call.doesNotReturn()) {
    hookAfter(Own, Site, Follow);
  }
  return AfterJump;
}

void hookCallsAndReturns(Function &F, Frame &Own, ArrayRef<CallSite> Calls) {
  SmallPtrSet<ReturnInst *, 4> AfterJumps;
  for (const CallSite &Site : reverse(Calls))
    if (ReturnInst *Return = hookCall(Own, Site))
      AfterJumps.insert(Return);

  SmallVector<ReturnInst *> Returns;
  for (BasicBlock &Block : F) {
    if (auto *Return = dyn_cast<ReturnInst>(Block.getTerminator()))
      if (!AfterJumps.contains(Return) && !Block.getTerminatingMustTailCall())
        Returns.push_back(Return);
    if (Block.isLandingPad()) { // Or a signal would land under the code that threw.
      BuilderAt B(&*Block.getFirstInsertionPt());
      Own.publish(B, 0);
    }
  }
  Own.hookReturns(Returns);
}

} // namespace ctxsan
