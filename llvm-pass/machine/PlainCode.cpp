#include "machine/PlainCode.h"

#include "machine/Reader.h"
#include "support/Hoisting.h"
#include "support/Options.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace ctxsan {
namespace {

constexpr StringLiteral LabelPrefix = "__ctxsan_piece.";

using Callback = std::function<void(MachineFunction &)>;

struct Observer : MachineFunctionPass {
  explicit Observer(Callback Observe) : MachineFunctionPass(ID), Observe(std::move(Observe)) {}
  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(Usage);
  }
  bool runOnMachineFunction(MachineFunction &MF) override {
    Observe(MF);
    return false;
  }

  static inline char ID;
  Callback Observe;
};

// The target's own passes, with observers between them.
struct Pipeline : legacy::PassManager {
  void add(Pass *P) override {
    const void *ID = P->getPassID();
    if (P->getPassName().ends_with("Assembly Printer"))
      PassManager::add(new Observer(BeforeEmission));
    PassManager::add(P);
    if (ID == &FinalizeISelID)
      PassManager::add(new Observer(AfterSelection));
    if (ID == &PrologEpilogCodeInserterID)
      PassManager::add(new Observer(AfterPrologue));
  }

  Callback AfterSelection, AfterPrologue, BeforeEmission;
};

// The real compilation will give the same warnings.
struct FirstError : DiagnosticHandler {
  explicit FirstError(std::string &Text) : Text(Text) {}
  bool handleDiagnostics(const DiagnosticInfo &Problem) override {
    raw_string_ostream Out(Text);
    DiagnosticPrinterRawOStream Printer(Out);
    if (Problem.getSeverity() == DS_Error && Text.empty())
      Problem.print(Printer);
    return true;
  }

  std::string &Text;
};

// Unlike CloneModule, bitcode keeps the addresses of labels, and the order of uses, on which the
// code depends.
Expected<std::unique_ptr<Module>> copyOf(const Module &M, LLVMContext &Context) {
  SmallString<0> Bitcode;
  raw_svector_ostream Out(Bitcode);
  WriteBitcodeToFile(M, Out, /*ShouldPreserveUseListOrder=*/true);
  return parseBitcodeFile(MemoryBufferRef(Bitcode, M.getName()), Context);
}

// Each function names its own processor and features.
std::unique_ptr<TargetMachine> machineFor(const Module &M, CodeGenOptLevel Level) {
  std::string Ignored;
  const Target *Found = TargetRegistry::lookupTarget(M.getTargetTriple(), Ignored);
  Reloc::Model Model = M.getPICLevel() == PICLevel::NotPIC ? Reloc::Static : Reloc::PIC_;
  return std::unique_ptr<TargetMachine>(
      Found ? Found->createTargetMachine(M.getTargetTriple(), "", "", TargetOptions(), Model,
                                         M.getCodeModel(), Level)
            : nullptr);
}

ctxsan_code_group groupOf(StringRef Name) {
  if (!Name.consume_front(".text"))
    return CTXSAN_CODE_OTHER;
  return StringSwitch<ctxsan_code_group>(Name.substr(1).split('.').first)
      .Case("unlikely", CTXSAN_CODE_UNLIKELY)
      .Case("exit", CTXSAN_CODE_EXIT)
      .Case("startup", CTXSAN_CODE_STARTUP)
      .Case("hot", CTXSAN_CODE_HOT)
      .Default(CTXSAN_CODE_ORDINARY);
}

// These decide how many stubs the linker puts before the code.
std::vector<uint64_t> symbolsOf(const object::ObjectFile &Object) {
  MapVector<StringRef, uint64_t> Uses;
  auto FlagsOf = [](object::SymbolRef Symbol) { return cantFail(Symbol.getFlags()); };
  for (object::SymbolRef Symbol : Object.symbols())
    if (FlagsOf(Symbol) & object::SymbolRef::SF_Global &&
        !(FlagsOf(Symbol) & object::SymbolRef::SF_Undefined))
      Uses[cantFail(Symbol.getName())] = CTXSAN_SYMBOL_DEFINED;
  for (object::SectionRef Section : Object.sections())
    for (object::RelocationRef Use : Section.relocations()) {
      auto Symbol = Use.getSymbol();
      if (Symbol == Object.symbol_end() || !(FlagsOf(*Symbol) & object::SymbolRef::SF_Undefined))
        continue;
      SmallString<32> Type;
      Use.getTypeName(Type);
      if (Type.ends_with("PLT32") || Type.ends_with("26"))
        Uses[cantFail(Symbol->getName())] |= CTXSAN_SYMBOL_CALLED;
      else if (Type.str().contains("GOT"))
        Uses[cantFail(Symbol->getName())] |= CTXSAN_SYMBOL_ADDRESSED;
    }
  std::vector<uint64_t> Symbols;
  for (auto [Name, Made] : Uses)
    Symbols.push_back((symbolKey(Name) & ~CTXSAN_SYMBOL_USES) | Made);
  return Symbols;
}

struct Label {
  const Function *F;
  unsigned Piece;
  bool IsEnd;
};

