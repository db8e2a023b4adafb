#include "dice/KeptLoops.h"

#include "ctxsan/dice.h"
#include "source/Names.h"
#include "source/SourceLoops.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace ctxsan {

static cl::opt<bool> KeepLoops("ctxsan-keep-loops",
                               cl::desc("Keep the uninstrumented code of simple loops"));

// The instructions of an iteration, counted as the profile counts them. It is 0 unless every
// iteration runs them all and calls nothing, which is what llvm-mca assumes.
static unsigned straightLength(const Loop &L, const DominatorTree &Dominators) {
  unsigned Length = 0;
  for (const BasicBlock *Block : L.blocks()) {
    if (!L.getLoopLatch() || !Dominators.dominates(Block, L.getLoopLatch()))
      return 0;
    for (const Instruction &I : *Block) {
      if (isa<CallBase>(I) && (!isa<IntrinsicInst>(I) || isa<MemIntrinsic>(I)) &&
          !cast<CallBase>(I).isInlineAsm())
        return 0;
      Length += !isa<PHINode>(I) && !I.isDebugOrPseudoInst() && !I.isLifetimeStartOrEnd();
    }
  }
  return Length;
}

void keepBytes(Module &M, StringRef Bytes) {
  Constant *Data = ConstantDataArray::getString(M.getContext(), Bytes, false);
  auto *Kept = new GlobalVariable(M, Data->getType(), true, GlobalValue::PrivateLinkage, Data,
                                  "__ctxsan_kept");
  Kept->setSection("ctxsan_kept");
  appendToUsed(M, Kept);
}

void keepLoops(Module &M) {
  if (!KeepLoops)
    return;
  std::string Bytes = CTXSAN_KEPT_MARK;
  raw_string_ostream Out(Bytes);
  SmallVector<const BasicBlock *> Headers;
  SmallPtrSet<const GlobalValue *, 16> Functions;
  for (Function &F : M) {
    if (F.isDeclaration() || F.hasOptNone() || !F.getSubprogram())
      continue;
    DominatorTree Dominators(F);
    LoopInfo Loops(Dominators);
    for (const Loop *L : Loops.getLoopsInPreorder()) {
      unsigned Length = L->isInnermost() ? straightLength(*L, Dominators) : 0;
      const DILocation *Start = Length ? startOf(*L) : nullptr;
      if (!Start)
        continue;
      Out << Headers.size() << ' ' << Length << ' ' << Start->getLine() << ' ' << Start->getColumn()
          << '\t' << F.getName() << '\t' << readableName(*F.getSubprogram()) << '\n';
      Headers.push_back(L->getHeader());
      Functions.insert(&F);
    }
  }
  if (Headers.empty())
    return;

  ValueToValueMapTy Copies;
  std::unique_ptr<Module> Copy =
      CloneModule(M, Copies, [&](const GlobalValue *Global) { return Functions.contains(Global); });
  LLVMContext &Context = M.getContext();
  bool Discards = Context.shouldDiscardValueNames();
  Context.setDiscardValueNames(false);
  for (auto [Number, Header] : enumerate(Headers))
    Copies[Header]->setName(CTXSAN_KEPT_BLOCK + Twine(Number) + ".");
  Copy->setModuleInlineAsm("");
  for (GlobalVariable &Global : make_early_inc_range(Copy->globals()))
    if (Global.getName().starts_with("llvm."))
      Global.eraseFromParent();
  for (NamedMDNode &Node : make_early_inc_range(Copy->named_metadata()))
    if (&Node != Copy->getModuleFlagsMetadata())
      Node.eraseFromParent();
  StripDebugInfo(*Copy);
  // A loop's metadata may still lead to debug information, and code generation needs none of it.
  for (Function &F : *Copy)
    for (Instruction &I : instructions(F))
      I.dropUnknownNonDebugMetadata({LLVMContext::MD_tbaa, LLVMContext::MD_prof});
  SmallString<0> Bitcode;
  raw_svector_ostream BitcodeOut(Bitcode);
  WriteBitcodeToFile(*Copy, BitcodeOut);
  Copies.clear();
  Copy.reset();
  Context.setDiscardValueNames(Discards);

  Out << '\n' << Bitcode.size() << '\n' << Bitcode;
  keepBytes(M, Bytes);
}

} // namespace ctxsan
