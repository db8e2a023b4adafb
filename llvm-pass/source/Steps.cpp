#include "source/Steps.h"

#include "source/Hints.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace ctxsan {
namespace {

using Values = SmallPtrSet<const Value *, 8>;

bool isLinear(const Instruction &I) {
  return isa<GetElementPtrInst, CastInst, FreezeInst>(I) ||
         is_contained({Instruction::Add, Instruction::Sub, Instruction::Or, Instruction::Shl,
                       Instruction::Mul},
                      I.getOpcode());
}

// What an address or an index is the sum of, apart from numbers.
Values termsOf(const Value *Sum, const Loop &L) {
  Values Terms;
  SmallSetVector<const Value *, 8> Seen;
  Seen.insert(Sum);
  for (size_t Index = 0; Index < Seen.size(); Index++) {
    const auto *I = dyn_cast<Instruction>(Seen[Index]);
    if (I && L.contains(I) && isLinear(*I))
      Seen.insert(I->value_op_begin(), I->value_op_end());
    else if (!isa<ConstantData>(Seen[Index]))
      Terms.insert(Seen[Index]);
  }
  return Terms;
}

// Invariant but for reloads, as a vector's start and a virtual function are after each call.
bool isFixed(const Value *V, const Loop &L) {
  if (L.isLoopInvariant(V))
    return true;
  const Value *Last = V;
  if (const auto *Phi = dyn_cast<PHINode>(V); Phi && Phi->getParent() == L.getHeader())
    Last = Phi->getIncomingValueForBlock(L.getLoopLatch());
  for (const auto *Load = dyn_cast<LoadInst>(Last); Load && L.contains(Load);
       Load = dyn_cast<LoadInst>(Load->getPointerOperand()->stripInBoundsConstantOffsets()))
    if (isInvariant(Load->getPointerOperand(), L))
      return Load == V || !isUpdate(*Load, &L); // A cursor may live in memory.
  return false;
}

// Null unless exactly one term changes in the loop.
const Value *movingTerm(const Values &Terms, const Loop &L) {
  auto Moves = [&](const Value *Term) { return !isFixed(Term, L); };
  return count_if(Terms, Moves) == 1 ? *find_if(Terms, Moves) : nullptr;
}

// The links by which a cursor follows a list, several if the loop is unrolled. A descent that
// chooses its link has none.
Steps linksOf(const PHINode &Cursor, const Loop &L) {
  Steps Links;
  const Value *At = movingTerm(termsOf(Cursor.getIncomingValueForBlock(L.getLoopLatch()), L), L);
  while (const Value *Source = At ? sourceOfLink(At) : nullptr) {
    Links.push_back(cast<Instruction>(At));
    At = movingTerm(termsOf(Source, L), L);
  }
  return At == &Cursor ? Links : Steps();
}

bool isCursor(const Value *V, const Loop &L) {
  const auto *Phi = dyn_cast_or_null<PHINode>(V);
  return Phi && Phi->getParent() == L.getHeader() &&
         (!linksOf(*Phi, L).empty() ||
          movingTerm(termsOf(Phi->getIncomingValueForBlock(L.getLoopLatch()), L), L) == Phi);
}

bool isComparison(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && !isa<IntrinsicInst>(Call) && Call->mayReadFromMemory() && Call->hasOneUse() &&
         isa<CmpInst, BranchInst, SelectInst>(Call->user_back());
}

// A comparison that may have effects, for all that this file shows.
bool isUnseenTest(const Instruction &I) { return isComparison(I) && I.mayWriteToMemory(); }

// A total that is made so can be kept up to date. A hash or a recurrence cannot.
bool accumulates(const Instruction &I, const Values &Carried) {
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
    return isa<MinMaxIntrinsic>(Call) ||
           is_contained({Intrinsic::minnum, Intrinsic::maxnum}, Call->getIntrinsicID()) ||
           (Call->getIntrinsicID() == Intrinsic::fmuladd &&
            !Carried.contains(Call->getArgOperand(0)) && !Carried.contains(Call->getArgOperand(1)));
  return isa<PHINode, SelectInst, CmpInst, CastInst, FreezeInst, BranchInst>(I) ||
         is_contained({Instruction::Add, Instruction::FAdd, Instruction::Sub, Instruction::FSub,
                       Instruction::And, Instruction::Or, Instruction::Xor},
                      I.getOpcode());
}

// Whether it looks back at the place that the loop has chosen so far, as in `a[i] < a[least]`.
bool revisits(const LoadInst &Load, const Loop &L) {
  const Value *Place = movingTerm(termsOf(Load.getPointerOperand(), L), L);
  if (const auto *Phi = dyn_cast_or_null<PHINode>(Place); Phi && Phi->getParent() == L.getHeader())
    Place = Phi->getIncomingValueForBlock(L.getLoopLatch());
  const auto *Choice = dyn_cast_or_null<SelectInst>(Place);
  return Choice && all_of(Load.users(), IsaPred<CmpInst>) &&
         any_of(drop_begin(Choice->operand_values()),
                [&](const Value *Arm) { return isCursor(movingTerm(termsOf(Arm, L), L), L); });
}

// Whether it reads elements at one cursor, and meets values from outside only in comparisons. Those
// of several arrays must not meet each other, but one may say which of another count.
bool onlyLooks(const Loop &L) {
  Values Data, Inputs, Carried, Stream, Revisits;
  bool HasSeveralArrays = false;
  auto IsInput = [&](const Value *V) {
    return Inputs.contains(V) || (isa<Argument, Instruction>(V) && L.isLoopInvariant(V));
  };
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &I : *Block) {
      if (isAssumeLikeIntrinsic(&I) || (isa<PHINode>(I) && Block == L.getHeader()))
        continue;
      if ((I.mayWriteToMemory() && !isUnseenTest(I)) ||
          (I.mayReadFromMemory() && !sourceOfLink(&I) && !isComparison(I)))
        return false;
      const auto *Load = dyn_cast<LoadInst>(&I);
      if (!Load || isFixed(Load, L))
        continue;
      if (revisits(*Load, L)) {
        Revisits.insert(Load);
        Revisits.insert(Load->getPointerOperand());
        continue;
      }
      Values Terms = termsOf(Load->getPointerOperand(), L);
      const Value *Moving = movingTerm(Terms, L);
      if (Terms.size() == 1 && isa_and_nonnull<LoadInst>(Moving)) // Through an element's pointer.
        continue;
      const auto *Cursor = dyn_cast_or_null<PHINode>(Moving);
      if (!isCursor(Cursor, L) || (!Stream.empty() && !Stream.contains(Cursor)))
        return false;
      HasSeveralArrays |= !Stream.empty() && Stream != Terms;
      Stream = Terms;
    }
  for (const PHINode &Phi : L.getHeader()->phis())
    if (isFixed(&Phi, L))
      Inputs.insert(&Phi);
    else if (!Stream.contains(&Phi) && !(Stream.empty() && isCursor(&Phi, L)))
      Carried.insert(&Phi);
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &I : *Block) {
      if (isAssumeLikeIntrinsic(&I) || (isa<PHINode>(I) && Block == L.getHeader()))
        continue;
      auto Uses = [&](const Values &Set) {
        return any_of(I.operand_values(), [&](const Value *V) { return Set.contains(V); });
      };
      bool UsesInput = any_of(I.operand_values(), IsInput);
      auto IsElement = [&](const Value *V) {
        return Data.contains(V) && !V->getType()->isIntOrIntVectorTy(1);
      };
      if (HasSeveralArrays && count_if(I.operand_values(), IsElement) > 1)
        return false;
      if (Uses(Carried)) {
        if (!(accumulates(I, Carried) || Revisits.contains(&I)) ||
            (isa<IntrinsicInst>(I) && UsesInput))
          return false;
        Carried.insert(&I);
      } else if (isa<LoadInst>(I)) {
        (isFixed(&I, L) ? Inputs : Data).insert(&I);
      } else if (Uses(Data) || isComparison(I)) {
        if (UsesInput && !isComparison(I) && !isa<CmpInst, GetElementPtrInst>(I))
          return false;
        Data.insert(&I);
      } else if (UsesInput) {
        Inputs.insert(&I);
      }
    }
  return true;
}

