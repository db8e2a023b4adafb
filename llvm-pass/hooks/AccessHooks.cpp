#include "hooks/AccessHooks.h"

#include "hooks/LoopHooks.h"
#include "support/Options.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace ctxsan {
namespace {

uint32_t orderBits(AtomicOrdering Order) {
  return (isAcquireOrStronger(Order) ? CTXSAN_ATOMIC_ACQUIRES : 0) |
         (isReleaseOrStronger(Order) ? CTXSAN_ATOMIC_RELEASES : 0) |
         (Order == AtomicOrdering::SequentiallyConsistent ? CTXSAN_ATOMIC_SEQUENTIAL : 0);
}

// What an atomic access does; for a compare-exchange, if it succeeds.
uint32_t effectOf(const Instruction &I) {
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return CTXSAN_ATOMIC_LOADED | orderBits(Load->getOrdering());
  if (const auto *Store = dyn_cast<StoreInst>(&I))
    return CTXSAN_ATOMIC_STORED | orderBits(Store->getOrdering());
  const auto *Update = dyn_cast<AtomicRMWInst>(&I);
  return CTXSAN_ATOMIC_LOADED | CTXSAN_ATOMIC_STORED |
         orderBits(Update ? Update->getOrdering()
                          : cast<AtomicCmpXchgInst>(I).getSuccessOrdering());
}

class Emitter {
public:
  Emitter(Frame &Own, Instruction *Before)
      : Own(Own), RT(Own.runtime()), Layout(Before->getModule()->getDataLayout()), B(Before) {}

  void count(uint32_t Counter, Value *Step = nullptr) {
    Value *Address = Own.counter(B, Counter);
    B.CreateStore(B.CreateAdd(B.CreateLoad(B.getInt64Ty(), Address), Step ? Step : B.getInt64(1)),
                  Address);
  }

  void countIfWatching(uint32_t Counter) {
    count(Counter, RT.loadModule(B, B.getInt64Ty(), offsetof(ctxsan_module, watching)));
  }

  void emit(const Event &E) {
    switch (E.Kind) {
    case Event::Load:
    case Event::Store:
    case Event::Output:
      return access(E);
    case Event::Copy:
      return call("copy", {word(E.Address), word(E.Data), word(E.Size), handle(E)});
    case Event::Fill:
      return call("fill", {word(E.Address), word(E.Data), word(E.Size), handle(E)});
    case Event::MaskedLoad:
    case Event::MaskedStore:
      return masked(E);
    case Event::Atomic:
      return call("before_atomic", {word(E.Address), E.Size, oldValue(E)});
    case Event::Prefetch:
      return call("prefetch", {word(E.Address), handle(E)});
    case Event::Variable:
      return call("variable", {word(E.Address), variableSize(E), handle(E)});
    case Event::EscapingVariable:
      return call("escaping_variable", {word(E.Address), variableSize(E), handle(E)});
    case Event::Variadic:
      return call("variadic", {E.Address, Own.saved()});
    case Event::Iteration:
      return hookIteration(RT, B, E.Address);
    case Event::Fence:
      return call("fence", {B.getInt32(orderBits(cast<FenceInst>(E.I)->getOrdering()))});
    case Event::Take:
      return call("take", {word(E.Address), E.Size ? word(E.Size) : B.getInt64(0)});
    case Event::Unseen:
      return call("stored_unseen", {word(E.Address), word(E.Size)});
    case Event::Lend:
      return call("lend", {word(E.Address)});
    case Event::CallOut:
      return call("call_out", {});
    case Event::Storing:
      return call("operand_storing", {word(E.Address), E.Size});
    }
  }

  void finishAtomic(const Event &E) {
    Value *Did = B.getInt32(effectOf(*E.I));
    if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(E.I))
      Did = B.CreateSelect(
          B.CreateExtractValue(E.I, 1), Did,
          B.getInt32(CTXSAN_ATOMIC_LOADED | orderBits(Exchange->getFailureOrdering())));
    call("after_atomic", {word(E.Address), E.Size, handle(E), lane(E), oldValue(E), Did});
  }

  SmallVector<CallInst *> Inlinable;

private:
  void call(StringRef Hook, ArrayRef<Value *> Arguments) { RT.callHook(B, Hook, Arguments); }

  Value *word(Value *V) { return asWord(B, V); }

  Value *handle(const Event &E) {
    if (!Base)
      Base = Own.base(B);
    return B.CreateAdd(Base, B.getInt32(E.Site));
  }

  Value *lane(const Event &E) { return B.getInt32(laneOf(E.Type)); }
  Value *oldValue(const Event &E) { return Own.scratch(Layout.getTypeStoreSize(E.Type)); }

  Value *variableSize(const Event &E) {
    return B.CreateMul(word(E.Size), B.getInt64(Layout.getTypeAllocSize(E.Type)));
  }

  // The bits of a value, as the type that its hook takes.
  Value *bits(Value *V, Type *As) {
    if (!hasHooks(CTXSAN_HOOKS_VALUES))
      return UndefValue::get(As);
    if (V->getType()->isPtrOrPtrVectorTy())
      V = B.CreatePtrToInt(V, Layout.getIntPtrType(V->getType()));
    if (As->isVectorTy())
      return B.CreateBitCast(V, As);
    return B.CreateZExt(B.CreateBitCast(V, B.getIntNTy(Layout.getTypeSizeInBits(V->getType()))),
                        As);
  }

  Value *spill(Value *V) {
    Value *Scratch = Own.scratch(Layout.getTypeStoreSize(V->getType()));
    B.CreateAlignedStore(V, Scratch, Align(1));
    return Scratch;
  }

