#include "hooks/Registration.h"

#include "plan/Naming.h"
#include "source/Layouts.h"
#include "source/Names.h"
#include "source/Variables.h"
#include "support/Options.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/IR/Mangler.h"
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

SmallVector<DescribedGlobal> globalsToDescribe(Module &M, const Exclusions &Excluded) {
  SmallVector<DescribedGlobal> Found;
  auto Flags = globalFlags(M, Excluded);
  for (GlobalVariable &Variable : M.globals()) {
    bool WasPrivate = Variable.hasGlobalUnnamedAddr() && Variable.getName().contains(".llvm.");
    bool IsLiteral = Variable.isConstant() && (Variable.hasPrivateLinkage() || WasPrivate);
    bool Matters = !(IsLiteral || (Variable.hasSection() && Variable.isConstant())) ||
                   Flags.lookup(&Variable) & CTXSAN_GLOBAL_POINTS;
    if (!Variable.isDeclarationForLinker() && Matters && Variable.getAddressSpace() == 0 &&
        !Variable.getName().starts_with("llvm.") && !Variable.getName().starts_with("__prof") &&
        M.getDataLayout().getTypeAllocSize(Variable.getValueType()) != 0)
      Found.push_back({&Variable, Flags.lookup(&Variable)});
  }
  for (Function &F : M) // Padding would hide the mark in front of it.
    if (Excluded.instruments(F) ? F.getFnAttributeAsParsedInteger("patchable-function-prefix")
                                : Flags.lookup(&F))
      Found.push_back({&F, Flags.lookup(&F)});
  if (ForLto) // It may delete the definition that a function's record is tied to, and then aborts.
    return Found;
  for (Function &F : M)
    if (F.isDeclaration() && !F.isIntrinsic() && addressTaker(F))
      Found.push_back({&F, 0});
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
  return Global.isDeclaration() ? addressTaker(Global) : &Global;
}

static GlobalVariable *makeRecord(Module &M, const Twine &Name, uint32_t Hash, Constant *Address,
                                  uint64_t Size, Constant *Symbol, Constant *Layout) {
  Builder B(M.getContext());
  static_assert(sizeof(ctxsan_global) == 5 * sizeof(void *));
  Constant *Fields = ConstantStruct::getAnon(
      {B.getInt32(CTXSAN_MARK_MAGIC), B.getInt32(Hash), Address, B.getInt64(Size), Symbol, Layout});
  auto *Record =
      new GlobalVariable(M, Fields->getType(), false, GlobalValue::PrivateLinkage, Fields, Name);
  Record->setSection(CTXSAN_GLOBALS_SECTION);
  Record->setAlignment(Align(alignof(ctxsan_global)));
  return Record;
}

static GlobalVariable *describe(Module &M, Runtime &RT, GlobalObject &Global, unsigned Flags,
                                GlobalObject *Anchor) {
  auto *Variable = dyn_cast<GlobalVariable>(&Global);
  if (Variable) // lld cannot tie a record to a constant that it may merge.
    Variable->setUnnamedAddr(GlobalValue::UnnamedAddr::None);
  uint64_t Size = Variable ? M.getDataLayout().getTypeAllocSize(Variable->getValueType()) : 0;
  std::string Layout = Variable ? layoutOf(*Variable) : "";
  Function *Locator = Global.isThreadLocal() ? makeLocator(*Variable, Size) : nullptr;
  Constant *Address = Locator ? Locator : &Global;
  bool IsCode = !Variable && !Global.isDeclaration();
  bool IsMarked = IsCode && !(Flags & CTXSAN_GLOBAL_CONFINED);
  if (IsCode && !ForLto) // The symbol may come to mean another, uninstrumented, definition.
    Address = GlobalAlias::create(GlobalValue::PrivateLinkage, "__ctxsan_code", &Global);
  GlobalVariable *Record = makeRecord(
      M, "__ctxsan_global", IsMarked ? symbolHash(cast<Function>(Global)) : 0, Address,
      (Locator ? 0 : Size) | uint64_t{Flags} << CTXSAN_GLOBAL_SIZE_BITS,
      RT.string(Variable ? globalName(*Variable) : symbolOf(Global)),
      Layout.empty() && !Locator ? Constant::getNullValue(Address->getType()) : RT.string(Layout));
  Record->setComdat(Anchor->getComdat());
  // LTO would leave a duplicate's record tied to nothing. The comdat keeps the two together.
  if (!ForLto || !Anchor->hasComdat())
    Record->setMetadata(LLVMContext::MD_associated,
                        MDNode::get(M.getContext(), ValueAsMetadata::get(Anchor)));
  return Record;
}

