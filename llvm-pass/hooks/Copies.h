// Copies.h: a watched and an unwatched copy of the code between calls.
//
// Every hook is first put behind its own test of `watching`. A thread need notice a change only
// after a call, an atomic operation or a tick, so the code between those is then made twice, and
// one test chooses the copy. The watched one is straight, and the other has no trace of the hooks.
#ifndef CTXSAN_PASS_COPIES_H
#define CTXSAN_PASS_COPIES_H

#include "hooks/Runtime.h"

namespace ctxsan {

// Both copies lead to each of the `Shared` instructions. Of the loops, only those that have these
// headers are copied whole; the others choose again in each iteration.
void makeCopies(llvm::Function &F, const Runtime &RT, llvm::ArrayRef<llvm::Instruction *> Shared,
                llvm::ArrayRef<llvm::BasicBlock *> QuietHeaders);

} // namespace ctxsan

#endif
