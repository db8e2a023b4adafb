// Runtime.h: the runtime's side of abi.h, as values in a module's IR.
#ifndef CTXSAN_PASS_RUNTIME_H
#define CTXSAN_PASS_RUNTIME_H

#include "ctxsan/abi.h"
#include "support/Builder.h"
#include "llvm/IR/Module.h"

#include <cstddef>

namespace ctxsan {

class Runtime {
public:
  explicit Runtime(llvm::Module &M);

  llvm::GlobalVariable *module() const { return ModuleState; }
  llvm::Value *loadModule(Builder &B, llvm::Type *Type, size_t Offset) const;
  llvm::Value *isWatching(Builder &B) const;
  bool loadsWatching(const llvm::Value &V) const;
  llvm::Value *hasMode(Builder &B, llvm::Value *Mask) const;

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

void prepareHook(llvm::Function &Hook);

} // namespace ctxsan

#endif
