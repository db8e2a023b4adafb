#include "source/Variables.h"

#include "source/Names.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace ctxsan {

static const DbgVariableRecord *recordOf(Value &Address) {
  for (const DbgVariableRecord *Record : findDVRDeclares(&Address))
    return Record;
  if (auto *Alloca = dyn_cast<AllocaInst>(&Address))
    for (const DbgVariableRecord *Record : at::getDVRAssignmentMarkers(Alloca))
      return Record;
  return nullptr;
}

const DILocalVariable *declarationOf(Value &Address) {
  const DbgVariableRecord *Record = recordOf(Address);
  return Record ? Record->getVariable() : nullptr;
}

// A record of an assignment has the variable's scope, but not its line.
const DILocation *declaredAt(Value &Address) {
  const DbgVariableRecord *Record = recordOf(Address);
  if (!Record || !Record->getVariable()->getLine())
    return nullptr;
  const DILocalVariable *Declared = Record->getVariable();
  return DILocation::get(Address.getContext(), Declared->getLine(), 0, Declared->getScope(),
                         Record->getDebugLoc().getInlinedAt());
}

// The records that remain are then taken for values.
void stopTrackingAssignments(Module &M) {
  if (!isAssignmentTrackingEnabled(M))
    return;
  for (Function &F : M) {
    for (Instruction &I : instructions(F))
      if (isa<AllocaInst>(I))
        for (DbgVariableRecord *Record : at::getDVRAssignmentMarkers(&I))
          DbgVariableRecord::createDVRDeclare(&I, Record->getVariable(), Record->getExpression(),
                                              Record->getDebugLoc(), *Record);
    for (Instruction &I : instructions(F))
      for (DbgVariableRecord &Record : make_early_inc_range(filterDbgVars(I.getDbgRecordRange())))
        if (Record.isDbgAssign() && !Record.isKillAddress() &&
            isa<AllocaInst>(Record.getAddress()->stripInBoundsOffsets()))
          Record.eraseFromParent();
  }
  M.setModuleFlag(Module::Max, "debug-info-assignment-tracking",
                  ConstantAsMetadata::get(ConstantInt::getFalse(M.getContext())));
}

static SmallVector<DIGlobalVariableExpression *, 1> descriptionsOf(const GlobalVariable &Global) {
  SmallVector<DIGlobalVariableExpression *, 1> Described;
  Global.getDebugInfo(Described);
  return Described;
}

const DIType *typeOf(const GlobalVariable &Global) {
  auto Described = descriptionsOf(Global);
  return Described.size() == 1 && !Described.front()->getExpression()->getNumElements()
             ? Described.front()->getVariable()->getType()
             : nullptr;
}

const DIType *typeOf(Value &Address, uint64_t Size) {
  const DILocalVariable *Declared = declarationOf(Address);
  return Declared && Declared->getSizeInBits().value_or(8 * Size) == 8 * Size ? Declared->getType()
                                                                              : nullptr;
}

StringRef variableName(Value &Address) {
  if (const DILocalVariable *Declared = declarationOf(Address))
    return Declared->getName();
  // Passes add to a name after a dot, and so does clang for its temporaries.
  StringRef Name = Address.getName().split('.').first;
  return is_contained({"agg", "ref", "tmp", "retval", "coerce", "indirect-arg-temp"},
                      Name.rtrim("0123456789"))
             ? ""
             : Name;
}

static constexpr StringLiteral BlankCommon = "__BLNK__";

static bool isFortran(const Module &M) {
  return any_of(M.debug_compile_units(),
                [](const DICompileUnit *Unit) { return Unit->getProducer().contains("flang"); });
}

// Empty unless it is a common block, or a constant that Flang made: a literal or a type's tables.
static StringRef fortranName(const GlobalVariable &Global) {
  StringRef Symbol = symbolOf(Global);
  if (Symbol.starts_with("_Q"))
    return Global.isConstant() ? "(constant)" : "";
  if (Symbol == BlankCommon)
    return "(blank common)";
  return Symbol.ends_with("_") ? Symbol.drop_back() : "";
}

std::string globalName(const GlobalVariable &Global) {
  std::string Name = readableName(symbolOf(Global));
  if (Name != symbolOf(Global))
    return Name;
  if (StringRef Own = isFortran(*Global.getParent()) ? fortranName(Global) : ""; !Own.empty())
    return Own.str();
  // The symbol of a function's static variable is "function.name".
  auto Described = descriptionsOf(Global);
  return Described.empty() ? Name : Described.front()->getVariable()->getName().str();
}

// The blank block may have another size, and so other members, in each procedure.
std::map<uint64_t, StringRef> commonMembers(const GlobalVariable &Global) {
  std::map<uint64_t, StringRef> Members;
  auto Described = descriptionsOf(Global);
  const DIScope *Block = Described.empty() ? nullptr : Described.front()->getVariable()->getScope();
  if (!isa_and_nonnull<DICommonBlock>(Block) || Global.getName() == BlankCommon)
    return Members;
  for (const DIGlobalVariableExpression *Each : Described)
    if (int64_t Offset = 0;
        Each->getVariable()->getScope() == Block && Each->getExpression()->extractIfOffset(Offset))
      Members.try_emplace(Offset, Each->getVariable()->getName());
  return Members;
}

} // namespace ctxsan
