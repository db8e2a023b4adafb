// Naming.h: which of a unit's global variables code with no hooks can reach without being handed.
#ifndef CTXSAN_PASS_NAMING_H
#define CTXSAN_PASS_NAMING_H

#include "plan/Exclusions.h"

namespace ctxsan {

// The ctxsan_global_flags of each global that has any. Call this before adding to the module.
llvm::DenseMap<const llvm::GlobalObject *, unsigned> globalFlags(llvm::Module &M,
                                                                 const Exclusions &Excluded);

} // namespace ctxsan

#endif
