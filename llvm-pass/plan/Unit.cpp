#include "plan/Unit.h"

#include "source/Hints.h"
#include "source/Names.h"
#include "source/Remarks.h"
#include "source/SourceLoops.h"
#include "source/Variables.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

#include <cstring>

using namespace llvm;

namespace ctxsan {

Unit::Unit(Module &M, uint32_t Flags)
    : M(M), Flags(Flags), Placeholder(new GlobalVariable(M, Type::getInt8Ty(M.getContext()), true,
                                                         GlobalValue::ExternalLinkage, nullptr)) {
  string("");
}

uint32_t Unit::string(StringRef Text) {
  auto [Entry, IsNew] = StringOffsets.try_emplace(Text, Strings.size());
  if (IsNew)
    Strings.append(Text).push_back('\0');
  return Entry->second;
}

uint32_t Unit::file(const DIFile *File) {
  if (!File)
    return 0;
  if (auto Entry = Known.find(File); Entry != Known.end())
    return Entry->second;
  SmallString<256> Path, Real;
  if (!sys::path::is_absolute(File->getFilename()))
    Path = File->getDirectory();
  sys::path::append(Path, File->getFilename());
  sys::path::remove_dots(Path);
  // Only the file system can remove "..", since it may follow a symbolic link.
  bool Resolved = sys::path::is_absolute(Path) && Path.str().contains("/../") &&
                  !sys::fs::real_path(Path, Real);
  return Known[File] = string(Resolved ? Real : Path);
}

uint32_t Unit::routine(const DISubprogram *Routine) {
  if (auto Entry = Known.find(Routine); Entry != Known.end())
    return Entry->second;
  std::optional<OpenMPRegion> Region = regionOf(*Routine, M);
  Routines.push_back({string(Region ? Region->Name : readableName(*Routine)),
                      file(Routine->getFile()), Region ? Region->Line : Routine->getLine()});
  return Known[Routine] = Routines.size() - 1;
}

uint32_t Unit::intern(const ctxsan_place &Place) {
  auto [Entry, IsNew] = PlaceIds.try_emplace(
      {Place.routine, Place.file, Place.line, Place.column, Place.inlined_at}, Places.size());
  if (IsNew) {
    Places.push_back(Place);
    const SourceFile &Source = Sources.try_emplace(Place.file, &Strings[Place.file]).first->second;
    Places.back().line_fingerprint = Source.lineFingerprint(Place.line);
    Places.back().file_fingerprint = Source.fingerprint();
  }
  return Entry->second;
}

uint32_t Unit::entryPlace(const Function &F) {
  uint32_t Routine = F.getSubprogram() ? routine(F.getSubprogram()) : Known.lookup(&F);
  if (!Routine) {
    Routines.push_back({string(readableName(symbolOf(F))), string(M.getSourceFileName()), 0});
    Routine = Known[&F] = Routines.size() - 1;
  }
  return intern({Routine, Routines[Routine].file, Routines[Routine].line, 0, 0, 0, 0});
}

static const DILexicalBlock *enclosingBlock(const DILocation *At) {
  return dyn_cast<DILexicalBlock>(At->getScope()->getNonLexicalBlockFileScope());
}

uint32_t Unit::place(const DILocation *At) {
  if (!At)
    return 0;
  if (auto Entry = Known.find(At); Entry != Known.end())
    return Entry->second;
  const DISubprogram *Routine = At->getScope()->getSubprogram();
  ctxsan_place Place{routine(Routine),
                     file(At->getFile()),
                     At->getLine(),
                     At->getColumn(),
                     place(At->getInlinedAt()),
                     0,
                     0};
  if (!Place.line) {
    const DILexicalBlock *Block = enclosingBlock(At);
    Place.line = Block ? Block->getLine() : Routine->getLine();
    Place.column = Block ? Block->getColumn() : 0;
  }
  return Known[At] = intern(Place);
}

// The branch whose arms meet in a block.
const Instruction *Unit::fork(const BasicBlock &Join) {
  if (!Dominators)
    Dominators.emplace(const_cast<Function &>(*Join.getParent()));
  const DomTreeNode *Node = Dominators->getNode(&Join);
  return Node && Node->getIDom() ? Node->getIDom()->getBlock()->getTerminator() : nullptr;
}

// The optimiser leaves merged and moved instructions on line 0, or nowhere. A build with only line
// tables has no lexical blocks to fall back on, so a neighbour's line serves.
const DILocation *Unit::locate(const Instruction &I) {
  const DILocation *Own = I.getDebugLoc();
  if (Own && (Own->getLine() || enclosingBlock(Own)))
    return Own;
  auto Suits = [&](const Instruction *Other) {
    const DILocation *At = Other ? Other->getDebugLoc().get() : nullptr;
    return At && At->getLine() &&
           (!Own || (At->getInlinedAt() == Own->getInlinedAt() &&
                     At->getScope()->getSubprogram() == Own->getScope()->getSubprogram()));
  };
  constexpr unsigned Reach = 16;
  // What was merged from the arms of a branch comes first where they meet, and belongs to it.
  const Instruction *Before = I.getPrevNode(), *After = &I;
  for (unsigned Step = 0; Step < Reach && Before && !isa<PHINode>(Before) && !Suits(Before); Step++)
    Before = Before->getPrevNode();
  if (Own && (!Before || isa<PHINode>(Before)) && I.getParent()->hasNPredecessorsOrMore(2))
    if (const Instruction *Branch = fork(*I.getParent()); Suits(Branch))
      return Branch->getDebugLoc();

  Before = &I;
  for (unsigned Step = 0; Step < Reach; Step++) {
    if (Before && !Before->getPrevNode()) {
      auto From = predecessors(Before->getParent());
      Before = From.empty() ? nullptr : (*From.begin())->getTerminator();
    } else if (Before) {
      Before = Before->getPrevNode();
    }
    if (Suits(Before))
      return Before->getDebugLoc();
    After = After ? After->getNextNode() : nullptr;
    if (Suits(After))
      return After->getDebugLoc();
  }
  return Own;
}

uint32_t Unit::place(const Instruction &I) {
  const DILocation *At = locate(I);
  return At ? place(At) : entryPlace(*I.getFunction());
}

uint32_t Unit::linePlace(const Instruction &I) {
  uint32_t Exact = place(I);
  ctxsan_place Line = Places[Exact];
  Line.column = 0;
  return intern(Line);
}

// Several loops may begin on one line, and a context is in only one. So each has its own column.
uint32_t Unit::workPlace(const Instruction &I, const Loop *L) {
  uint32_t Line = linePlace(I), Described = loop(L);
  if (!Described)
    return Line;
  ctxsan_place Start = Places[loopPlace(Described)];
  Start.column = 0;
  return intern(Start) == Line ? loopPlace(Described) : Line;
}

// A variable with no marker begins at its function's first instruction, which may be anything.
uint32_t Unit::variablePlace(const Instruction &I, Value &Address) {
  const DILocation *Own = I.getDebugLoc(), *Declared = declaredAt(Address);
  bool IsOwn = Own && Own->getLine() && (&I == &Address || is_contained(I.operands(), &Address)) &&
               (I.isLifetimeStartOrEnd() || isa<AllocaInst>(I));
  if (Declared && !(IsOwn && Own->getLine() == Declared->getLine()))
    return place(Declared);
  return IsOwn ? place(Own) : entryPlace(*I.getFunction());
}

uint32_t Unit::loop(const Loop *L) {
  if (!L)
    return 0;
  if (uint32_t Id = LoopIds.lookup(L))
    return Id;
  const DILocation *Start = startOf(*L);
  ctxsan_loop Described{Start ? place(Start) : place(*L->getHeader()->getTerminator()),
                        loop(L->getParentLoop()),
                        (isVectorized(*L) ? CTXSAN_LOOP_VECTORIZED : 0u) |
                            (isLinearSearch(*L) ? CTXSAN_LOOP_SEARCHES : 0u) |
                            (isSweep(*L) ? CTXSAN_LOOP_SWEEPS : 0u),
                        string(whyNotVectorized(*L))};
  Loops.push_back(Described);
  return LoopIds[L] = Loops.size() - 1;
}

ctxsan_site Unit::site(ctxsan_site_kind Kind, const Instruction &I, const Loop *L) {
  ctxsan_site Site{};
  Site.kind = Kind;
  // An access that the optimiser merged or moved borrows its line, often from a condition. The
  // column would be that condition's.
  bool IsBorrowed = isa<LoadInst, StoreInst>(I) && !(I.getDebugLoc() && I.getDebugLoc().getLine());
  Site.place = IsBorrowed ? linePlace(I) : place(I);
  Site.loop = loop(L);
  return Site;
}

Constant *Unit::addFunction(const Function &F, ArrayRef<ctxsan_site> FunctionSites,
                            uint32_t SlotCount, ArrayRef<ctxsan_work> FunctionWork,
                            uint32_t CounterCount) {
  ctxsan_function Described{};
  Described.unit_offset = sizeof(ctxsan_unit) + Functions.size() * sizeof Described;
  Described.symbol_hash = symbolHash(F);
  Described.first_site = Sites.size();
  Described.site_count = FunctionSites.size();
  Described.slot_count = SlotCount;
  Described.first_work = Work.size();
  Described.work_count = FunctionWork.size();
  Described.counter_count = CounterCount;
  Functions.push_back(Described);
  append_range(Sites, FunctionSites);
  append_range(Work, FunctionWork);
  LoopIds.clear();
  Dominators.reset();
  IRBuilder<> B(M.getContext());
  return cast<Constant>(B.CreateConstGEP1_64(B.getInt8Ty(), Placeholder, Described.unit_offset));
}

void Unit::finish() {
  std::string Block(sizeof(ctxsan_unit), '\0');
  auto Append = [&](const auto &Table) -> uint32_t {
    size_t Offset = Block.size();
    Block.append(reinterpret_cast<const char *>(Table.data()), Table.size() * sizeof Table[0]);
    return Offset;
  };
  ctxsan_unit Header{};
  uint32_t FunctionsAt = Append(Functions);
  Header.sites = Append(Sites);
  Header.work = Append(Work);
  Header.places = Append(Places);
  Header.routines = Append(Routines);
  Header.loops = Append(Loops);
  Header.strings = Append(Strings);
  Header.size = Block.size();
  Header.flags = Flags;
  Header.hash = xxh3_64bits(Block) + Flags;
  std::memcpy(Block.data(), &Header, sizeof Header);
  for (ctxsan_function &Described : Functions)
    Described.id = Header.hash ^ xxh3_64bits(std::to_string(Described.unit_offset));
  std::memcpy(&Block[FunctionsAt], Functions.data(), Functions.size() * sizeof Functions[0]);

  Constant *Data = ConstantDataArray::getString(M.getContext(), Block, false);
  auto *Global = new GlobalVariable(M, Data->getType(), true, GlobalValue::PrivateLinkage, Data,
                                    "__ctxsan_unit");
  Global->setAlignment(Align(alignof(ctxsan_unit)));
  Placeholder->replaceAllUsesWith(Global);
  Placeholder->eraseFromParent();
}

} // namespace ctxsan