  void access(const Event &E) {
    bool IsLoad = E.Kind == Event::Load;
    if (E.isOperand())
      return call(IsLoad ? "operand_load" : "operand_stored",
                  {word(E.Address), E.Size, handle(E), lane(E)});
    if (OwnHook Hook; E.Data && (Hook = ownHook(E.Type, Layout))) {
      Type *Word = B.getInt64Ty(), *Bits = Hook.IsVector ? FixedVectorType::get(Word, 2) : Word;
      bool NeedsHandle = !IsLoad || hasHooks(CTXSAN_HOOKS_VALUES);
      Value *Handle = NeedsHandle ? handle(E) : UndefValue::get(B.getInt32Ty());
      CallInst *Call = RT.callHook(B, (IsLoad ? "load_" : "store_") + Hook.Kind,
                                   {word(E.Address), bits(E.Data, Bits), Handle});
      if (!Hook.IsVector)
        Inlinable.push_back(Call);
    } else if (IsLoad)
      call("load_range", {word(E.Address), E.Size, handle(E), lane(E)});
    else
      call("store_range", {word(E.Address), E.Size, handle(E), lane(E), spill(E.Data)});
  }

  // Packs the lanes that are on at the start of the scratch memory, as a compressing store does.
  Value *compress(const Event &E, unsigned Count, uint64_t LaneSize) {
    Value *Scratch = Own.scratch(Count * LaneSize), *Next = B.getInt64(0);
    for (unsigned Lane = 0; Lane < Count; Lane++) {
      B.CreateAlignedStore(B.CreateExtractElement(E.Data, Lane),
                           B.CreateGEP(E.Type->getScalarType(), Scratch, Next), Align(1));
      Next = B.CreateAdd(Next, word(B.CreateExtractElement(E.Mask, Lane)));
    }
    return Scratch;
  }

  void masked(const Event &E) {
    Type *LaneType = E.Type->getScalarType();
    uint64_t LaneSize = Layout.getTypeStoreSize(LaneType);
    unsigned Count = cast<FixedVectorType>(E.Mask->getType())->getNumElements();
    Value *None = Constant::getNullValue(B.getPtrTy());
    bool IsLoad = E.Kind == Event::MaskedLoad;
    auto Report = [&](Value *Address, Value *Mask, Value *Data) {
      call("masked", {word(Address), word(Mask), handle(E), lane(E), Data, B.getInt32(LaneSize)});
    };
    if (auto *Addresses = dyn_cast<FixedVectorType>(E.Address->getType())) {
      for (unsigned Lane = 0; Lane < Addresses->getNumElements(); Lane++)
        Report(B.CreateExtractElement(E.Address, Lane), B.CreateExtractElement(E.Mask, Lane),
               IsLoad ? None : spill(B.CreateExtractElement(E.Data, Lane)));
      return;
    }
    Value *Mask = B.CreateBitCast(E.Mask, B.getIntNTy(Count));
    Intrinsic::ID Which = cast<IntrinsicInst>(E.I)->getIntrinsicID();
    if (Which == Intrinsic::masked_expandload || Which == Intrinsic::masked_compressstore) {
      Value *Size =
          B.CreateMul(word(B.CreateUnaryIntrinsic(Intrinsic::ctpop, Mask)), B.getInt64(LaneSize));
      if (IsLoad)
        return call("load_range", {word(E.Address), Size, handle(E), lane(E)});
      return call("store_range",
                  {word(E.Address), Size, handle(E), lane(E), compress(E, Count, LaneSize)});
    }
    Value *Data = IsLoad ? None : spill(E.Data);
    for (unsigned First = 0; First < Count; First += 64)
      Report(offsetBy(B, E.Address, First * LaneSize), First ? B.CreateLShr(Mask, First) : Mask,
             IsLoad ? None : offsetBy(B, Data, First * LaneSize));
  }

  Frame &Own;
  Runtime &RT;
  const DataLayout &Layout;
  BuilderAt B;
  Value *Base = nullptr;
};

} // namespace

SmallVector<CallInst *> hookGroup(Frame &Own, const Group &G) {
  if (G.Members.empty() && G.Counter) {
    Emitter(Own, G.Before).countIfWatching(*G.Counter);
    return {};
  }
  BuilderAt B(G.Before);
  Value *Watching = Own.runtime().isWatching(B);
  Emitter Hooks(Own, insertIf(Watching, G.Before, outOfLine(G.Before->getContext())));
  if (G.Counter)
    Hooks.count(*G.Counter);
  for (const Event &E : G.Members) {
    Hooks.emit(E);
    if (E.Kind == Event::Atomic)
      Emitter(Own, insertIf(Watching, E.I->getNextNode(), outOfLine(G.Before->getContext())))
          .finishAtomic(E);
  }
  return Hooks.Inlinable;
}

void bindAccessHooks(Module &M, const Runtime &RT) {
  auto Bind = [&](StringRef Name, size_t Offset) {
    Function *Hook = M.getFunction(("__ctxsan_" + Name).str());
    if (!Hook)
      return;
    for (User *Each : make_early_inc_range(Hook->users())) {
      auto *Call = cast<CallInst>(Each);
      BuilderAt B(Call);
      // Not volatile, so that x86 can call through memory.
      Call->setCalledOperand(B.CreateLoad(B.getPtrTy(), offsetBy(B, RT.module(), Offset), Name));
      Call->setDoesNotThrow();
    }
    Hook->eraseFromParent();
  };
#define BIND(Kind, ...)                                                                            \
  Bind("load_" #Kind, offsetof(ctxsan_module, hooks.load_##Kind));                                 \
  Bind("store_" #Kind, offsetof(ctxsan_module, hooks.store_##Kind));
  CTXSAN_EACH_SCALAR(BIND)
  CTXSAN_EACH_VECTOR(BIND)
}

} // namespace ctxsan
