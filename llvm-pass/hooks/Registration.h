// Registration.h: how a unit makes itself and its global variables known to the runtime.
#ifndef CTXSAN_PASS_REGISTRATION_H
#define CTXSAN_PASS_REGISTRATION_H

#include "hooks/Runtime.h"
#include "plan/Exclusions.h"

namespace ctxsan {

struct DescribedGlobal {
  llvm::GlobalObject *Global;
  unsigned Flags; // Its ctxsan_global_flags.
};

// Call this first, while the module holds only the program's own globals.
llvm::SmallVector<DescribedGlobal> globalsToDescribe(llvm::Module &M, const Exclusions &Excluded);

void addRegistration(llvm::Module &M, Runtime &RT, llvm::ArrayRef<DescribedGlobal> Globals);

} // namespace ctxsan

#endif
