#include "machine/Routes.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/CFG.h"

using namespace llvm;

namespace ctxsan {
namespace {

// The pieces that a search found, nearest first, each with the one that it came from.
using Reach = MapVector<unsigned, unsigned>;

// A way passes another block's head only where branch folding has merged like code.
constexpr unsigned MostMerged = 3;
// How many blocks in a row may have been copied into their predecessors, or have left no code.
constexpr unsigned MostCopied = 3;

class Router {
public:
  Router(Function &F, ArrayRef<CallSite> Calls, const Graph &Pieces) : F(F), Pieces(Pieces) {
    for (const CallSite &Each : Calls)
      Planned[Each.Call] = &Each;
    for (auto [Index, Each] : enumerate(Pieces)) {
      if (isHead(Index))
        Heads[Each.Block] = Index;
      if (Each.Call)
        Compiled.insert(Each.Call);
    }
    for (BasicBlock &Block : F)
      addSegments(Block);
  }

  std::vector<Segment> run() {
    enter(F.getEntryBlock(), 0);
    while (!Pending.empty()) {
      auto [Index, From] = Pending.pop_back_val();
      Route Taken = route(Index, From);
      unsigned State = stateAfter(Taken);
      Segments[Index].Routes.push_back(std::move(Taken));
      BasicBlock *Block = Segments[Index].First->getParent();
      if (Index + 1 < Segments.size() && Segments[Index + 1].First->getParent() == Block)
        reach(Index + 1, State);
      else
        for (BasicBlock *Next : successors(Block))
          enter(*Next, State);
    }
    return std::move(Segments);
  }

private:
  void addSegments(BasicBlock &Block) {
    auto First = Block.getFirstNonPHIOrDbgOrAlloca();
    if (First == Block.end())
      return;
    FirstSegments[&Block] = Segments.size();
    bool IsOpen = false;
    for (Instruction &I : make_range(First, Block.end())) {
      if (!std::exchange(IsOpen, true)) {
        if (isa<UnreachableInst>(I) && &I != &*First)
          return;
        Segments.push_back({&I, {}});
        Endings.push_back(nullptr);
      }
      if (const CallSite *Call = Planned.lookup(&I)) {
        Endings.back() = Call;
        IsOpen = false;
        if (Call->IsTail)
          return;
      }
    }
  }

  void enter(const BasicBlock &Block, unsigned State) {
    if (auto Found = FirstSegments.find(&Block); Found != FirstSegments.end())
      reach(Found->second, State);
  }

  void reach(unsigned Index, unsigned State) {
    if (Seen.insert({Index, State}).second)
      Pending.push_back({Index, State});
  }

  bool isHead(unsigned Index) const { return Pieces[Index].IsHead && Pieces[Index].Block; }
  bool isPlanned(const Piece &P) const { return P.IsShared || Planned.contains(P.Call); }
  static unsigned stateAfter(const Route &R) { return R.Pieces.empty() ? R.From : R.Pieces.back(); }

  // Breadth first. A way may pass so many heads, and end at one more.
  Reach search(unsigned From, unsigned Passes) const {
    Reach Found;
    SmallVector<unsigned> Layer{From};
    for (unsigned Passed = 0; Passed <= Passes; Passed++) {
      SmallVector<unsigned> Open = std::exchange(Layer, {});
      for (size_t At = 0; At < Open.size(); At++)
        for (unsigned Next : Pieces[Open[At]].Next)
          if (Found.insert({Next, Open[At]}).second)
            (isHead(Next) ? Layer : Open).push_back(Next);
    }
    return Found;
  }

  const Reach &near(unsigned From) {
    std::unique_ptr<Reach> &Known = Near[From];
    if (!Known)
      Known = std::make_unique<Reach>(search(From, 0));
    return *Known;
  }

  // These are large, and a state's are all needed at about the same time.
  const Reach &far(unsigned From) {
    if (FarFrom != From)
      Far = search(From, MostMerged);
    FarFrom = From;
    return Far;
  }

  static bool follow(Route &R, const Reach &Found, unsigned Goal) {
    if (!Found.contains(Goal))
      return false;
    unsigned From = stateAfter(R);
    size_t Before = R.Pieces.size();
    do
      R.Pieces.push_back(std::exchange(Goal, Found.lookup(Goal)));
    while (Goal != From);
    std::reverse(R.Pieces.begin() + static_cast<ptrdiff_t>(Before), R.Pieces.end());
    return true;
  }

  static bool followFirst(Route &R, const Reach &Found, function_ref<bool(unsigned)> IsGoal) {
    for (unsigned Each : make_first_range(Found))
      if (IsGoal(Each))
        return follow(R, Found, Each);
    return false;
  }

  // Whether the code after a state goes wherever the block does, and so holds a copy of it.
  bool isCopiedAfter(unsigned State, const BasicBlock &Block, unsigned Depth) {
    const Reach &Found = near(State);
    if (succ_empty(&Block))
      return !Heads.contains(&Block) || any_of(make_first_range(Found), [&](unsigned Each) {
        return Pieces[Each].Next.empty() && !isHead(Each);
      });
    return all_of(successors(&Block), [&](const BasicBlock *Next) {
      auto Head = Heads.find(Next);
      if (Head != Heads.end() && Found.contains(Head->second))
        return true;
      return Depth ? isCopiedAfter(State, *Next, Depth - 1) : Head == Heads.end();
    });
  }