bool areNeighbours(Value *First, Value *Second, const Loop &L) {
  // The optimiser may give `j` and `j + 1` a variable each: one trails the other, or they have the
  // same stride, which then stands for both.
  auto Base = [&](Value *V) {
    auto *Phi = dyn_cast<PHINode>(V = withoutOffset(V));
    if (!Phi || Phi->getParent() != L.getHeader())
      return V;
    Value *Next = Phi->getIncomingValueForBlock(L.getLoopLatch());
    auto *Leader = dyn_cast<PHINode>(withoutOffset(Next));
    if (!Leader || Leader->getParent() != L.getHeader())
      return V;
    auto *Stride = dyn_cast<BinaryOperator>(Leader->getIncomingValueForBlock(L.getLoopLatch()));
    return Stride && any_of(Leader->incoming_values(), IsaPred<ConstantInt>) ? Stride->getOperand(1)
                                                                             : Leader;
  };
  auto *A = dyn_cast<GetElementPtrInst>(Base(First)),
       *B = dyn_cast<GetElementPtrInst>(Base(Second));
  if (!A || !B || A == B)
    return First != Second && Base(First) == Base(Second);
  return A->getSourceElementType() == B->getSourceElementType() &&
         llvm::equal(map_range(A->operand_values(), Base), map_range(B->operand_values(), Base));
}

