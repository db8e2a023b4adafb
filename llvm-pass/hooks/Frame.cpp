#include "hooks/Frame.h"

#include "source/Names.h"
#include "support/Options.h"

using namespace llvm;

namespace ctxsan {

static constexpr size_t CallWord = offsetof(ctxsan_tls, call);

// Lets the runtime tell, from a function's address alone, that it is instrumented.
static void mark(Function &F) {
  uint64_t Size = std::max<uint64_t>(CTXSAN_MARK_OFFSET, F.getAlign().valueOrOne().value());
  SmallVector<uint32_t> Words;
  while (Words.size() * sizeof Words[0] < Size)
    Words.append({CTXSAN_MARK_MAGIC, symbolHash(F)});
  F.setPrefixData(ConstantDataArray::get(F.getContext(), Words));
}

Frame::Frame(Function &F, Runtime &RT, Constant *Key, uint32_t SlotCount)
    : F(F), RT(RT), SlotCount(SlotCount) {
  mark(F);
  LLVMContext &Context = F.getContext();
  BasicBlock *Entry = &F.getEntryBlock();
  BasicBlock *Body = Entry->splitBasicBlock(Entry->getFirstNonPHIOrDbgOrAlloca(), "ctx.body");
  auto *HasCall = BasicBlock::Create(Context, "ctx.slot", &F, Body);
  auto *HasChild = BasicBlock::Create(Context, "ctx.child", &F, Body);
  auto *Miss = BasicBlock::Create(Context, "ctx.enter", &F);
  Entry->getTerminator()->eraseFromParent();

  Builder B(Entry);
  if (DISubprogram *Routine = F.getSubprogram())
    B.SetCurrentDebugLocation(DILocation::get(Context, Routine->getScopeLine(), 0, Routine));
  Value *Found = RT.loadTls(B, CallWord);
  Value *Slot = B.CreateAnd(Found, CTXSAN_CALL_SLOT);
  B.CreateCondBr(B.CreateIsNull(Slot), Miss, HasCall, rarely(Context));
  B.SetInsertPoint(HasCall);
  Value *Child = B.CreateLoad(B.getPtrTy(), B.CreateIntToPtr(Slot, B.getPtrTy()));
  B.CreateCondBr(B.CreateIsNull(Child), Miss, HasChild, rarely(Context));
  B.SetInsertPoint(HasChild);
  B.CreateCondBr(B.CreateICmpNE(B.CreateLoad(B.getPtrTy(), Child), Key), Miss, Body,
                 rarely(Context));

  B.SetInsertPoint(Miss);
  Value *ReturnSlot = B.CreateIntrinsic(Intrinsic::addressofreturnaddress, {B.getPtrTy()}, {});
  Value *Entered = RT.callPreserving(B, "enter", {Key, ReturnSlot}, B.getPtrTy());
  Value *Adjusted = RT.loadTls(B, CallWord);
  B.CreateBr(Body);

  DebugLoc Start = B.getCurrentDebugLocation();
  B.SetInsertPoint(Body, Body->begin());
  B.SetCurrentDebugLocation(Start);
  Address = B.CreatePHI(B.getPtrTy(), 2, "ctx.frame");
  Address->addIncoming(Child, HasChild);
  Address->addIncoming(Entered, Miss);
  Saved = B.CreatePHI(B.getInt64Ty(), 2, "ctx.saved");
  Saved->addIncoming(Found, HasChild);
  Saved->addIncoming(Adjusted, Miss);
  publish(B, 0);
  announce(&*B.GetInsertPoint(), "called");
}

void Frame::announce(Instruction *Before, StringRef Hook) const {
  if (!hasHooks(CTXSAN_HOOKS_CALLS))
    return;
  BuilderAt B(Before);
  RT.callHook(B, Hook, base(B));
}

Value *Frame::base(Builder &B) const {
  return B.CreateLoad(B.getInt32Ty(), offsetBy(B, Address, offsetof(ctxsan_frame, base)));
}

Value *Frame::handle(Builder &B, uint32_t Site) const {
  return B.CreateAdd(base(B), B.getInt32(Site));
}

static uint64_t slotOffset(uint64_t Index) { return sizeof(ctxsan_frame) + Index * sizeof(void *); }

Value *Frame::counter(Builder &B, uint32_t Index) const {
  return offsetBy(B, Address, slotOffset(SlotCount) + Index * sizeof(uint64_t));
}

void Frame::publish(Builder &B, uint32_t Site, uint64_t Flags) const {
  uint64_t Offset = (uint64_t{Site} << CTXSAN_CALL_INDEX_SHIFT) + slotOffset(Site) + Flags;
  RT.storeTls(B, CallWord,
              B.CreateAdd(B.CreatePtrToInt(Address, B.getInt64Ty()), B.getInt64(Offset)));
}

Value *Frame::scratch(uint64_t Size) {
  Builder B(&F.getEntryBlock(), F.getEntryBlock().begin());
  if (!Scratch) {
    Scratch = B.CreateAlloca(ArrayType::get(B.getInt8Ty(), Size), nullptr, "ctx.scratch");
    Scratch->setAlignment(Align(sizeof(uint64_t)));
  } else if (Scratch->getAllocatedType()->getArrayNumElements() < Size) {
    Scratch->setAllocatedType(ArrayType::get(B.getInt8Ty(), Size));
  }
  return Scratch;
}

void Frame::leave(Instruction *Before, Value *Result) {
  announce(Before, "returning");
  BuilderAt B(Before);
  RT.storeTls(B, CallWord, Saved);
  Value *Notify = B.CreateIsNotNull(B.CreateAnd(Saved, CTXSAN_CALL_NOTIFY));
  BuilderAt Slow(insertIf(Notify, Before, rarely(F.getContext())));
  SmallVector<Value *> Words;
  if (Result)
    addPointerWords(Slow, Result, Words);
  Words.resize(2, B.getInt64(0)); // No more are returned in registers.
  RT.callPreserving(Slow, "leave", {Saved, Words[0], Words[1]});
}

void Frame::hookReturns(ArrayRef<ReturnInst *> Returns) {
  if (Returns.empty())
    return;
  ReturnInst *Last = Returns.front();
  if (Returns.size() > 1) {
    Builder B(BasicBlock::Create(F.getContext(), "ctx.exit", &F));
    B.SetCurrentDebugLocation(Last->getDebugLoc());
    PHINode *Result = Last->getReturnValue() ? B.CreatePHI(F.getReturnType(), 2) : nullptr;
    Last = Result ? B.CreateRet(Result) : B.CreateRetVoid();
    for (ReturnInst *Return : Returns) {
      if (Result)
        Result->addIncoming(Return->getReturnValue(), Return->getParent());
      BuilderAt(Return).CreateBr(Last->getParent());
      Return->eraseFromParent();
    }
  }
  leave(Last, Last->getReturnValue());
}

} // namespace ctxsan
