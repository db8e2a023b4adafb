// Unit.h: builds the block that describes a translation unit's functions and sites (see abi.h).
#ifndef CTXSAN_PASS_UNIT_H
#define CTXSAN_PASS_UNIT_H

#include "ctxsan/abi.h"
#include "source/Fields.h"
#include "source/SourceFile.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"

#include <optional>
#include <vector>

namespace ctxsan {

class Unit {
public:
  Unit(llvm::Module &M, uint32_t Flags);

  uint32_t string(llvm::StringRef Text);
  uint32_t fields(const llvm::Instruction &I) { return string(SourceFields.of(I)); }
  uint32_t entryPlace(const llvm::Function &F);
  uint32_t place(const llvm::Instruction &I);
  // The start of the instruction's line: work is not told apart by column.
  uint32_t linePlace(const llvm::Instruction &I);
  uint32_t workPlace(const llvm::Instruction &I, const llvm::Loop *L);
  // Where a variable that begins at the instruction is declared; or else its function.
  uint32_t variablePlace(const llvm::Instruction &I, llvm::Value &Address);
  uint32_t loop(const llvm::Loop *L);
  ctxsan_site site(ctxsan_site_kind Kind, const llvm::Instruction &I, const llvm::Loop *L);
  uint32_t loopPlace(uint32_t Loop) const { return Loops[Loop].place; }

  // Returns the address of the function's description, which is the key of its frames.
  llvm::Constant *addFunction(const llvm::Function &F, llvm::ArrayRef<ctxsan_site> FunctionSites,
                              uint32_t SlotCount, llvm::ArrayRef<ctxsan_work> FunctionWork,
                              uint32_t CounterCount);
  void finish();

private:
  uint32_t file(const llvm::DIFile *File);
  uint32_t routine(const llvm::DISubprogram *Routine);
  uint32_t place(const llvm::DILocation *At);
  const llvm::DILocation *locate(const llvm::Instruction &I);
  const llvm::Instruction *fork(const llvm::BasicBlock &Join);
  uint32_t intern(const ctxsan_place &Place);

  llvm::Module &M;
  uint32_t Flags;
  Fields SourceFields{M};
  llvm::GlobalVariable *Placeholder;
  std::vector<ctxsan_function> Functions;
  std::vector<ctxsan_site> Sites;
  std::vector<ctxsan_work> Work;
  std::vector<ctxsan_place> Places{1};
  std::vector<ctxsan_routine> Routines{1};
  std::vector<ctxsan_loop> Loops{1};
  std::string Strings;
  llvm::StringMap<uint32_t> StringOffsets;
  llvm::DenseMap<uint32_t, SourceFile> Sources; // By the offset of the name.
  llvm::DenseMap<const void *, uint32_t> Known; // By debug node, or by function if it has none.
  llvm::DenseMap<std::tuple<uint32_t, uint32_t, uint32_t, uint32_t, uint32_t>, uint32_t> PlaceIds;
  llvm::DenseMap<const llvm::Loop *, uint32_t> LoopIds; // Of the current function.
  std::optional<llvm::DominatorTree> Dominators;        // The same, once it is needed.
};

} // namespace ctxsan

#endif
