#include "source/Variables.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace ctxsan {

const DILocalVariable *declarationOf(Value &Address) {
  for (const DbgVariableRecord *Record : findDVRDeclares(&Address))
    return Record->getVariable();
  if (auto *Alloca = dyn_cast<AllocaInst>(&Address))
    for (const DbgVariableRecord *Record : at::getDVRAssignmentMarkers(Alloca))
      return Record->getVariable();
  return nullptr;
}

const DIType *typeOf(const GlobalVariable &Global) {
  SmallVector<DIGlobalVariableExpression *, 1> Described;
  Global.getDebugInfo(Described);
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

} // namespace ctxsan
