#include "machine/Reader.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace ctxsan {

Reader::Reader(Function &Original, Function &Copy, DIBuilder &Debug, DIFile *File)
    : Original(Original) {
  DISubprogram *Routine = Debug.createFunction(
      File, "", "", File, 0, Debug.createSubroutineType(Debug.getOrCreateTypeArray({})), 0,
      DINode::FlagZero, DISubprogram::SPFlagDefinition);
  Copy.setSubprogram(Routine);
  for (auto [Block, CopiedBlock] : zip(Original, Copy)) {
    Blocks[&CopiedBlock] = &Block;
    auto Kept = make_filter_range(Block, [](Instruction &I) { return !isa<DbgInfoIntrinsic>(I); });
    for (auto [I, Copied] : zip(Kept, CopiedBlock)) {
      Copied.setDebugLoc(DILocation::get(Copy.getContext(), Lines.size(), 0, Routine));
      Lines.push_back(&I);
    }
  }
}

void Reader::findHeads(const MachineFunction &MF) {
  SmallPtrSet<const BasicBlock *, 32> Seen;
  for (const MachineBasicBlock &MBB : MF)
    if (Seen.insert(MBB.getBasicBlock()).second)
      Heads.insert({&MBB, MBB.getBasicBlock()});
}

void Reader::stamp(MachineFunction &MF) {
  DISubprogram *Routine = MF.getFunction().getSubprogram();
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB) {
      if (MI.isMetaInstruction())
        continue;
      Owners[Lines.size()] = &MBB;
      Lines.push_back(sourceOf(MI));
      MI.setDebugLoc(DILocation::get(Routine->getContext(), Lines.size() - 1, 0, Routine));
    }
}

// A block that no longer begins with code of its own may serve other blocks too.
bool Reader::isHead(const MachineBasicBlock &MBB) const {
  if (!Heads.contains({&MBB, MBB.getBasicBlock()}))
    return false;
  for (const MachineInstr &MI : MBB)
    if (!Owners.empty() && !MI.isMetaInstruction() && MI.getDebugLoc())
      return Owners.lookup(MI.getDebugLoc().getLine()) == &MBB;
  return true;
}

Instruction *Reader::sourceOf(const MachineInstr &MI) const {
  return MI.getDebugLoc() ? Lines[MI.getDebugLoc().getLine()] : nullptr;
}

Instruction *Reader::sourceNear(const MachineInstr &MI) const {
  auto Located = [&](const MachineInstr *Other) -> Instruction * {
    Instruction *Source = Other ? sourceOf(*Other) : nullptr;
    return Source && Source->getDebugLoc() && Source->getDebugLoc().getLine() ? Source : nullptr;
  };
  // A spill follows what computes its value, and a reload comes before what uses it.
  for (bool Forward : {!MI.mayStore(), MI.mayStore()})
    for (const MachineInstr *At = &MI; At; At = Forward ? At->getNextNode() : At->getPrevNode())
      if (Instruction *Source = Located(At))
        return Source;
  return nullptr;
}

static std::string calleeOf(const MachineInstr &Call) {
  const MachineOperand &Target = Call.getOperand(0);
  if (Target.isGlobal())
    return Target.getGlobal()->getName().str();
  return Target.isSymbol() ? Target.getSymbolName() : "";
}

std::vector<OutwardCall> Reader::outwardCalls(const MachineFunction &MF) const {
  std::vector<OutwardCall> Found;
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB) {
      Instruction *Source = MI.isCall() && MI.getNumOperands() ? sourceOf(MI) : nullptr;
      if (!Source || isa<PHINode>(Source) || Source->isEHPad())
        continue;
      const auto *Call = dyn_cast<CallBase>(Source);
      bool IsIndirect = Call && Call->isIndirectCall();
      std::string Callee = IsIndirect ? "" : calleeOf(MI);
      if (Callee.empty() && Call) // With -fno-plt, a direct call reads its target from memory.
        Callee = IsIndirect ? "" : Call->getCalledOperand()->getName().str();
      const GlobalValue *Known = Original.getParent()->getNamedValue(Callee);
      if (IsIndirect || (Known ? isa<Function>(Known) && Known->isDeclaration() : !Callee.empty()))
        Found.push_back({Source, Callee});
    }
  return Found;
}

