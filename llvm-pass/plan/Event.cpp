// Unlike ThreadSanitizer's pass, this drops no access: a load that is not seen makes a live store
// look dead.
#include "plan/Event.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace ctxsan {

ctxsan_lane laneOf(Type *Type) {
  switch (Type ? Type->getScalarType()->getTypeID() : Type::VoidTyID) {
  case Type::IntegerTyID:
    return CTXSAN_LANE_INTEGER;
  case Type::PointerTyID:
    return CTXSAN_LANE_POINTER;
  case Type::HalfTyID:
    return CTXSAN_LANE_HALF;
  case Type::BFloatTyID:
    return CTXSAN_LANE_BFLOAT;
  case Type::FloatTyID:
    return CTXSAN_LANE_FLOAT;
  case Type::DoubleTyID:
    return CTXSAN_LANE_DOUBLE;
  case Type::X86_FP80TyID:
    return CTXSAN_LANE_EXTENDED;
  case Type::FP128TyID:
    return CTXSAN_LANE_QUAD;
  default:
    return CTXSAN_LANE_BYTES;
  }
}

OwnHook ownHook(Type *Type, const DataLayout &Layout) {
  ctxsan_lane Lane = laneOf(Type) == CTXSAN_LANE_POINTER ? CTXSAN_LANE_INTEGER : laneOf(Type);
  bool IsVector = Layout.getTypeSizeInBits(Type) == 8 * sizeof(ctxsan_bits128);
  uint64_t Size = !IsVector                           ? Layout.getTypeStoreSize(Type)
                  : Type->getScalarSizeInBits() == 32 ? 4
                                                      : 8;
#define MATCH(kind, size, lane)                                                                    \
  if (Size == (size) && Lane == (lane))                                                            \
    return {#kind, IsVector};
  if (IsVector) {
    CTXSAN_EACH_VECTOR(MATCH)
  } else {
    CTXSAN_EACH_SCALAR(MATCH)
  }
  return {};
}

static Value *bytes(const Instruction &I, uint64_t Size) {
  return ConstantInt::get(Type::getInt64Ty(I.getContext()), Size);
}

static Event access(Event::KindType Kind, Instruction &I, Value *Address, Type *Type, Value *Data) {
  TypeSize Size = I.getModule()->getDataLayout().getTypeStoreSize(Type);
  if (Size.isScalable())
    return {Event::Take, &I, Address};
  return {Kind, &I, Address, bytes(I, Size), Type, Data};
}

// Whether code outside this function may come to hold the variable's address.
static bool escapes(Value &Variable) {
  SmallSetVector<Value *, 8> Pointers;
  Pointers.insert(&Variable);
  for (size_t Next = 0; Next < Pointers.size(); Next++)
    for (Use &Used : Pointers[Next]->uses()) {
      auto *User = cast<Instruction>(Used.getUser());
      if (isa<GetElementPtrInst, PHINode, SelectInst>(User))
        Pointers.insert(User);
      else if (isa<StoreInst>(User)
                   ? Used.getOperandNo() == 0
                   : !isa<LoadInst, ICmpInst, MemIntrinsic>(User) && !User->isLifetimeStartOrEnd())
        return true;
    }
  return false;
}

static Event variable(Instruction &I, Value &Address, Type *Type, Value *Count) {
  return {escapes(Address) ? Event::EscapingVariable : Event::Variable, &I, &Address, Count, Type};
}

static void addVariable(Instruction &I, AllocaInst &Alloca, Events &Found) {
  if (Alloca.isSwiftError() || Alloca.getAllocatedType()->isScalableTy())
    return;
  Found.push_back(variable(I, Alloca, Alloca.getAllocatedType(), Alloca.getArraySize()));
  if (Found.back().Kind == Event::EscapingVariable)
    Alloca.setAlignment(std::max(Alloca.getAlign(), Align(8)));
}

static bool hasLifetimeMarker(const AllocaInst &Alloca) {
  return any_of(Alloca.users(), [](const User *U) {
    const auto *Call = dyn_cast<IntrinsicInst>(U);
    return Call && Call->getIntrinsicID() == Intrinsic::lifetime_start;
  });
}

Events entryEvents(Function &F, Instruction &First) {
  Events Found;
  for (Argument &Parameter : F.args())
    if (Parameter.hasByValAttr()) {
      Type *Copied = Parameter.getParamByValType();
      Found.push_back(variable(First, Parameter, Copied, bytes(First, 1)));
      Found.push_back(access(Event::Unseen, First, &Parameter, Copied, nullptr));
    }
  for (Instruction &I : F.getEntryBlock())
    if (auto *Alloca = dyn_cast<AllocaInst>(&I))
      if (Alloca->isStaticAlloca() && !hasLifetimeMarker(*Alloca))
        addVariable(First, *Alloca, Found);
  return Found;
}

void markInlinedVariables(Module &M) {
  for (Function &F : M) {
    if (F.isDeclaration() || !F.hasFnAttribute(Attribute::AlwaysInline))
      continue;
    BasicBlock &Entry = F.getEntryBlock();
    IRBuilder<> B(&Entry, Entry.getFirstNonPHIOrDbgOrAlloca());
    for (Instruction &I : make_range(Entry.begin(), B.GetInsertPoint()))
      if (auto *Alloca = dyn_cast<AllocaInst>(&I); Alloca && !hasLifetimeMarker(*Alloca))
        B.CreateLifetimeStart(Alloca);
  }
}

// With a memory clobber, assembly is code with no model. A bare compiler barrier is no code at all.
static void addAssembly(CallBase &Call, const InlineAsm &Assembly, Events &Found) {
  bool ClobbersMemory = StringRef(Assembly.getConstraintString()).contains("~{memory}");
  bool CallsOut = ClobbersMemory && !StringRef(Assembly.getAsmString()).trim().empty();
  Events Outputs;
  unsigned Index = 0;
  for (const InlineAsm::ConstraintInfo &Constraint : Assembly.ParseConstraints()) {
    if (!Constraint.hasArg())
      continue;
    Value *Operand = Call.getArgOperand(Index);
    Type *Pointee = Call.getParamElementType(Index++);
    bool IsInput = Constraint.Type == InlineAsm::isInput;
    bool HasSize =
        Pointee && Pointee->isSized() && !Pointee->isEmptyTy() && !Pointee->isScalableTy();
    if (HasSize && IsInput)
      Found.push_back(access(Event::Load, Call, Operand, Pointee, nullptr));
    else if (HasSize)
      Outputs.push_back(access(Event::Output, Call, Operand, Pointee, &Call));
    else if (Pointee && IsInput)
      Found.push_back({Event::Take, &Call, Operand});
    // A raw system call passes its pointers as integers.
    if (ClobbersMemory && (Operand->getType()->isPointerTy() ||
                           (Operand->getType()->isIntegerTy(64) && !isa<ConstantInt>(Operand)))) {
      Found.push_back({Event::Lend, &Call, Operand});
      CallsOut = true;
    }
  }
  if (CallsOut)
    Found.push_back({Event::CallOut, &Call, nullptr});
  // No hook can follow assembly that jumps.
  for (const Event &Output : Outputs)
    Found.push_back(
        {Call.isTerminator() ? Event::Unseen : Event::Storing, &Call, Output.Address, Output.Size});
  if (!Call.isTerminator())
    append_range(Found, Outputs);
}

static void addIntrinsic(IntrinsicInst &Call, Events &Found) {
  auto Argument = [&](int Index) {
    return Call.getArgOperand(Index < 0 ? Call.arg_size() + Index : Index);
  };
  auto Masked = [&](Event::KindType Kind, Value *Address, Value *Data, Value *Mask) {
    if (isa<FixedVectorType>(Data->getType()))
      Found.push_back({Kind, &Call, Address, nullptr, Data->getType(), Data, Mask});
    else if (Address->getType()->isPointerTy())
      Found.push_back({Event::Take, &Call, Address});
  };
  if (auto *Copy = dyn_cast<AnyMemTransferInst>(&Call)) {
    Found.push_back(
        {Event::Copy, &Call, Copy->getRawDest(), Copy->getLength(), nullptr, Copy->getRawSource()});
    return;
  }
  if (auto *Fill = dyn_cast<AnyMemSetInst>(&Call)) {
    Found.push_back(
        {Event::Fill, &Call, Fill->getRawDest(), Fill->getLength(), nullptr, Fill->getValue()});
    return;
  }
  // Operands are counted from the end where LLVM's versions differ.
  switch (Call.getIntrinsicID()) {
  case Intrinsic::masked_load:
  case Intrinsic::masked_gather:
  case Intrinsic::masked_expandload:
    return Masked(Event::MaskedLoad, Argument(0), &Call, Argument(-2));
  case Intrinsic::masked_store:
  case Intrinsic::masked_scatter:
  case Intrinsic::masked_compressstore:
    return Masked(Event::MaskedStore, Argument(1), Argument(0), Argument(-1));
  case Intrinsic::prefetch:
    if (cast<ConstantInt>(Argument(-1))->isOne()) // Of data, not of code.
      Found.push_back({Event::Prefetch, &Call, Argument(0)});
    return;
  case Intrinsic::lifetime_start:
    if (auto *Alloca = dyn_cast<AllocaInst>(Argument(-1)->stripPointerCasts()))
      addVariable(Call, *Alloca, Found);
    return;
  case Intrinsic::vastart:
    if (Call.getFunction()->getCallingConv() == CallingConv::Win64) // Its list is one pointer.
      return Found.push_back(
          {Event::Variable, &Call, Argument(0), bytes(Call, 1), Argument(0)->getType()});
    return Found.push_back({Event::Variadic, &Call, Argument(0)});
  case Intrinsic::vacopy: {
    const Function &F = *Call.getFunction();
    uint64_t Size = F.getCallingConv() == CallingConv::Win64               ? 8
                    : Triple(F.getParent()->getTargetTriple()).isAArch64() ? 32
                                                                           : 24;
    Found.push_back({Event::Take, &Call, Argument(1), bytes(Call, Size)});
    return Found.push_back({Event::Unseen, &Call, Argument(0), bytes(Call, Size)});
  }
  case Intrinsic::lifetime_end:
  case Intrinsic::vaend:
  case Intrinsic::stackrestore:
  case Intrinsic::invariant_start:
  case Intrinsic::invariant_end:
    return;
  default:
    if (Call.doesNotAccessMemory() || Call.onlyAccessesInaccessibleMemory() ||
        addTargetEvents(Call, Found))
      return;
    for (Value *Operand : Call.args())
      if (Operand->getType()->isPointerTy())
        Found.push_back({Event::Take, &Call, Operand});
  }
}

static void addCall(CallBase &Call, Events &Found) {
  if (auto *Intrinsic = dyn_cast<IntrinsicInst>(&Call))
    return addIntrinsic(*Intrinsic, Found);
  if (auto *Assembly = dyn_cast<InlineAsm>(Call.getCalledOperand()))
    return addAssembly(Call, *Assembly, Found);
  for (unsigned Index = 0; Index < Call.arg_size(); Index++)
    if (Call.isByValArgument(Index))
      Found.push_back(access(Event::Load, Call, Call.getArgOperand(Index),
                             Call.getParamByValType(Index), nullptr));
}

bool isOrdinary(const Value *Address) {
  Type *Type = Address ? Address->getType()->getScalarType() : nullptr;
  return !Type || !Type->isPointerTy() ||
         (Type->getPointerAddressSpace() == 0 && !Address->isSwiftError());
}

Events eventsOf(Instruction &I) {
  Events Found;
  if (I.hasMetadata(LLVMContext::MD_nosanitize))
    return Found;
  auto Unless = [&](Event::KindType Plain) { return I.isAtomic() ? Event::Atomic : Plain; };
  if (auto *Load = dyn_cast<LoadInst>(&I))
    Found.push_back(access(Unless(Event::Load), I, Load->getPointerOperand(), I.getType(), &I));
  else if (auto *Store = dyn_cast<StoreInst>(&I))
    Found.push_back(access(Unless(Event::Store), I, Store->getPointerOperand(),
                           Store->getValueOperand()->getType(), Store->getValueOperand()));
  else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
    Found.push_back(access(Event::Atomic, I, I.getOperand(0), I.getOperand(1)->getType(), nullptr));
  else if (auto *Fence = dyn_cast<FenceInst>(&I);
           Fence && Fence->getSyncScopeID() != SyncScope::SingleThread)
    Found.push_back({Event::Fence, &I, nullptr});
  else if (isa<ResumeInst>(I)) // Uninstrumented code may catch the exception.
    Found.push_back({Event::CallOut, &I, nullptr});
  else if (auto *Call = dyn_cast<CallBase>(&I))
    addCall(*Call, Found);
  else if (auto *Alloca = dyn_cast<AllocaInst>(&I); Alloca && !Alloca->isStaticAlloca())
    addVariable(I, *Alloca, Found);
  erase_if(Found, [](const Event &E) {
    return !isOrdinary(E.Address) || (E.Kind == Event::Copy && !isOrdinary(E.Data));
  });
  return Found;
}

} // namespace ctxsan
