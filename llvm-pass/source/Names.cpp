#include "source/Names.h"

#include "common/support/demangle.h"
#include "ctxsan/abi.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;

namespace ctxsan {

StringRef symbolOf(const DISubprogram &Routine) {
  StringRef Symbol = Routine.getLinkageName();
  return Symbol.empty() ? Routine.getName() : GlobalValue::dropLLVMManglingEscape(Symbol);
}

StringRef symbolOf(const GlobalValue &Global) {
  return GlobalValue::dropLLVMManglingEscape(Global.getName());
}

uint32_t symbolHash(const Function &F) { return ctxsan_symbol_hash(symbolOf(F).str().c_str()); }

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

bool isRustAllocator(const Function &F) {
  if (!F.getName().contains("__rust_"))
    return false;
  std::string Name = readableName(F.getName());
  StringRef Last = Name;
  Last.consume_front("__rustc::");
  return is_contained({"__rust_alloc", "__rust_alloc_zeroed", "__rust_realloc", "__rust_dealloc"},
                      Last);
}

} // namespace ctxsan
