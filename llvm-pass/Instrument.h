// Instrument.h: finds a unit's sites, describes them and inserts the hooks of abi.h. It knows no
// analysis. The steps are in three folders, each of which uses only those before it:
//
//   source/  what the debug information and the optimiser's traces say of the user's code
//   plan/    the sites, counters and events of a function, and the unit's description of them
//   hooks/   the code that is added
#ifndef CTXSAN_PASS_INSTRUMENT_H
#define CTXSAN_PASS_INSTRUMENT_H

#include "llvm/IR/PassManager.h"

namespace ctxsan {

// `Level` is the number after -O.
void instrumentModule(llvm::Module &M, llvm::ModuleAnalysisManager &Manager, unsigned Level);

} // namespace ctxsan

#endif
