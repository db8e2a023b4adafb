// Speculation.h: loads that the optimiser may have made where the source makes none. Their values
// go unused, so they are harmless even if another thread is storing to those bytes.
#ifndef CTXSAN_PASS_SPECULATION_H
#define CTXSAN_PASS_SPECULATION_H

#include "llvm/IR/Instructions.h"

namespace ctxsan {

bool maybeSpeculative(const llvm::Instruction &I);

} // namespace ctxsan

#endif
