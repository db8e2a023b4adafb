#include "plan/Naming.h"

#include "ctxsan/abi.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace ctxsan {

using Constants = SmallSetVector<const Constant *, 8>;

// Adds the parts of those in the set, and the values of the constant variables among them.
static void addParts(Constants &Set) {
  for (size_t Next = 0; Next < Set.size(); Next++) {
    const auto *Variable = dyn_cast<GlobalVariable>(Set[Next]);
    if (!isa<Function>(Set[Next]) && (!Variable || Variable->isConstant()))
      for (const Value *Part : Set[Next]->operands())
        if (isa<Constant>(Part) && !isa<ConstantData>(Part))
          Set.insert(cast<Constant>(Part));
  }
}

// Whether a variable's first value holds the address of one that can be written.
static bool leadsToVariable(const GlobalVariable &Variable) {
  Constants Reached;
  if (Variable.hasInitializer())
    Reached.insert(Variable.getInitializer());
  addParts(Reached);
  return any_of(Reached, [](const Constant *Part) {
    return isa<GlobalVariable>(Part) && !cast<GlobalVariable>(Part)->isConstant();
  });
}

// Another variable may begin there, and would be lent in its place.
static bool isKnownByItsEnd(const GlobalVariable &Variable) {
  const DataLayout &Layout = Variable.getParent()->getDataLayout();
  if (Variable.isDeclaration() || Variable.isConstant())
    return false;
  for (const User *End : Variable.users()) {
    APInt Offset(64, 0);
    if (!isa<ConstantExpr>(End) || !End->getType()->isPointerTy() ||
        End->stripAndAccumulateConstantOffsets(Layout, Offset, true) != &Variable ||
        Offset != Layout.getTypeAllocSize(Variable.getValueType()).getFixedValue())
      continue;
    for (const User *Taker : End->users())
      if (isa<StoreInst>(Taker) ||
          (isa<CallBase>(Taker) && !is_contained(Taker->operands(), &Variable)))
        return true;
  }
  return false;
}

static void addWords(StringRef Text, StringSet<> &Words) {
  auto IsLetter = [](char C) { return isAlnum(C) || C == '_' || C == '.'; };
  while (!(Text = Text.drop_until(IsLetter)).empty()) {
    Words.insert(Text.take_while(IsLetter));
    Text = Text.drop_while(IsLetter);
  }
}

// Flags the variables that an excluded function names. Returns whether that is all that it can
// reach: it names no other unit's, and calls only libc and this unit's functions.
static bool flagNamed(const Function &F, const TargetLibraryInfo &Library,
                      DenseMap<const GlobalObject *, unsigned> &Flags) {
  Constants Named;
  bool IsConfined = true;
  for (const Instruction &I : instructions(F))
    for (const Use &Operand : I.operands()) {
      IsConfined &= !isa<InlineAsm>(Operand) || cast<InlineAsm>(Operand)->getAsmString().empty();
      bool IsOnlyWritten = isa<StoreInst>(I) && Operand.getOperandNo() == 1;
      if (isa<Constant>(Operand) && !isa<ConstantData>(Operand) && !IsOnlyWritten)
        Named.insert(cast<Constant>(Operand));
    }
  addParts(Named);
  for (const Constant *Part : Named) {
    LibFunc Which;
    if (const auto *Variable = dyn_cast<GlobalVariable>(Part)) {
      Flags[Variable] |= Variable->isConstant() ? 0 : CTXSAN_GLOBAL_NAMED;
      IsConfined &= !Variable->isDeclaration();
    } else if (const auto *Callee = dyn_cast<Function>(Part); Callee && Callee->isDeclaration()) {
      IsConfined &= Callee->isIntrinsic() || Library.getLibFunc(*Callee, Which);
    }
  }
  return IsConfined;
}

DenseMap<const GlobalObject *, unsigned> globalFlags(Module &M, const Exclusions &Excluded) {
  DenseMap<const GlobalObject *, unsigned> Flags;
  TargetLibraryInfoImpl Known((Triple(M.getTargetTriple())));
  TargetLibraryInfo Library(Known);
  StringSet<> InAssembly;
  addWords(M.getModuleInlineAsm(), InAssembly);
  SmallVector<const Function *> Unseen;
  bool AreConfined = true; // They may call each other.
  for (const Function &F : M) {
    for (const Instruction &I : instructions(F))
      if (const auto *Call = dyn_cast<CallBase>(&I); Call && Call->isInlineAsm())
        addWords(cast<InlineAsm>(Call->getCalledOperand())->getAsmString(), InAssembly);
    if (!F.isDeclarationForLinker() && !Excluded.instruments(F)) {
      AreConfined &= flagNamed(F, Library, Flags);
      Unseen.push_back(&F);
    }
  }
  for (const Function *F : Unseen)
    Flags[F] = AreConfined ? CTXSAN_GLOBAL_CONFINED : 0;

  for (const GlobalVariable &Variable : M.globals()) {
    // A section can be walked from its start, with no name for what is in it.
    if (InAssembly.contains(Variable.getName()) || Variable.hasSection() ||
        isKnownByItsEnd(Variable))
      Flags[&Variable] |= CTXSAN_GLOBAL_NAMED;
    if (!Variable.hasLocalLinkage())
      Flags[&Variable] |= CTXSAN_GLOBAL_EXTERNAL;
    if (leadsToVariable(Variable))
      Flags[&Variable] |= CTXSAN_GLOBAL_POINTS;
  }
  for (const GlobalAlias &Alias : M.aliases())
    if (isa_and_nonnull<GlobalVariable>(Alias.getAliaseeObject()) && !Alias.hasLocalLinkage())
      Flags[Alias.getAliaseeObject()] |= CTXSAN_GLOBAL_EXTERNAL;
  return Flags;
}

} // namespace ctxsan
