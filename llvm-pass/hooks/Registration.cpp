#include "hooks/Registration.h"

#include "Options.h"
#include "source/Layouts.h"
#include "source/Names.h"
#include "source/Variables.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace ctxsan {

// Some definition that takes this function's address.
static GlobalObject *addressTaker(Value &Used) {
  for (Use &U : Used.uses()) {
    User *Taker = U.getUser();
    auto *Call = dyn_cast<CallBase>(Taker);
    if (auto *I = dyn_cast<Instruction>(Taker); I && !(Call && Call->isCallee(&U)))
      Taker = I->getFunction();
    else if (isa<ConstantAggregate>(Taker))
      Taker = addressTaker(*Taker);
    else if (!isa<GlobalVariable>(Taker))
      continue;
    auto *Definition = cast_or_null<GlobalObject>(Taker);
    if (Definition && !Definition->isDeclarationForLinker() && !Definition->hasAppendingLinkage())
      return Definition;
  }
  return nullptr;
}

SmallVector<GlobalObject *> globalsToDescribe(Module &M) {
  SmallVector<GlobalObject *> Found;
  for (GlobalVariable &Variable : M.globals()) {
    bool WasPrivate = Variable.hasGlobalUnnamedAddr() && Variable.getName().contains(".llvm.");
    bool IsLiteral = Variable.isConstant() && (Variable.hasPrivateLinkage() || WasPrivate);
    if (!Variable.isDeclarationForLinker() && !IsLiteral && Variable.getAddressSpace() == 0 &&
        !Variable.getName().starts_with("llvm.") && !Variable.getName().starts_with("__prof") &&
        !(Variable.hasSection() && Variable.isConstant()) &&
        M.getDataLayout().getTypeAllocSize(Variable.getValueType()) != 0)
      Found.push_back(&Variable);
  }
  if (ForLto) // It may delete the definition that a function's record is tied to, and then aborts.
    return Found;
  for (Function &F : M)
    if (F.isDeclaration() && !F.isIntrinsic() && addressTaker(F))
      Found.push_back(&F);
  return Found;
}

// A thread-local variable has no constant address, so its record has a function that finds it.
static Function *makeLocator(GlobalVariable &Variable, uint64_t Size) {
  Module &M = *Variable.getParent();
  Builder B(M.getContext());
  Function *Locator =
      Function::createWithDefaultAttr(FunctionType::get(B.getPtrTy(), {B.getPtrTy()}, false),
                                      GlobalValue::InternalLinkage, 0, "__ctxsan_locate", &M);
  Locator->setDoesNotThrow();
  Locator->setComdat(Variable.getComdat());
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Locator));
  B.CreateStore(B.getInt64(Size), Locator->getArg(0));
  B.CreateRet(B.CreateThreadLocalAddress(&Variable));
  return Locator;
}

// The linker keeps a record only if it keeps the definition that the record is tied to.
static GlobalObject *anchorOf(GlobalObject &Global, GlobalVariable &Registration) {
  if (Global.hasCommonLinkage()) // It has no section until the linker gives it one.
    return &Registration;
  return isa<GlobalVariable>(Global) ? &Global : addressTaker(Global);
}

static GlobalVariable *describe(Module &M, Runtime &RT, GlobalObject &Global,
                                GlobalObject *Anchor) {
  auto *Variable = dyn_cast<GlobalVariable>(&Global);
  if (Variable) // lld cannot tie a record to a constant that it may merge.
    Variable->setUnnamedAddr(GlobalValue::UnnamedAddr::None);
  Builder B(M.getContext());
  uint64_t Size = Variable ? M.getDataLayout().getTypeAllocSize(Variable->getValueType()) : 0;
  std::string Layout = Variable ? layoutOf(*Variable) : "";
  Function *Locator = Global.isThreadLocal() ? makeLocator(*Variable, Size) : nullptr;
  Constant *Fields = ConstantStruct::getAnon(
      {Locator ? Locator : &Global, B.getInt64(Locator ? 0 : Size),
       RT.string(Variable ? globalName(*Variable) : symbolOf(Global)),
       Layout.empty() && !Locator ? Constant::getNullValue(B.getPtrTy()) : RT.string(Layout)});
  auto *Record = new GlobalVariable(M, Fields->getType(), false, GlobalValue::PrivateLinkage,
                                    Fields, "__ctxsan_global");
  Record->setSection(CTXSAN_GLOBALS_SECTION);
  Record->setAlignment(Align(alignof(ctxsan_global)));
  Record->setComdat(Anchor->getComdat());
  // LTO would leave a duplicate's record tied to nothing. The comdat keeps the two together.
  if (!ForLto || !Anchor->hasComdat())
    Record->setMetadata(LLVMContext::MD_associated,
                        MDNode::get(M.getContext(), ValueAsMetadata::get(Anchor)));
  return Record;
}

static Constant *sectionBound(Module &M, StringRef Name) {
  auto *Bound = new GlobalVariable(M, Type::getInt8Ty(M.getContext()), false,
                                   GlobalValue::ExternalWeakLinkage, nullptr, Name);
  Bound->setVisibility(GlobalValue::HiddenVisibility);
  return Bound;
}

static Function *makeCaller(Module &M, StringRef Callee, Value *Argument) {
  Builder B(M.getContext());
  Function *Caller =
      Function::createWithDefaultAttr(FunctionType::get(B.getVoidTy(), false),
                                      GlobalValue::InternalLinkage, 0, Callee + ".unit", &M);
  Caller->setDoesNotThrow();
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Caller));
  B.CreateCall(M.getOrInsertFunction(Callee, B.getVoidTy(), B.getPtrTy()), Argument);
  B.CreateRetVoid();
  return Caller;
}

void addRegistration(Module &M, Runtime &RT, ArrayRef<GlobalObject *> Globals) {
  Builder B(M.getContext());
  static_assert(sizeof(ctxsan_registration) == 7 * sizeof(void *));
  Constant *Fields = ConstantStruct::getAnon(
      {B.getInt32(CTXSAN_ABI_VERSION), RT.string(M.getSourceFileName()), B.getInt32(Hooks),
       RT.string(Analyses), RT.module(), sectionBound(M, "__start_" CTXSAN_GLOBALS_SECTION),
       sectionBound(M, "__stop_" CTXSAN_GLOBALS_SECTION)});
  auto *Registration = new GlobalVariable(M, Fields->getType(), true, GlobalValue::PrivateLinkage,
                                          Fields, "__ctxsan_registration");
  SmallVector<GlobalValue *> Records;
  for (GlobalObject *Global : Globals)
    if (GlobalObject *Anchor = anchorOf(*Global, *Registration))
      Records.push_back(describe(M, RT, *Global, Anchor));
  appendToCompilerUsed(M, Records);

  // Before the program's constructors, and after its destructors.
  constexpr int Priority = 1;
  appendToGlobalCtors(M, makeCaller(M, "__ctxsan_register", Registration), Priority);
  appendToGlobalDtors(M, makeCaller(M, "__ctxsan_unregister", RT.module()), Priority);
}

} // namespace ctxsan
