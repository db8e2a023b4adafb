// Exclusions.h: which code is left alone, by an attribute or an ignore list, or because it runs
// before the runtime can.
#ifndef CTXSAN_PASS_EXCLUSIONS_H
#define CTXSAN_PASS_EXCLUSIONS_H

#include "plan/IgnoreList.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Module.h"

namespace ctxsan {

class Exclusions {
public:
  // Runs before inlining, which would lose the attribute.
  static void remember(llvm::Module &M);

  explicit Exclusions(llvm::Module &M);

  bool instruments(const llvm::Function &F) const { return Instrumented.contains(&F); }
  // Whether this came from an excluded function that was inlined.
  bool excludes(const llvm::Instruction &I);
  // Those of the unit's ifuncs.
  llvm::ArrayRef<llvm::Function *> resolvers() const { return Resolvers; }

private:
  bool excludes(const llvm::DISubprogram *Routine);

  IgnoreList Ignored;
  llvm::SmallVector<llvm::Function *> Resolvers;
  llvm::DenseSet<const llvm::Function *> Instrumented;
  llvm::DenseMap<const llvm::DISubprogram *, bool> Routines;
};

} // namespace ctxsan

#endif
