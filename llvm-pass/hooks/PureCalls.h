// PureCalls.h: has a function that only computes a result keep a digest of its inputs.
//
// Such a function calls only others of its kind in the unit, libm, and libc's string comparisons.
// Its inputs are its arguments and all that it loads, in order, so two calls with one digest did
// the same. The digest is kept in a register, and the hooks of accesses know nothing of it.
#ifndef CTXSAN_PASS_PURE_CALLS_H
#define CTXSAN_PASS_PURE_CALLS_H

#include "hooks/Frame.h"
#include "plan/Exclusions.h"
#include "plan/Plan.h"
#include "llvm/Analysis/LoopInfo.h"

namespace ctxsan {

class PureFunctions {
public:
  // Comes before any function is instrumented, which costs it its attributes.
  PureFunctions(llvm::Module &M, Exclusions &Excluded);

  // What an instruction means for the digest.
  struct Step {
    enum KindType : uint8_t {
      Value,   // Its result is an input.
      Store,   // It is a new effect, unless it is silent.
      Bytes,   // It reads what its pointer arguments lead to,
      Strings, // or does so up to a terminator.
      Call,    // Of a pure function, which leaves a summary.
    };
    KindType Kind;
    llvm::Instruction *I;
  };

  struct Facts {
    llvm::SmallVector<Step, 4> Steps;
    // The instructions of the entry and of each loop, for the end of its first block.
    llvm::SmallVector<std::pair<llvm::Instruction *, uint64_t>, 2> Work;
    llvm::SmallVector<llvm::Argument *, 4> Inputs;
    llvm::SmallVector<const llvm::Function *, 2> Callees;
    bool IsCostly = false, ReadsMemory = false;
    bool Summarizes = false; // A caller needs its digest.
  };

  // Call it when the function is ready to be planned, and before the plan adds anything. Null if
  // it keeps no digest.
  const Facts *factsOf(llvm::Function &F, const llvm::LoopInfo &Loops);

private:
  Exclusions &Excluded;
  llvm::DenseMap<const llvm::Function *, Facts> Known;
};

// Inserts the code after loops are split, so that their unwatched copies have none. Returns its
// variables, to be promoted once the function has all its hooks.
llvm::SmallVector<llvm::AllocaInst *> hookPureFunction(llvm::Function &F, Frame &Own,
                                                       llvm::Constant *Key, const Plan &P,
                                                       const PureFunctions::Facts &Found);

} // namespace ctxsan

#endif
