#include "source/Names.h"

#include "common/support/demangle.h"
#include "ctxsan/abi.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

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

std::string withoutModules(StringRef Name) {
  std::string Plain;
  while (!Name.empty()) {
    auto [Before, Module] = Name.split('@');
    Plain += Before;
    Name =
        Module.drop_while([](char C) { return isAlnum(C) || C == '_' || C == '.' || !isASCII(C); });
  }
  return Plain;
}

std::string readableName(StringRef Symbol) {
  char Own[CTX_DEMANGLED_SIZE];
  if (ctx_demangle_unless_cxx(Symbol.str().c_str(), Own))
    return Own;
  std::string Name = demangle(Symbol);
  return Name == Symbol ? Name : withoutModules(Name);
}

std::string readableName(const DISubprogram &Routine) {
  StringRef Symbol = symbolOf(Routine), Name = Routine.getName();
  // Fortran's main program has no name in its symbol, and an external procedure gains a '_'.
  if ((Symbol == "_QQmain" && Name != Symbol) || Symbol == (Name + "_").str())
    return Name.lower();
  return readableName(Symbol);
}

static bool isOutlined(const DISubprogram &Routine) { return symbolOf(Routine).contains(".omp"); }

// Clang puts a task's body, and with -g a region's, in a second function that the first calls.
static bool isBody(const DISubprogram &Routine) {
  StringRef Symbol = symbolOf(Routine).rtrim(".0123456789");
  return Symbol.ends_with("_debug__") || Symbol == ".omp_outlined";
}

// Where the outlined function is handed to the OpenMP runtime; or null.
static const DILocation *directiveOf(const DISubprogram &Routine, const Module &M) {
  const Function *Outlined = nullptr;
  for (const Function &F : M) {
    const DISubprogram *Other = F.getSubprogram();
    if (!Other || !isOutlined(*Other) || isBody(*Other) || Other->getFile() != Routine.getFile())
      continue;
    bool IsNearer = Other->getLine() <= Routine.getScopeLine() &&
                    (!Outlined || Other->getLine() > Outlined->getSubprogram()->getLine());
    if (isBody(Routine) ? IsNearer : Other == &Routine)
      Outlined = &F;
  }
  if (Outlined)
    for (const User *U : Outlined->users())
      if (const auto *I = dyn_cast<Instruction>(U); I && I->getDebugLoc())
        return I->getDebugLoc();
  return nullptr;
}

// Flang puts the fork on its procedure's first line, and the region's code starts at the directive.
static unsigned firstLineAfter(unsigned Line, const Function *F) {
  unsigned First = 0;
  if (F)
    for (const Instruction &I : instructions(*F))
      if (const DILocation *At = I.getDebugLoc();
          At && !At->getInlinedAt() && At->getLine() > Line && (!First || At->getLine() < First))
        First = At->getLine();
  return First ? First : Line;
}

std::optional<OpenMPRegion> regionOf(const DISubprogram &Routine, const Module &M) {
  constexpr int DeepestNest = 16;
  if (!isOutlined(Routine))
    return std::nullopt;
  unsigned Line = 0;
  const DISubprogram *Owner = &Routine;
  for (int Depth = 0; Depth < DeepestNest && isOutlined(*Owner); Depth++) {
    // Most symbols begin with their owner's, which is sure even for a template.
    if (Line && !symbolOf(*Owner).starts_with(".omp"))
      break;
    const DILocation *Directive = directiveOf(*Owner, M);
    if (!Directive)
      break;
    Line = Line ? Line : Directive->getLine();
    if (!symbolOf(*Owner).starts_with(".omp") && isBody(*Owner))
      break;
    Owner = Directive->getScope()->getSubprogram();
  }
  Line = Line ? Line : std::max(Routine.getLine(), Routine.getScopeLine());
  if (symbolOf(Routine).contains(".omp_par") && Line == Owner->getLine())
    Line = firstLineAfter(Line, M.getFunction(symbolOf(Routine)));
  std::string Name = isOutlined(*Owner)
                         ? readableName(symbolOf(*Owner).split(".omp").first.rtrim('.'))
                         : readableName(*Owner);
  return OpenMPRegion{Name + (Name.empty() ? "" : "::") + "{OpenMP region at line " +
                          std::to_string(Line) + "}",
                      Line};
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
