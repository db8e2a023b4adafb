#include "support/Options.h"

using namespace llvm;

namespace ctxsan {

cl::opt<unsigned> Hooks("ctxsan-hooks", cl::desc("The hooks to insert (enum ctxsan_hooks)"),
                        cl::init(CTXSAN_HOOKS_VALUES));
cl::opt<std::string> Analyses("ctxsan-analyses", cl::desc("The analyses that run by default"));
cl::list<std::string> IgnoreLists("ctxsan-ignorelist", cl::desc("A list of code to leave alone"));
cl::opt<bool> ForLto("ctxsan-lto", cl::desc("Link-time optimisation will follow"));
cl::opt<bool> Optimize("ctxsan-optimize", cl::init(true),
                       cl::desc("Make the hooks cheap; every count is the same without this"));
cl::opt<unsigned> InlineLimit("ctxsan-inline-limit", cl::init(32),
                              cl::desc("The most hooks in a loop whose hooks are inlined"));

} // namespace ctxsan