// The loads of a loop that does nothing but compare elements, and move them along by a few places.
Steps stepsOfShift(const Loop &L) {
  Steps Loads;
  bool Moves = false;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block) {
      if (auto *Store = dyn_cast<StoreInst>(&I)) {
        auto *Moved = dyn_cast<LoadInst>(Store->getValueOperand());
        if (Moved && L.contains(Moved) &&
            areNeighbours(Moved->getPointerOperand(), Store->getPointerOperand(), L))
          Moves |= isCursor(movingTerm(termsOf(Moved->getPointerOperand(), L), L), L);
        else if (!isa<PHINode>(Store->getValueOperand())) // The other half of a swap.
          return {};
      } else if (isa<LoadInst>(I) && !isFixed(&I, L)) {
        Loads.push_back(&I);
      } else if (I.mayWriteToMemory() && !isAssumeLikeIntrinsic(&I)) {
        return {};
      }
    }
  return Moves ? Loads : Steps();
}

// Where a branch goes if an element equals a key, by itself or by a function; or null.
const BasicBlock *matchOf(const BranchInst &Branch, const Loop &L) {
  const auto *Test = dyn_cast<ICmpInst>(Branch.getCondition());
  if (!Test || !Test->isEquality())
    return nullptr;
  auto Compares = [&](const Value *Element, const Value *Key) {
    if (isa<CastInst>(Element))
      Element = cast<CastInst>(Element)->getOperand(0);
    const auto *I = dyn_cast<Instruction>(Element);
    if (!I || isFixed(I, L) || !isFixed(Key, L))
      return false;
    return isa<Constant>(Key) ? isComparison(*I) : isa<LoadInst>(I);
  };
  return Compares(Test->getOperand(0), Test->getOperand(1)) ||
                 Compares(Test->getOperand(1), Test->getOperand(0))
             ? Branch.getSuccessor(Test->getPredicate() == CmpInst::ICMP_NE)
             : nullptr;
}

bool alwaysRuns(const BasicBlock *Block, const Loop &L, const DominatorTree &Dominators) {
  return Dominators.dominates(Block, L.getLoopLatch()) &&
         none_of(L, [&](const Loop *Inner) { return Inner->contains(Block); });
}

// None unless the loop goes along one sequence, and does nothing for an element that is no match.
SmallVector<const BasicBlock *, 1> matchesOfFilter(const Loop &L, const DominatorTree &Dominators) {
  SmallVector<const BasicBlock *, 1> Matches;
  if (none_of(L.getHeader()->phis(), [&](const PHINode &Phi) { return isCursor(&Phi, L); }))
    return {};
  for (const BasicBlock *Block = L.getHeader(), *Next = nullptr;; Block = Next) {
    const auto *Branch = dyn_cast<BranchInst>(Block->getTerminator());
    if (!Branch || !alwaysRuns(Block, L, Dominators) || any_of(*Block, [](const Instruction &I) {
          return !isAssumeLikeIntrinsic(&I) &&
                 (I.mayWriteToMemory() ||
                  (isa<CallBase>(I) && !isComparison(I) && !sourceOfLink(&I)) ||
                  (isa<BinaryOperator>(I) && I.getType()->isFPOrFPVectorTy()));
        }))
      return {};
    if (Block == L.getLoopLatch())
      return Matches;
    const BasicBlock *Aside = nullptr;
    if (L.isLoopExiting(Block)) {
      Aside = Branch->getSuccessor(L.contains(Branch->getSuccessor(0)));
    } else if (Branch->isConditional()) {
      Aside = matchOf(*Branch, L);
      if (!Aside || !Aside->getSinglePredecessor())
        return {};
      Matches.push_back(Aside);
    }
    Next = Branch->getSuccessor(Branch->getSuccessor(0) == Aside);
    if (!Dominators.properlyDominates(Block, Next))
      return {};
  }
}

// As strcmp does for its result. That is no further element.
bool readsEndOfKeyLoop(const LoadInst &Load, const Loop &L) {
  const auto *End = dyn_cast<PHINode>(Load.getPointerOperand());
  return End && !L.isInnermost() && End->getParent() != L.getHeader();
}