  void goToHead(Route &R, const BasicBlock &Block) {
    auto Head = Heads.find(&Block);
    if (Head == Heads.end() || Pieces[R.From].Next.empty() ||
        follow(R, near(R.From), Head->second) || isCopiedAfter(R.From, Block, MostCopied))
      return;
    if (!follow(R, far(R.From), Head->second))
      R.Pieces.push_back(Head->second);
  }

  // Some calls, such as a short memcmp, become no call at all.
  void goToCall(Route &R, const CallBase &Call) {
    const auto *Target = dyn_cast<GlobalValue>(Call.getCalledOperand());
    auto IsGoal = [&](unsigned Each) {
      return Pieces[Each].Call == &Call ||
             (Pieces[Each].IsShared && Pieces[Each].Callee == (Target ? Target->getName() : ""));
    };
    if (!followFirst(R, near(stateAfter(R)), IsGoal))
      followFirst(R, search(stateAfter(R), Compiled.contains(&Call) ? MostMerged : 1), IsGoal);
  }

  void goToReturn(Route &R) {
    auto IsGoal = [&](unsigned Each) {
      return Pieces[Each].Returns && !Planned.contains(Pieces[Each].Call);
    };
    if (!Pieces[stateAfter(R)].Returns && !followFirst(R, near(stateAfter(R)), [&](unsigned Each) {
          return IsGoal(Each) && !isHead(Each);
        }))
      followFirst(R, far(stateAfter(R)), IsGoal);
  }

  // The way to the last piece that the segment is known to run. It may be empty.
  Route approach(unsigned Index, unsigned From) {
    const BasicBlock &Block = *Segments[Index].First->getParent();
    const CallSite *Call = Endings[Index];
    Route R{From, {}};
    if (FirstSegments.lookup(&Block) == Index)
      goToHead(R, Block);
    if (Call)
      goToCall(R, *Call->Call);
    if (Call ? Call->IsTail : isa<ReturnInst>(Block.getTerminator()))
      goToReturn(R);
    return R;
  }

  // Narrows `Common` to what the ways from a state into each successor of the block share, short of
  // the pieces that those are known by.
  void narrow(std::optional<Route> &Common, unsigned State, const BasicBlock &Block,
              unsigned Depth) {
    for (const BasicBlock *Next : successors(&Block)) {
      if (Common && Common->Pieces.empty())
        return;
      if (isa<UnreachableInst>(Next->front()))
        continue;
      unsigned Index = FirstSegments.lookup(Next);
      Route Way{State, {}};
      goToHead(Way, *Next);
      if (Way.Pieces.empty())
        Way = approach(Index, State);
      if (Way.Pieces.empty() && Depth && !succ_empty(Next) && !Endings[Index]) {
        narrow(Common, State, *Next, Depth - 1);
        continue;
      }
      if (!Way.Pieces.empty())
        Way.Pieces.pop_back();
      auto &Shared = (Common ? *Common : Common.emplace(Way)).Pieces;
      Shared.erase(
          std::mismatch(Shared.begin(), Shared.end(), Way.Pieces.begin(), Way.Pieces.end()).first,
          Shared.end());
    }
  }

  // Takes what is sure to run before the next segment, so that paths that join have little left
  // that differs. An interpreter's cases would otherwise each have a route from every other.
  void goOn(Route &R, const BasicBlock &Block) {
    while (Pieces[stateAfter(R)].Next.size() == 1) {
      unsigned Next = Pieces[stateAfter(R)].Next.front();
      if (isHead(Next) || isPlanned(Pieces[Next]) || is_contained(R.Pieces, Next))
        break;
      R.Pieces.push_back(Next);
    }
    std::optional<Route> Common;
    narrow(Common, stateAfter(R), Block, MostCopied);
    if (Common)
      R.Pieces.append(Common->Pieces.begin(), find_if(Common->Pieces, [&](unsigned Each) {
                        return isPlanned(Pieces[Each]);
                      }));
  }

  Route route(unsigned Index, unsigned From) {
    Route R = approach(Index, From);
    if (!Endings[Index])
      goOn(R, *Segments[Index].First->getParent());
    return R;
  }

  Function &F;
  const Graph &Pieces;
  DenseMap<const Value *, const CallSite *> Planned;
  DenseMap<const Value *, unsigned> Heads; // By block.
  DenseSet<const Value *> Compiled;        // The calls that have a piece of their own.
  DenseMap<unsigned, std::unique_ptr<Reach>> Near;
  Reach Far;
  std::optional<unsigned> FarFrom;

  std::vector<Segment> Segments;
  std::vector<const CallSite *> Endings; // Of each segment; null if it ends with its block.
  DenseMap<const BasicBlock *, unsigned> FirstSegments;
  DenseSet<std::pair<unsigned, unsigned>> Seen;
  SmallVector<std::pair<unsigned, unsigned>> Pending;
};

} // namespace

std::vector<Segment> findRoutes(Function &F, ArrayRef<CallSite> Calls, const Graph &Pieces) {
  return Router(F, Calls, Pieces).run();
}

} // namespace ctxsan
