#include "machine/Spills.h"

#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace ctxsan {

// Visits the pieces that edges lead to from one, nearest first, and goes on from those for which
// `Visit` returns true.
template <typename Edges, typename Visitor>
static void spread(unsigned From, Edges EdgesOf, Visitor Visit) {
  SmallSetVector<unsigned, 16> Found;
  Found.insert(EdgesOf(From).begin(), EdgesOf(From).end());
  for (size_t At = 0; At < Found.size(); At++)
    if (unsigned Each = Found[At]; Visit(Each))
      Found.insert(EdgesOf(Each).begin(), EdgesOf(Each).end());
}

static auto forward(const Graph &Pieces) {
  return [&Pieces](unsigned Index) { return ArrayRef<unsigned>(Pieces[Index].Next); };
}

static auto backward(ArrayRef<SmallVector<unsigned, 2>> Previous) {
  return [Previous](unsigned Index) { return ArrayRef<unsigned>(Previous[Index]); };
}

static const StackAccess *firstAccess(const Piece &P, int Slot) {
  const auto *Found = find_if(P.Accesses, [&](const StackAccess &Each) {
    return Each.Kind != CTXSAN_SITE_PUSH && Each.Slot == Slot;
  });
  return Found == P.Accesses.end() ? nullptr : Found;
}

Spills::Spills(const Graph &Pieces, const LoopInfo &Loops)
    : Pieces(Pieces), Previous(Pieces.size()), PieceLoops(Pieces.size()) {
  for (auto [Index, Each] : enumerate(Pieces))
    for (unsigned Next : Each.Next)
      Previous[Next].push_back(Index);
  findLoops(Loops);
}

// A piece that is no head may lie on an edge into or out of a loop. It is in a loop only if that
// has a head both before it and after it.
void Spills::findLoops(const LoopInfo &Loops) {
  auto HeadOf = [&](unsigned Index) {
    return Pieces[Index].IsHead ? cast_or_null<BasicBlock>(Pieces[Index].Block) : nullptr;
  };
  auto HeadsBeside = [&](unsigned Index, auto Edges) {
    SmallVector<const BasicBlock *> Found;
    spread(Index, Edges, [&](unsigned Each) {
      if (HeadOf(Each))
        Found.push_back(HeadOf(Each));
      return !HeadOf(Each);
    });
    return Found;
  };
  for (unsigned Index = 0; Index < Pieces.size(); Index++) {
    const Loop *&Best = PieceLoops[Index];
    if (HeadOf(Index)) {
      Best = Loops.getLoopFor(HeadOf(Index));
      continue;
    }
    SmallVector<const BasicBlock *> After = HeadsBeside(Index, forward(Pieces));
    for (const BasicBlock *Before : HeadsBeside(Index, backward(Previous))) {
      const Loop *L = Loops.getLoopFor(Before);
      while (L && none_of(After, [&](const BasicBlock *Each) { return L->contains(Each); }))
        L = L->getParentLoop();
      if (L && (!Best || Best->contains(L)))
        Best = L;
    }
  }
}

bool Spills::isIn(unsigned Index, const Loop *L) const {
  return !L || L->contains(PieceLoops[Index]);
}

const BitVector &Spills::liveness(int Slot) {
  auto [Entry, IsNew] = Live.try_emplace(Slot, Pieces.size());
  BitVector &IsLive = Entry->second;
  auto Mark = [&](unsigned Index) {
    const StackAccess *First = firstAccess(Pieces[Index], Slot);
    if (IsLive[Index] || (First && First->Kind == CTXSAN_SITE_SPILL))
      return false;
    IsLive.set(Index);
    return true;
  };
  for (unsigned Index = 0; IsNew && Index < Pieces.size(); Index++)
    if (firstAccess(Pieces[Index], Slot) && Mark(Index))
      spread(Index, backward(Previous), Mark);
  return IsLive;
}

bool Spills::repeatsWithoutCall(unsigned Index) const {
  bool Repeats = false;
  if (const Loop *L = PieceLoops[Index]; L && !Pieces[Index].IsCall)
    spread(Index, forward(Pieces), [&](unsigned Each) {
      Repeats |= Each == Index;
      return !Repeats && !Pieces[Each].IsCall && isIn(Each, L);
    });
  return Repeats;
}

const Piece *Spills::cause(unsigned Index, const StackAccess &Access) {
  if (Access.Kind == CTXSAN_SITE_PUSH)
    return nullptr;
  const BitVector &IsLive = liveness(Access.Slot);
  const Piece *Found = nullptr;
  auto Visit = [&](unsigned Each) {
    if (Found || !IsLive[Each] || !isIn(Each, PieceLoops[Index]))
      return false;
    if (Pieces[Each].IsCall && !Pieces[Each].Returns && Pieces[Each].Call)
      Found = &Pieces[Each];
    return true;
  };
  if (Access.Kind == CTXSAN_SITE_SPILL)
    spread(Index, forward(Pieces), Visit);
  else if (IsLive[Index])
    spread(Index, backward(Previous), Visit);
  return Found && !repeatsWithoutCall(Index) ? Found : nullptr;
}

unsigned Spills::slots(unsigned Index, const StackAccess &Access) {
  if (Access.Kind == CTXSAN_SITE_PUSH)
    return 0;
  unsigned &Count = SlotCounts[{PieceLoops[Index], Access.IsFloat}];
  if (Count)
    return Count;
  DenseSet<int> Slots;
  for (unsigned Other = 0; Other < Pieces.size(); Other++)
    for (const StackAccess &Each : Pieces[Other].Accesses)
      if (Each.Kind != CTXSAN_SITE_PUSH && Each.IsFloat == Access.IsFloat &&
          isIn(Other, PieceLoops[Index]))
        Slots.insert(Each.Slot);
  return Count = Slots.size();
}

} // namespace ctxsan
