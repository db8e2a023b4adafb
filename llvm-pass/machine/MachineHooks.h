// MachineHooks.h: the sites and hooks of CTXSAN_HOOKS_FETCHES and CTXSAN_HOOKS_STACK.
#ifndef CTXSAN_PASS_MACHINEHOOKS_H
#define CTXSAN_PASS_MACHINEHOOKS_H

#include "hooks/Frame.h"
#include "machine/PlainCode.h"
#include "machine/Routes.h"

namespace ctxsan {

class MachineHooks {
public:
  // Call it before the module changes. `Level` is the number after -O.
  MachineHooks(llvm::Module &M, unsigned Level);

  // Adds a function's sites and counters to its plan, before the function changes.
  void plan(llvm::Function &F, const llvm::LoopInfo &Loops, Plan &P, Unit &Described,
            Exclusions &Excluded);
  // For the function just planned: after the hooks of accesses are in, and before those of calls.
  void insert(Frame &Own);
  // Adds the constructors that have the runtime lay out the module's code.
  void finish(Runtime &RT);

private:
  struct Range {
    uint32_t Section, Begin, End;
  };

  // What a segment does if it begins in one of these states.
  struct Outcome {
    llvm::SmallVector<unsigned, 1> States;
    llvm::SmallVector<unsigned, 4> Pieces; // Those that have something to count.
    std::optional<unsigned> NewState;
    uint32_t Counter = 0, Amount = 0;
    llvm::SmallVector<Range, 1> Ranges;
  };

  struct Point {
    llvm::Instruction *Before;
    uint32_t Site;
    llvm::SmallVector<Outcome, 1> Outcomes; // The first is also for any state that is not named.
  };

  struct Callee {
    const OutwardCall *Call;
    uint32_t Site;
  };

  static std::vector<Point> findPoints(llvm::Function &F, const Plan &P, const Graph &Pieces,
                                       llvm::function_ref<bool(const Piece &)> Counts);
  void planFetches(const Graph &Pieces, const llvm::LoopInfo &Loops, Plan &P, Unit &Described);
  void planStack(const Graph &Pieces, const llvm::LoopInfo &Loops, Plan &P, Unit &Described,
                 Exclusions &Excluded);
  void insert(Frame &Own, llvm::ArrayRef<Point> Points);
  void insert(Frame &Own, llvm::Instruction *Before, uint32_t Site, const Outcome &What,
              llvm::Value *State);
  void insert(Frame &Own, llvm::Instruction *Before, uint32_t Site, const Range &Fetched);
  void insert(Frame &Own, const Callee &Called);
  llvm::GlobalVariable *sections();

  llvm::Module &M;
  PlainCode Code;
  llvm::GlobalVariable *Sections = nullptr;
  std::vector<Point> Fetches, Stack;
  std::vector<Callee> Callees;
};

} // namespace ctxsan

#endif