Error locatePieces(PlainCode &Code, StringRef Bytes, ArrayRef<Label> Labels) {
  auto Object = object::ObjectFile::createObjectFile(MemoryBufferRef(Bytes, "the plain code"));
  if (!Object)
    return Object.takeError();
  Code.Symbols = symbolsOf(**Object);
  DenseMap<uint64_t, uint32_t> Numbers;
  for (object::SectionRef Section : (*Object)->sections()) {
    if (!Section.isText())
      continue;
    Numbers[Section.getIndex()] = Code.Sections.size();
    Code.Sections.push_back({0, 0, Section.getSize(),
                             static_cast<uint32_t>(Section.getAlignment().value()),
                             groupOf(cantFail(Section.getName()))});
  }
  for (object::SymbolRef Symbol : (*Object)->symbols()) {
    StringRef Name = cantFail(Symbol.getName());
    size_t Number;
    if (!Name.consume_front(LabelPrefix) || Name.getAsInteger(10, Number))
      continue;
    auto [F, Index, IsEnd] = Labels[Number];
    Piece &Found = Code.WithAddresses[F][Index];
    Found.Section = Numbers.lookup(cantFail(Symbol.getSection())->getIndex());
    (IsEnd ? Found.End : Found.Begin) = cantFail(Symbol.getValue());
    if (F->hasComdat() && !F->hasLocalLinkage())
      Code.Sections[Found.Section].shared = xxh3_64bits(F->getName());
  }
  return Error::success();
}

Error generate(PlainCode &Code, Module &M, CodeGenOptLevel Level) {
  std::string Problem;
  LLVMContext Context;
  Context.setDiagnosticHandler(std::make_unique<FirstError>(Problem));
  std::unique_ptr<Module> Copy;
  if (Error Failure = copyOf(M, Context).moveInto(Copy))
    return Failure;
  StripDebugInfo(*Copy);

  DIBuilder Debug(*Copy);
  DIFile *File = Debug.createFile("copy", "");
  Debug.createCompileUnit(dwarf::DW_LANG_C, File, "", true, "", 0, "", DICompileUnit::NoDebug);
  DenseMap<const Function *, std::unique_ptr<Reader>> Readers;
  auto Defined = [](Module &Of) {
    return make_filter_range(Of, [](Function &F) { return !F.isDeclaration(); });
  };
  for (auto [F, Copied] : zip(Defined(M), Defined(*Copy)))
    Readers[&Copied] = std::make_unique<Reader>(F, Copied, Debug, File);
  Debug.finalize();

  // The code generator may add functions of its own, which have no reader.
  auto WithReader = [&](bool IsWanted, auto Action) -> Callback {
    return [&Readers, IsWanted, Action](MachineFunction &MF) {
      if (auto Found = Readers.find(&MF.getFunction()); IsWanted && Found != Readers.end())
        Action(*Found->second, MF);
    };
  };
  std::vector<Label> Labels;
  SmallString<0> Object;
  raw_svector_ostream Out(Object);
  std::unique_ptr<TargetMachine> Machine = machineFor(*Copy, Level);
  Pipeline Passes;
  Passes.AfterSelection = WithReader(true, [](Reader &R, MachineFunction &MF) { R.findHeads(MF); });
  Passes.AfterPrologue = WithReader(true, [&](Reader &R, MachineFunction &MF) {
    if (hasHooks(CTXSAN_HOOKS_STACK))
      Code.WithAccesses[&R.original()] = R.withAccesses(MF);
    if (hasHooks(CTXSAN_HOOKS_FETCHES))
      Code.OutwardCalls[&R.original()] = R.outwardCalls(MF);
    R.stamp(MF);
  });
  Passes.BeforeEmission =
      WithReader(hasHooks(CTXSAN_HOOKS_FETCHES), [&](Reader &R, MachineFunction &MF) {
        Code.WithAddresses[&R.original()] = R.withLabels(MF, [&](unsigned Piece, bool IsEnd) {
          Labels.push_back({&R.original(), Piece, IsEnd});
          return MF.getContext().getOrCreateSymbol(LabelPrefix + Twine(Labels.size() - 1));
        });
      });
  Passes.add(new TargetLibraryInfoWrapperPass(Triple(Copy->getTargetTriple())));
  if (Machine)
    Passes.add(createTargetTransformInfoWrapperPass(Machine->getTargetIRAnalysis()));
  if (!Machine || Machine->addPassesToEmitFile(Passes, Out, nullptr, CodeGenFileType::ObjectFile))
    return createStringError(inconvertibleErrorCode(), "this compiler cannot generate its code");
  withUsualHoisting([&] { Passes.run(*Copy); });
  if (!Problem.empty())
    return createStringError(inconvertibleErrorCode(), "the code generator says: " + Problem);
  return Labels.empty() ? Error::success() : locatePieces(Code, Object, Labels);
}

} // namespace

uint64_t symbolKey(StringRef Name) {
  return xxh3_64bits(GlobalValue::dropLLVMManglingEscape(Name)) | CTXSAN_SYMBOL_KEY |
         CTXSAN_SYMBOL_USES;
}

PlainCode generatePlainCode(Module &M, CodeGenOptLevel Level) {
  PlainCode Code;
  if (!hasHooks(CTXSAN_HOOKS_FETCHES) && !hasHooks(CTXSAN_HOOKS_STACK))
    return Code;
  if (Error Failure = generate(Code, M, Level))
    M.getContext().emitError("icache and spills need the plain machine code of " +
                             M.getSourceFileName() + ", but " + toString(std::move(Failure)));
  return Code;
}

} // namespace ctxsan
