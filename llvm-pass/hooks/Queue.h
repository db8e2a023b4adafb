// Queue.h: in a build for `trace`, lets loops put their events in the thread's queue (see abi.h)
// with no call.
#ifndef CTXSAN_PASS_QUEUE_H
#define CTXSAN_PASS_QUEUE_H

#include "hooks/Runtime.h"

namespace ctxsan {

// Call it when the function has all its hooks. It does nothing without -ctxsan-inline-queue.
void inlineQueue(llvm::Function &F, Runtime &RT);

} // namespace ctxsan

#endif
