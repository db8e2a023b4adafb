// Frame.h: the function being instrumented: its entry and exit, and its frame in the tree.
#ifndef CTXSAN_PASS_FRAME_H
#define CTXSAN_PASS_FRAME_H

#include "hooks/Runtime.h"

namespace ctxsan {

class Frame {
public:
  // Inserts the entry hook after the function's fixed-size variables.
  Frame(llvm::Function &F, Runtime &RT, llvm::Constant *Key, uint32_t SlotCount);

  Runtime &runtime() const { return RT; }
  // The call word that the function found at entry.
  llvm::Value *saved() const { return Saved; }

  llvm::Value *base(Builder &B) const;
  llvm::Value *handle(Builder &B, uint32_t Site) const;
  llvm::Value *counter(Builder &B, uint32_t Index) const;
  // Makes this site the thread's call in progress. Site 0 is the function itself.
  void publish(Builder &B, uint32_t Site, uint64_t Flags = 0) const;
  // Stack memory for one hook at a time.
  llvm::Value *scratch(uint64_t Size);

  // Sends these returns through the exit hook.
  void hookReturns(llvm::ArrayRef<llvm::ReturnInst *> Returns);
  void leave(llvm::Instruction *Before, llvm::Value *Result);

  // Calls a hook of CTXSAN_HOOKS_CALLS, if the build has those.
  void announce(llvm::Instruction *Before, llvm::StringRef Hook) const;

private:
  llvm::Function &F;
  Runtime &RT;
  uint32_t SlotCount;
  llvm::PHINode *Address, *Saved;
  llvm::AllocaInst *Scratch = nullptr;
};

} // namespace ctxsan

#endif