// Branches lead to the blocks that they name, and the last piece to all the other successors.
static void link(Graph &Pieces, const MachineBasicBlock &MBB, unsigned Last,
                 ArrayRef<std::pair<unsigned, const MachineBasicBlock *>> Branches,
                 ArrayRef<unsigned> Firsts) {
  unsigned Thrower = Last;
  while (Thrower > Firsts[MBB.getNumber()] && !Pieces[Thrower].IsCall)
    Thrower--;
  for (auto [From, To] : Branches)
    Pieces[From].Next.push_back(Firsts[To->getNumber()]);
  for (const MachineBasicBlock *To : MBB.successors())
    if (!is_contained(make_second_range(Branches), To) || MBB.succ_size() == 1)
      Pieces[To->isEHPad() ? Thrower : Last].Next.push_back(Firsts[To->getNumber()]);
}

Graph Reader::read(MachineFunction &MF, Visitor Visit) const {
  struct Ending {
    unsigned Last;
    SmallVector<std::pair<unsigned, const MachineBasicBlock *>, 1> Branches;
  };
  Graph Pieces(1);
  Pieces[0].Next.push_back(1);
  std::vector<unsigned> Firsts(MF.getNumBlockIDs());
  std::vector<Ending> Endings(MF.getNumBlockIDs());
  for (MachineBasicBlock &MBB : MF) {
    BasicBlock *Block = Blocks.lookup(MBB.getBasicBlock());
    Ending &End = Endings[MBB.getNumber()];
    Firsts[MBB.getNumber()] = Pieces.size();
    Pieces.emplace_back().Block = Block;
    Pieces.back().IsHead = isHead(MBB);
    auto Split = [&] {
      Pieces.back().Next.push_back(Pieces.size());
      Pieces.emplace_back().Block = Block;
    };
    for (MachineInstr &MI : make_early_inc_range(MBB)) {
      if (MI.isMetaInstruction())
        continue;
      if (MI.isCall())
        Split();
      Piece &Current = Pieces.back();
      Current.Instructions++;
      Current.Returns = MI.isReturn();
      if (MI.isCall()) {
        Current.IsCall = true;
        Current.Call = sourceOf(MI);
        Current.IsShared = !Current.Call;
        Current.Callee = MI.getNumOperands() ? calleeOf(MI) : "";
      }
      Visit(Pieces, MI);
      if (MI.isConditionalBranch())
        for (const MachineOperand &Operand : MI.operands())
          if (Operand.isMBB())
            End.Branches.push_back({Pieces.size() - 1, Operand.getMBB()});
      if (MI.isConditionalBranch() || (MI.isCall() && !MI.isBarrier()))
        Split();
    }
    End.Last = Pieces.size() - 1;
  }
  for (const MachineBasicBlock &MBB : MF)
    link(Pieces, MBB, Endings[MBB.getNumber()].Last, Endings[MBB.getNumber()].Branches, Firsts);
  return Pieces;
}

// LLVM has no question for this that both targets answer.
static bool usesFloatRegister(const MachineInstr &MI) {
  const TargetRegisterInfo &Registers = *MI.getMF()->getSubtarget().getRegisterInfo();
  return any_of(MI.explicit_operands(), [&](const MachineOperand &Operand) {
    StringRef Name = Operand.isReg() ? Registers.getName(Operand.getReg()) : "";
    return Name.contains("MM") ||
           (Name.size() > 1 && StringRef("BHSDQZ").contains(Name[0]) && isDigit(Name[1]));
  });
}

