// Plan.h: a function's sites and counters, and where its hooks go, worked out before any is added.
//
// A segment runs from the start of a block, or from a call, up to and including the next call, and
// has one counter. A group is a run of events whose hooks share one test of `watching`.
#ifndef CTXSAN_PASS_PLAN_H
#define CTXSAN_PASS_PLAN_H

#include "plan/Costs.h"
#include "plan/Event.h"
#include "plan/Exclusions.h"
#include "plan/Unit.h"
#include "source/SourceLoops.h"
#include "llvm/Analysis/TargetLibraryInfo.h"

#include <optional>

namespace ctxsan {

struct Group {
  llvm::Instruction *Before;
  llvm::SmallVector<Event, 2> Members;
  std::optional<uint32_t> Counter;
  const llvm::Loop *Loop; // The innermost.
};

struct CallSite {
  llvm::CallBase *Call;
  uint32_t Site;
  bool IsTail;
  bool MayLeave; // The callee may be uninstrumented, or an allocator.
  bool IsLibrary;
};

// A bulk operation whose lengths a counter adds up.
struct LengthCount {
  llvm::Instruction *Before;
  llvm::Value *Length;
  uint32_t Counter;
  uint32_t Site; // 0 if it is excluded.
  bool MayBeLong;
};

struct Plan {
  std::vector<ctxsan_site> Sites;
  std::vector<ctxsan_work> Work;
  uint32_t CounterCount = 0;
  std::vector<Group> Groups; // In the order of each block.
  std::vector<CallSite> Calls;
  std::vector<LengthCount> Lengths;
  // After these, as after a tick, the thread must notice if watching has started or stopped.
  llvm::SmallVector<llvm::Instruction *> Noisy;
  // The innermost loops that have none of them.
  llvm::SmallVector<llvm::Loop *> QuietLoops;

  uint32_t slotCount() const { return Calls.size() + 1; }
};

Plan makePlan(llvm::Function &F, llvm::LoopInfo &Loops, const llvm::TargetLibraryInfo &Library,
              const Costs &Times, Unit &Described, Exclusions &Excluded,
              const InstructionSet &Iterations);

} // namespace ctxsan

#endif