static std::string assemblyName(const GlobalValue &Global) {
  SmallString<64> Name;
  Mangler().getNameWithPrefix(Name, &Global, false);
  return ("\"" + Name + "\"").str();
}

static bool isZero(const Constant &Value) {
  return Value.isNullValue() || isa<UndefValue>(Value) ||
         (isa<ConstantAggregate>(Value) &&
          all_of(Value.operands(), [](const Use &Part) { return isZero(*cast<Constant>(Part)); }));
}

// gold ignores the tie, and keeps only what is referred to, so the anchor refers to its record. It
// cannot from .bss, nor if LTO may rename the two. The reference then comes from a section that
// gold alone keeps, because of emptyRecord's name.
static void keepInGold(GlobalObject &Anchor, GlobalVariable &Record,
                       SmallVectorImpl<GlobalValue *> &Used) {
  Module &M = *Anchor.getParent();
  auto *Variable = dyn_cast<GlobalVariable>(&Anchor);
  if (!ForLto && Anchor.hasName() && !(Variable && isZero(*Variable->getInitializer()))) {
    Used.push_back(&Anchor);
    return M.appendModuleInlineAsm(".reloc " + assemblyName(Anchor) + ", BFD_RELOC_NONE, " +
                                   assemblyName(Record));
  }
  auto *Reference = new GlobalVariable(M, Record.getType(), false, GlobalValue::PrivateLinkage,
                                       &Record, "__ctxsan_kept");
  Reference->setSection("ctxsan_kept");
  Reference->setComdat(Record.getComdat());
  Used.push_back(Reference);
}

static GlobalVariable *emptyRecord(Module &M) {
  Constant *Null = Constant::getNullValue(PointerType::get(M.getContext(), 0));
  GlobalVariable *Record = makeRecord(M, "__start_ctxsan_kept", 0, Null, 0, Null, Null);
  Record->setLinkage(GlobalValue::WeakAnyLinkage);
  Record->setVisibility(GlobalValue::HiddenVisibility);
  Record->setComdat(M.getOrInsertComdat(Record->getName()));
  return Record;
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

void addRegistration(Module &M, Runtime &RT, ArrayRef<DescribedGlobal> Globals) {
  Builder B(M.getContext());
  static_assert(sizeof(ctxsan_registration) == 6 * sizeof(void *));
  Constant *Fields = ConstantStruct::getAnon({B.getInt32(CTXSAN_ABI_VERSION),
                                              RT.string(M.getSourceFileName()), B.getInt32(Hooks),
                                              RT.string(Analyses), RT.module(), emptyRecord(M)});
  auto *Registration = new GlobalVariable(M, Fields->getType(), true, GlobalValue::PrivateLinkage,
                                          Fields, "__ctxsan_registration");
  SmallVector<GlobalValue *> Records;
  for (auto [Global, Flags] : Globals)
    if (GlobalObject *Anchor = anchorOf(*Global, *Registration)) {
      GlobalVariable *Record = describe(M, RT, *Global, Flags, Anchor);
      Records.push_back(Record);
      keepInGold(*Anchor, *Record, Records);
    }
  appendToCompilerUsed(M, Records);

  // Before the program's constructors, and after its destructors.
  constexpr int Priority = 1;
  appendToGlobalCtors(M, makeCaller(M, "__ctxsan_register", Registration), Priority);
  appendToGlobalDtors(M, makeCaller(M, "__ctxsan_unregister", RT.module()), Priority);
}

} // namespace ctxsan