static void addAccesses(const MachineInstr &MI, SmallVectorImpl<StackAccess> &Found) {
  const MachineFunction &MF = *MI.getMF();
  const TargetSubtargetInfo &Target = MF.getSubtarget();
  bool IsPrologue = MI.getFlag(MachineInstr::FrameSetup);
  bool IsPush = Target.getInstrInfo()->getName(MI.getOpcode()).starts_with("PUSH");
  if (MI.getFlag(MachineInstr::FrameDestroy) || MI.isInlineAsm())
    return;
  if (IsPush && !IsPrologue)
    Found.push_back({CTXSAN_SITE_PUSH});
  if (IsPush && IsPrologue) // The push of an undefined register only aligns the stack.
    for (const MachineOperand &Operand : MI.explicit_operands())
      if (Operand.isReg() && !Operand.isUndef())
        Found.push_back({CTXSAN_SITE_PUSH});

  Register StackPointer = Target.getTargetLowering()->getStackPointerRegisterToSaveRestore();
  for (const MachineMemOperand *Memory : MI.memoperands()) {
    const PseudoSourceValue *Area = Memory->getPseudoValue();
    const auto *Fixed = dyn_cast_or_null<FixedStackPseudoSourceValue>(Area);
    if (!Fixed || !MF.getFrameInfo().isSpillSlotObjectIndex(Fixed->getFrameIndex())) {
      // The copy of a structure that is passed by value may not say where it goes.
      bool IsArgument =
          Area ? Area->isStack() : !Memory->getValue() && MI.readsRegister(StackPointer, nullptr);
      if (IsArgument && Memory->isStore() && !IsPush && !IsPrologue)
        Found.push_back({CTXSAN_SITE_PUSH});
    } else if (IsPrologue) {
      Found.push_back({CTXSAN_SITE_PUSH});
    } else {
      // An instruction that updates a slot in place is only marked as storing.
      if (Memory->isLoad() || (MI.mayLoad() && MI.hasOneMemOperand()))
        Found.push_back({CTXSAN_SITE_RELOAD, Fixed->getFrameIndex(), usesFloatRegister(MI)});
      if (Memory->isStore())
        Found.push_back({CTXSAN_SITE_SPILL, Fixed->getFrameIndex(), usesFloatRegister(MI)});
    }
  }
}

Graph Reader::withAccesses(MachineFunction &MF) const {
  return read(MF, [&](Graph &Pieces, MachineInstr &MI) {
    SmallVectorImpl<StackAccess> &Found = Pieces.back().Accesses;
    size_t Before = Found.size();
    addAccesses(MI, Found);
    if (!MI.getFlag(MachineInstr::FrameSetup))
      for (StackAccess &Each : drop_begin(Found, Before))
        Each.Source = sourceNear(MI);
  });
}

Graph Reader::withLabels(MachineFunction &MF, Labeller Label) const {
  std::vector<std::pair<MachineInstr *, MachineInstr *>> Ends;
  Graph Result = read(MF, [&](Graph &Pieces, MachineInstr &MI) {
    Ends.resize(Pieces.size(), {nullptr, nullptr});
    Ends.back() = {Ends.back().first ? Ends.back().first : &MI, &MI};
  });
  const MCInstrDesc &Mark = MF.getSubtarget().getInstrInfo()->get(TargetOpcode::ANNOTATION_LABEL);
  for (auto [Index, Each] : enumerate(Ends)) {
    if (!Each.first)
      continue;
    MachineBasicBlock &MBB = *Each.first->getParent();
    MachineBasicBlock::iterator First(Each.first), Last(Each.second);
    // Nothing may stand among terminators, and a call may have symbols of its own.
    if (First->isTerminator())
      First->setPreInstrSymbol(MF, Label(Index, false));
    else
      BuildMI(MBB, First, DebugLoc(), Mark).addSym(Label(Index, false));
    if (Last->isTerminator())
      Last->setPostInstrSymbol(MF, Label(Index, true));
    else
      BuildMI(MBB, std::next(Last), DebugLoc(), Mark).addSym(Label(Index, true));
  }
  return Result;
}

} // namespace ctxsan
