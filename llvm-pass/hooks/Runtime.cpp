#include "hooks/Runtime.h"

#include "source/Names.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace ctxsan {

Runtime::Runtime(Module &M) : M(M) {
  auto Bytes = [&](size_t Size) { return ArrayType::get(Type::getInt8Ty(M.getContext()), Size); };
  Type *StateType = Bytes(sizeof(ctxsan_module));
  ModuleState = new GlobalVariable(M, StateType, false, GlobalValue::LinkOnceODRLinkage,
                                   Constant::getNullValue(StateType), "__ctxsan_module");
  ModuleState->setVisibility(GlobalValue::HiddenVisibility);
  ModuleState->setComdat(M.getOrInsertComdat(ModuleState->getName()));
  ModuleState->setAlignment(Align(64)); // Every thread reads it: keep written data off its lines.
  Tls = new GlobalVariable(M, Bytes(sizeof(ctxsan_tls)), false, GlobalValue::ExternalLinkage,
                           nullptr, "__ctxsan_tls", nullptr, GlobalValue::InitialExecTLSModel);
  Tls->setAlignment(Align(alignof(ctxsan_tls)));
}

// These loads and stores are volatile because signal handlers and other threads take part.
Value *Runtime::loadModule(Builder &B, Type *Type, size_t Offset) const {
  return B.CreateLoad(Type, offsetBy(B, ModuleState, Offset), true);
}

Value *Runtime::isWatching(Builder &B) const {
  return B.CreateIsNotNull(loadModule(B, B.getInt8Ty(), offsetof(ctxsan_module, watching)));
}

bool Runtime::loadsWatching(const Value &V) const {
  static_assert(offsetof(ctxsan_module, watching) == 0);
  return isa<LoadInst>(V) && cast<LoadInst>(V).getPointerOperand() == ModuleState;
}

Value *Runtime::hasMode(Builder &B, Value *Mask) const {
  Value *Mode = loadModule(B, B.getInt32Ty(), offsetof(ctxsan_module, mode));
  return B.CreateIsNotNull(B.CreateAnd(Mode, Mask));
}

// A fiber may come back from a call on another thread. x86 reads the thread pointer in each access,
// but on AArch64 the compiler would keep it in a register.
static Value *addressOf(Builder &B, GlobalVariable *Tls) {
  if (!Triple(Tls->getParent()->getTargetTriple()).isAArch64())
    return B.CreateThreadLocalAddress(Tls);
  auto Read = [&](Type *Type, StringRef Code, bool Varies) {
    CallInst *Call =
        B.CreateCall(InlineAsm::get(FunctionType::get(Type, false), Code, "=r", Varies));
    Call->setDoesNotThrow();
    if (!Varies)
      Call->setDoesNotAccessMemory();
    return Call;
  };
  Value *Offset =
      Read(B.getInt64Ty(),
           "adrp $0, :gottprel:__ctxsan_tls\nldr $0, [$0, :gottprel_lo12:__ctxsan_tls]", false);
  return B.CreatePtrAdd(Read(B.getPtrTy(), "mrs $0, tpidr_el0", true), Offset);
}

Value *Runtime::tlsAddress(Builder &B, size_t Offset) const {
  return offsetBy(B, addressOf(B, Tls), Offset);
}

Value *Runtime::loadTls(Builder &B, size_t Offset) const {
  return B.CreateLoad(B.getInt64Ty(), tlsAddress(B, Offset), true);
}

void Runtime::storeTls(Builder &B, size_t Offset, Value *Value) const {
  B.CreateStore(Value, tlsAddress(B, Offset), true);
}

CallInst *Runtime::callHook(Builder &B, const Twine &Name, ArrayRef<Value *> Arguments,
                            Type *Result) const {
  SmallVector<Type *> Types;
  for (const Value *Argument : Arguments)
    Types.push_back(Argument->getType());
  SmallString<64> Symbol;
  FunctionCallee Callee =
      M.getOrInsertFunction(("__ctxsan_" + Name).toStringRef(Symbol),
                            FunctionType::get(Result ? Result : B.getVoidTy(), Types, false));
  prepareHook(*cast<Function>(Callee.getCallee()));
  return B.CreateCall(Callee, Arguments);
}

