// Hoisting.h: the code generator would lift the hooks' arguments out of a loop from even its rarest
// blocks, and then take quadratic time to find them registers.
//
// Only global options prevent that, and a process may compile many modules, on many threads.
#ifndef CTXSAN_PASS_HOISTING_H
#define CTXSAN_PASS_HOISTING_H

#include "llvm/ADT/STLFunctionalExtras.h"

namespace ctxsan {

// From now on, in this process.
void keepColdCodeInLoops();

// The options have their usual values while this runs.
void withUsualHoisting(llvm::function_ref<void()> Action);

} // namespace ctxsan

#endif
