// Options.h: what the driver, or a test, tells the pass with -mllvm.
#ifndef CTXSAN_PASS_OPTIONS_H
#define CTXSAN_PASS_OPTIONS_H

#include "ctxsan/abi.h"
#include "llvm/Support/CommandLine.h"

namespace ctxsan {

extern llvm::cl::opt<unsigned> Hooks;
extern llvm::cl::opt<std::string> Analyses;
extern llvm::cl::list<std::string> IgnoreLists;
extern llvm::cl::opt<bool> ForLto;
extern llvm::cl::opt<bool> Optimize;
extern llvm::cl::opt<unsigned> InlineLimit;

inline bool hasHooks(ctxsan_hooks Set) { return (Hooks & Set) == Set; }

} // namespace ctxsan

#endif
