#include "plan/Sites.h"

#include "plan/TailCalls.h"
#include "source/Hints.h"
#include "source/Layouts.h"
#include "source/Names.h"
#include "source/Speculation.h"
#include "source/Variables.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace ctxsan {

static ctxsan_site_kind kindOf(const Event &E) {
  switch (E.Kind) {
  case Event::Load:
  case Event::MaskedLoad:
    return CTXSAN_SITE_LOAD;
  case Event::Copy:
    return CTXSAN_SITE_UPDATE;
  case Event::Prefetch:
    return CTXSAN_SITE_PREFETCH;
  case Event::Atomic:
    return isa<LoadInst>(E.I)    ? CTXSAN_SITE_LOAD
           : isa<StoreInst>(E.I) ? CTXSAN_SITE_STORE
                                 : CTXSAN_SITE_UPDATE;
  case Event::Variable:
  case Event::EscapingVariable:
    return CTXSAN_SITE_VARIABLE;
  default:
    return CTXSAN_SITE_STORE;
  }
}

static uint16_t accessFlags(const Event &E, const Loop *L) {
  const Value *Source = E.Kind == Event::Copy ? E.Data : E.Address;
  const auto *Global = dyn_cast<GlobalVariable>(getUnderlyingObject(Source));
  bool Loads = kindOf(E) != CTXSAN_SITE_STORE;
  const auto *Stored = Loads ? nullptr : dyn_cast<Constant>(E.Data);
  uint16_t Flags = 0;
  auto Flag = [&](uint16_t Which, bool Holds) { Flags |= Holds ? Which : 0; };
  Flag(CTXSAN_SITE_SPECULATIVE, maybeSpeculative(*E.I));
  Flag(CTXSAN_SITE_VECTOR, E.Type && E.Type->isVectorTy());
  Flag(CTXSAN_SITE_VOLATILE, E.I->isVolatile() || E.isOperand());
  Flag(CTXSAN_SITE_ATOMIC, E.Kind == Event::Atomic);
  Flag(CTXSAN_SITE_INVARIANT, Loads && L && isInvariant(Source, *L));
  Flag(CTXSAN_SITE_READ_ONLY, Loads && Global && Global->isConstant());
  Flag(CTXSAN_SITE_CONSTANT, Stored);
  Flag(CTXSAN_SITE_ZERO, Stored && Stored->isNullValue());
  Flag(CTXSAN_SITE_BY_VALUE,
       E.Kind == Event::Load && isa<CallBase>(E.I) && cast<CallBase>(E.I)->hasByValArgument());
  Flag(CTXSAN_SITE_COMPUTED, isComputed(*E.I));
  Flag(CTXSAN_SITE_UPDATES, isUpdate(*E.I, L));
  return Flags;
}

ctxsan_site describeEvent(const Event &E, const Loop *L, Unit &Described) {
  const DataLayout &Layout = E.I->getModule()->getDataLayout();
  ctxsan_site Site = Described.site(kindOf(E), *E.I, L);
  if (!isa<CallBase>(E.I))
    Site.fields = Described.fields(*E.I);
  if (Site.kind == CTXSAN_SITE_VARIABLE) {
    Site.place = Described.variablePlace(*E.I, *E.Address);
    Site.callee = Described.string(variableName(*E.Address));
    Site.fields = Described.string(layoutOf(typeOf(*E.Address, Layout.getTypeAllocSize(E.Type))));
    return Site;
  }
  if (E.Kind == Event::Copy || E.Kind == Event::Fill)
    Site.callee = Described.string(E.Kind == Event::Fill ? "memset" : "memcpy");
  if ((E.Kind == Event::Load || E.Kind == Event::Store) && E.Data && ownHook(E.Type, Layout))
    Site.bytes = Layout.getTypeStoreSize(E.Type);
  Site.lane = laneOf(E.Type);
  if (Site.lane != CTXSAN_LANE_BYTES)
    Site.lane_shift = std::min(Log2_64_Ceil(Layout.getTypeStoreSize(E.Type->getScalarType())), 6u);
  Site.flags = accessFlags(E, L);
  if (L && !E.I->getFunction()->hasOptNone())
    if (std::optional<StringRef> Name = pointerToRestrict(*E.I, *L))
      Site.callee = Described.string((Twine(CTXSAN_RESTRICT_MARK) + *Name).str());
  return Site;
}

// The bytes that a variadic call's unnamed arguments take on the stack.
static uint32_t stackedVariadicBytes(const CallBase &Call) {
  const Module &M = *Call.getModule();
  uint64_t Integers = Triple(M.getTargetTriple()).isX86() ? 6 : 8, Floats = 8, Bytes = 0;
  for (unsigned Index = 0; Index < Call.arg_size(); Index++) {
    bool ByValue = Call.isByValArgument(Index);
    Type *Type = ByValue ? Call.getParamByValType(Index) : Call.getArgOperand(Index)->getType();
    uint64_t Size = alignTo(M.getDataLayout().getTypeAllocSize(Type).getKnownMinValue(), 8);
    bool IsFloat = Type->isFloatingPointTy() || Type->isVectorTy();
    uint64_t &Left = IsFloat ? Floats : Integers, Needed = IsFloat ? 1 : Size / 8;
    if (!ByValue && !Type->isX86_FP80Ty() && Left >= Needed)
      Left -= Needed;
    else if (Index >= Call.getFunctionType()->getNumParams())
      Bytes = alignTo(Bytes, M.getDataLayout().getABITypeAlign(Type)) + Size;
  }
  return Bytes;
}

const Function *calleeOf(const CallBase &Call) {
  const auto *Target = dyn_cast<GlobalValue>(Call.getCalledOperand());
  return Target ? dyn_cast_or_null<Function>(Target->getAliaseeObject()) : nullptr;
}

ctxsan_site describeCall(const CallBase &Call, const Loop *L, Unit &Described) {
  ctxsan_site Site = Described.site(CTXSAN_SITE_CALL, Call, L);
  Site.fields = Described.fields(Call);
  const Function *Callee = calleeOf(Call);
  if (const auto *Target = dyn_cast<GlobalValue>(Call.getCalledOperand()))
    Site.callee = Described.string(symbolOf(Callee ? *Callee : *Target));
  else
    Site.flags |= CTXSAN_SITE_INDIRECT;
  if (Call.getFunctionType()->isVarArg()) {
    Site.bytes = stackedVariadicBytes(Call);
    if (any_of(Call.args(), [](const Value *V) { return V->getType()->isDoubleTy(); }))
      Site.lane = CTXSAN_LANE_DOUBLE; // Tells costly-call what a printf converts.
  }
  Site.flags |= isTailCall(Call) ? CTXSAN_SITE_TAIL : 0;
  Site.flags |= Call.onlyReadsMemory() ? CTXSAN_SITE_READ_ONLY : 0;
  return Site;
}

} // namespace ctxsan