// The loads by which a search's inner loop reads the element, as against the key.
Steps stepsOfKeyLoops(const Loop &L) {
  auto IsOfElement = [&](const LoadInst &Load, const Loop &Inner) {
    Values Terms = termsOf(Load.getPointerOperand(), L);
    for (const PHINode &Phi : Inner.getHeader()->phis())
      if (Terms.contains(&Phi))
        for (const Value *Start : Phi.incoming_values())
          set_union(Terms, termsOf(Start, L));
    return any_of(Terms, [&](const Value *Term) { return isCursor(Term, L); });
  };
  Steps Loads;
  for (const Loop *Inner : L)
    for (const BasicBlock *Block : Inner->blocks())
      for (const Instruction &I : *Block)
        if (const auto *Load = dyn_cast<LoadInst>(&I); Load && IsOfElement(*Load, *Inner))
          Loads.push_back(Load);
  return Loads;
}

} // namespace

// Links stay the same while the values change, so they count only where nothing else is loaded.
LoopWalk walkOfLoop(const Loop &L, const DominatorTree &Dominators) {
  if (!L.getLoopLatch())
    return {};
  LoopWalk Found;
  bool Searches = isLinearSearch(L, /*TrustsComparators=*/true);
  if (!Searches && !(isSmall(L) && onlyLooks(L))) {
    if (Steps Moved = isSmall(L) ? stepsOfShift(L) : Steps(); !Moved.empty())
      return {Moved, {}, true};
    Found.Matches = matchesOfFilter(L, Dominators);
    if (Found.Matches.empty())
      return {};
    Searches = true;
  }
  if (Found.Matches.empty())
    for (const BasicBlock *Block : L.blocks())
      copy_if(make_pointer_range(*Block), std::back_inserter(Found.Tests),
              [](const Instruction *I) { return isUnseenTest(*I); });
  Steps Elements, Links, Comparisons;
  Values Pointers;
  for (const PHINode &Phi : L.getHeader()->phis())
    for (const Instruction *Link : linksOf(Phi, L)) {
      Links.push_back(Link);
      Pointers.insert(Link);
    }
  for (const BasicBlock *Block : L.blocks()) {
    if (Searches && !alwaysRuns(Block, L, Dominators))
      continue;
    for (const Instruction &I : *Block)
      if (const auto *Load = dyn_cast<LoadInst>(&I);
          Load && !isFixed(Load, L) && !revisits(*Load, L)) {
        Elements.push_back(Load);
        set_union(Pointers, termsOf(Load->getPointerOperand(), L));
      } else if (isComparison(I) && any_of(I.operand_values(), [&](const Value *V) {
                   return V->getType()->isPointerTy() && isCursor(movingTerm(termsOf(V, L), L), L);
                 })) {
        Comparisons.push_back(&I);
      }
  }
  erase_if(Elements, [&](const Instruction *I) {
    return Pointers.contains(I) || readsEndOfKeyLoop(*cast<LoadInst>(I), L);
  });
  Found.Reads = !Elements.empty() ? Elements : !Links.empty() ? Links : Comparisons;
  if (Found.Reads.empty() && Found.Matches.empty())
    Found.Reads = stepsOfKeyLoops(L);
  return Found;
}

Steps stepsOfRecursion(const Function &F) {
  if (!F.onlyReadsMemory() || F.doesNotRecurse())
    return {};
  Steps Elements, Links;
  const Argument *Node = nullptr;
  for (const Instruction &I : instructions(F)) {
    if (const auto *Load = dyn_cast<LoadInst>(&I)) {
      if (!isa<Argument, PHINode, LoadInst>(
              Load->getPointerOperand()->stripInBoundsConstantOffsets()))
        return {};
      (Load->getType()->isPointerTy() ? Links : Elements).push_back(Load);
    } else if (const auto *Call = dyn_cast<CallBase>(&I); Call && Call->getCalledFunction() == &F) {
      for (const Argument &Parameter : F.args())
        if (const Value *Passed = Call->getArgOperand(Parameter.getArgNo());
            isa<LoadInst>(Passed) && Passed->getType()->isPointerTy())
          Node = &Parameter;
    } else if (I.mayReadFromMemory() && !isComparison(I)) {
      return {};
    }
  }
  auto IsKey = [&](const Argument &Parameter) {
    return all_of(Parameter.users(), [](const User *Use) {
      return isa<CmpInst>(Use) || (isa<CallBase>(Use) && !isa<IntrinsicInst>(Use));
    });
  };
  if (!Node || !all_of(F.args(), [&](const Argument &A) { return &A == Node || IsKey(A); }))
    return {};
  return Elements.empty() ? Links : Elements;
}

} // namespace ctxsan
