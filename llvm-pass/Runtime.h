// Runtime.h: the runtime's side of abi.h, as values in a module's IR.
#ifndef CTXSAN_PASS_RUNTIME_H
#define CTXSAN_PASS_RUNTIME_H

#include "ctxsan/abi.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

#include <cstddef>

namespace ctxsan {

using Builder = llvm::IRBuilder<>;

class Runtime {
public:
  explicit Runtime(llvm::Module &M);

  llvm::GlobalVariable *module() const { return ModuleState; }
  llvm::Value *loadModule(Builder &B, llvm::Type *Type, size_t Offset) const;
  llvm::Value *isWatching(Builder &B) const;

  llvm::Value *tlsAddress(Builder &B, size_t Offset) const;
  llvm::Value *loadTls(Builder &B, size_t Offset) const;
  void storeTls(Builder &B, size_t Offset, llvm::Value *Value) const;

  // These call __ctxsan_NAME. The second is for a function that abi.h declares CTXSAN_HOOK.
  llvm::CallInst *callHook(Builder &B, const llvm::Twine &Name,
                           llvm::ArrayRef<llvm::Value *> Arguments,
                           llvm::Type *Result = nullptr) const;
  llvm::CallInst *callPreserving(Builder &B, const llvm::Twine &Name,
                                 llvm::ArrayRef<llvm::Value *> Arguments,
                                 llvm::Type *Result = nullptr) const;

  // The struct ctxsan_callee for calls to this symbol.
  llvm::GlobalVariable *callee(llvm::GlobalValue &Target);
  llvm::Constant *string(llvm::StringRef Text) const;

private:
  llvm::Module &M;
  llvm::GlobalVariable *ModuleState, *Tls;
  llvm::DenseMap<llvm::GlobalValue *, llvm::GlobalVariable *> Callees;
};

// A builder for code that goes before `I`, on its source line.
struct BuilderAt : Builder {
  explicit BuilderAt(llvm::Instruction *I);
};

inline llvm::Value *offsetBy(Builder &B, llvm::Value *Base, uint64_t Offset) {
  return Offset ? B.CreateConstGEP1_64(B.getInt8Ty(), Base, Offset) : Base;
}

void prepareHook(llvm::Function &Hook);

// Branch weights. The second is for the code that runs while the runtime watches: it is not rare,
// but the code around it should be laid out, and keep its registers, as if it were not there.
llvm::MDNode *rarely(llvm::LLVMContext &Context);
llvm::MDNode *outOfLine(llvm::LLVMContext &Context);

// Splits the block before `I`, and returns the end of a block that runs only if `Condition` holds.
llvm::Instruction *insertIf(llvm::Value *Condition, llvm::Instruction *I, llvm::MDNode *Weights);

} // namespace ctxsan

#endif
