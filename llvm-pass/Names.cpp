#include "Names.h"

#include "Unit.h"
#include "support/demangle.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;

namespace ctxsan {

std::string readableName(StringRef Symbol) {
  char Name[CTX_DEMANGLED_SIZE];
  return ctx_demangle_fortran_or_rust(Symbol.str().c_str(), Name) ? Name : demangle(Symbol);
}

std::string readableName(const DISubprogram &Routine) {
  StringRef Symbol = symbolOf(Routine), Name = Routine.getName();
  // Fortran's main program has no name in its symbol, and an external procedure gains a '_'.
  if ((Symbol == "_QQmain" && Name != Symbol) || Symbol == (Name + "_").str())
    return Name.lower();
  return readableName(Symbol);
}

} // namespace ctxsan
