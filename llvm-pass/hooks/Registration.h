// Registration.h: how a unit makes itself and its global variables known to the runtime.
#ifndef CTXSAN_PASS_REGISTRATION_H
#define CTXSAN_PASS_REGISTRATION_H

#include "hooks/Runtime.h"
#include "plan/Exclusions.h"

namespace ctxsan {

// Call this first, while the module holds only the program's own globals.
llvm::SmallVector<llvm::GlobalObject *> globalsToDescribe(llvm::Module &M,
                                                          const Exclusions &Excluded);

void addRegistration(llvm::Module &M, Runtime &RT, llvm::ArrayRef<llvm::GlobalObject *> Globals);

} // namespace ctxsan

#endif
