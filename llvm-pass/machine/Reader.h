// Reader.h: turns a machine function of the module's copy into a Graph.
#ifndef CTXSAN_PASS_READER_H
#define CTXSAN_PASS_READER_H

#include "machine/Graph.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/ValueMap.h"

namespace ctxsan {

class Reader {
public:
  // Gives each instruction of the copy, which has no debug information, its number for a line.
  // Machine instructions inherit lines, and lines do not change the code.
  Reader(llvm::Function &Original, llvm::Function &Copy, llvm::DIBuilder &Debug,
         llvm::DIFile *File);

  llvm::Function &original() const { return Original; }

  // Call it straight after instruction selection, while blocks are still in order.
  void findHeads(const llvm::MachineFunction &MF);

  // Call it once the prologue is in, and before branch folding merges the code of unlike paths.
  Graph withAccesses(llvm::MachineFunction &MF) const;

  // Call it at that time too.
  std::vector<OutwardCall> outwardCalls(const llvm::MachineFunction &MF) const;

  // Call it after that. It gives each machine instruction a line of its own, which a merger loses.
  void stamp(llvm::MachineFunction &MF);

  // Call it last. `Label` names the start or the end of a piece, which the assembler then locates.
  using Labeller = llvm::function_ref<llvm::MCSymbol *(unsigned Piece, bool IsEnd)>;
  Graph withLabels(llvm::MachineFunction &MF, Labeller Label) const;

private:
  using Visitor = llvm::function_ref<void(Graph &Pieces, llvm::MachineInstr &MI)>;
  Graph read(llvm::MachineFunction &MF, Visitor Visit) const;
  bool isHead(const llvm::MachineBasicBlock &MBB) const;
  llvm::Instruction *sourceOf(const llvm::MachineInstr &MI) const;
  llvm::Instruction *sourceNear(const llvm::MachineInstr &MI) const;

  struct StaysWithKey : llvm::ValueMapConfig<const llvm::BasicBlock *> {
    enum { FollowRAUW = false };
  };

  llvm::Function &Original;
  std::vector<llvm::Instruction *> Lines{nullptr};
  llvm::ValueMap<const llvm::BasicBlock *, llvm::BasicBlock *, StaysWithKey> Blocks;
  // A deleted block's address may be used again, so each is kept with the block that it stood for.
  llvm::DenseSet<std::pair<const llvm::MachineBasicBlock *, const llvm::BasicBlock *>> Heads;
  llvm::DenseMap<unsigned, const llvm::MachineBasicBlock *> Owners; // By line, once stamped.
};

} // namespace ctxsan

#endif
