#include "Variables.h"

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
