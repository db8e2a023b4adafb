// OperationHooks.h: the hooks of math calls, and those of CTXSAN_HOOKS_OPERATIONS.
//
// The hooks of a run of instructions come together after it, behind one test of `watching`.
#ifndef CTXSAN_PASS_OPERATIONHOOKS_H
#define CTXSAN_PASS_OPERATIONHOOKS_H

#include "hooks/Frame.h"
#include "plan/Operations.h"

namespace ctxsan {

void hookOperations(Frame &Own, const Operations &Found, const Plan &P);

} // namespace ctxsan

#endif