CallInst *Runtime::callPreserving(Builder &B, const Twine &Name, ArrayRef<Value *> Arguments,
                                  Type *Result) const {
  CallInst *Call = callHook(B, Name, Arguments, Result);
  Call->setCallingConv(CallingConv::PreserveMost);
  Call->getCalledFunction()->setCallingConv(CallingConv::PreserveMost);
  return Call;
}

void prepareHook(Function &Hook) {
  if (Hook.hasFnAttribute(Attribute::NonLazyBind))
    return;
  Hook.addFnAttr(Attribute::NonLazyBind); // The lazy binder would clobber preserved registers.
  Hook.setDoesNotThrow();
}

Constant *Runtime::string(StringRef Text) const {
  return Builder(M.getContext()).CreateGlobalString(Text, "__ctxsan_string", 0, &M);
}

// Taking such a function's address would make the loader look for it at once, and fail if it is
// missing, though it may never be called.
static bool mayBindLazily(const GlobalValue &Target) {
  const Module &M = *Target.getParent();
  const auto *F = dyn_cast<Function>(&Target);
  return F && F->isDeclaration() && F->hasExternalLinkage() && !F->isDSOLocal() &&
         !F->hasFnAttribute(Attribute::NonLazyBind) && M.getPICLevel() != PICLevel::NotPIC &&
         M.getPIELevel() == PIELevel::Default && M.getCodeModel() != CodeModel::Large;
}

static Constant *distance(Constant *From, Constant *To) {
  Builder B(From->getContext());
  return ConstantExpr::getTrunc(
      ConstantExpr::getSub(ConstantExpr::getPtrToInt(To, B.getInt64Ty()),
                           ConstantExpr::getPtrToInt(From, B.getInt64Ty())),
      B.getInt32Ty());
}

// GNU ld for AArch64 lets only a branch refer to a PLT entry, so there it is a branch, never taken.
static Constant *stubOf(GlobalValue &Target, size_t Number) {
  Module &M = *Target.getParent();
  if (!Triple(M.getTargetTriple()).isAArch64())
    return DSOLocalEquivalent::get(&Target);
  auto *Type = FunctionType::get(Type::getVoidTy(M.getContext()), false);
  Function *Stub = Function::Create(Type, GlobalValue::PrivateLinkage, "__ctxsan_stub", M);
  for (auto Kind : {Attribute::NoInline, Attribute::OptimizeNone, Attribute::NoUnwind,
                    Attribute::DisableSanitizerInstrumentation})
    Stub->addFnAttr(Kind);
  Stub->setSection((".text.ctxsan." + Twine(Number)).str());
  Builder B(BasicBlock::Create(M.getContext(), "", Stub));
  CallInst *Branch = B.CreateCall(Type, &Target);
  Branch->setTailCallKind(CallInst::TCK_MustTail);
  Branch->setIsNoInline();
  B.CreateRetVoid();
  return Stub;
}

GlobalVariable *Runtime::callee(GlobalValue &Target) {
  GlobalVariable *&Record = Callees[&Target];
  if (Record)
    return Record;
  Builder B(M.getContext());
  static_assert(offsetof(ctxsan_callee, mask) == 3 * sizeof(void *));
  auto *Layout =
      StructType::get(B.getPtrTy(), B.getPtrTy(), B.getPtrTy(), B.getInt32Ty(), B.getInt32Ty());
  Record =
      new GlobalVariable(M, Layout, false, GlobalValue::PrivateLinkage, nullptr, "__ctxsan_callee");
  Constant *Null = Constant::getNullValue(B.getPtrTy());
  bool IsLazy = mayBindLazily(Target);
  Record->setInitializer(ConstantStruct::get(
      Layout, {IsLazy ? Null : &Target, string(symbolOf(Target)), Null,
               B.getInt32(CTXSAN_MODE_WATCHING | CTXSAN_MODE_ALWAYS),
               IsLazy ? distance(Record, stubOf(Target, Callees.size())) : B.getInt32(0)}));
  // A section each, so that --gc-sections still drops the references of unused functions.
  Record->setSection((".data.ctxsan." + Twine(Callees.size())).str());
  return Record;
}

} // namespace ctxsan
