#include "source/Hints.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace ctxsan {

bool isInvariant(const Value *Address, const Loop &L) {
  const auto *Offset = dyn_cast<GetElementPtrInst>(Address);
  return L.isLoopInvariant(Address) || (Offset && L.hasLoopInvariantOperands(Offset));
}

static bool hasLittleCode(const Loop &L) {
  constexpr size_t MostBlocks = 32, MostInstructions = 512;
  size_t Size = 0;
  for (const BasicBlock *Block : L.getBlocks().take_front(MostBlocks))
    Size += Block->size();
  return L.getNumBlocks() <= MostBlocks && Size <= MostInstructions;
}

bool isSmall(const Loop &L) { return L.isInnermost() && hasLittleCode(L); }

static Value *uncast(Value *V) {
  while (isa<CastInst, FreezeInst>(V))
    V = cast<Instruction>(V)->getOperand(0);
  return V;
}

Value *withoutOffset(Value *V) {
  using namespace PatternMatch;
  V = uncast(V);
  for (Value *Base = nullptr; match(V, m_Add(m_Value(Base), m_ConstantInt()));)
    V = uncast(Base);
  while (auto *Offset = dyn_cast<GetElementPtrInst>(V)) {
    if (!Offset->hasAllConstantIndices())
      break;
    V = Offset->getPointerOperand();
  }
  return V;
}

Value *sourceOfLink(const Value *Next) {
  const auto *Call = dyn_cast<CallInst>(Next);
  const Function *Callee = Call && Call->arg_size() == 1 ? Call->getCalledFunction() : nullptr;
  bool IsLink = isa<LoadInst>(Next) ||
                (Callee && (Callee->getName().starts_with("_ZSt18_Rb_tree_incrementP") ||
                            Callee->getName().starts_with("_ZSt18_Rb_tree_decrementP")));
  return IsLink ? cast<User>(Next)->getOperand(0) : nullptr;
}

// By a fixed amount, or along a link.
static bool steps(const PHINode &Cursor, Value *Next) {
  Value *Source = sourceOfLink(Next);
  return withoutOffset(Source ? Source : Next) == &Cursor;
}

// An index that wraps around, as a hash table's probe does.
static Value *unwrapped(Value *Index, const Loop &L) {
  using namespace PatternMatch;
  Value *Inner = nullptr, *Bound = nullptr;
  Index = uncast(Index);
  bool Wraps = match(Index, m_And(m_Value(Inner), m_Value(Bound))) ||
               match(Index, m_IRem(m_Value(Inner), m_Value(Bound))) ||
               match(Index, m_Select(m_Value(), m_Value(Bound), m_Value(Inner)));
  if (!Wraps || L.isLoopInvariant(Inner) == L.isLoopInvariant(Bound))
    return Index;
  return L.isLoopInvariant(Bound) ? Inner : Bound;
}

static Value *nextOf(const PHINode &Cursor, const Loop &L) {
  return Cursor.getIncomingValueForBlock(L.getLoopLatch());
}

// The optimiser may load an element one iteration before it is compared.
static bool carriesElement(const Value *V, const Loop &L) {
  const auto *Phi = dyn_cast<PHINode>(V);
  return Phi && Phi->getParent() == L.getHeader() && isa<LoadInst>(nextOf(*Phi, L)) &&
         all_of(Phi->users(), [](const User *Use) { return isa<CmpInst>(Use); });
}

// A null ends a string or a list, and a fixed character ends a token: neither is a key.
static bool isTerminator(const Value *Key, const Value *Element) {
  return isa<Constant>(Key) &&
         (cast<Constant>(Key)->isNullValue() || Element->getType()->isIntOrIntVectorTy(8));
}

static bool testsElement(const CmpInst &Test, const Loop &L) {
  bool KeyIsFirst = L.isLoopInvariant(Test.getOperand(0));
  const Value *Key = Test.getOperand(!KeyIsFirst), *Element = uncast(Test.getOperand(KeyIsFirst));
  if (!L.isLoopInvariant(Key) || L.isLoopInvariant(Element))
    return false;
  if (const auto *Call = dyn_cast<CallInst>(Element))
    return Call->mayReadFromMemory() && !sourceOfLink(Call);
  bool IsLink = any_of(L.getHeader()->phis(), [&](const PHINode &Cursor) {
    return nextOf(Cursor, L) == Element && !carriesElement(&Cursor, L);
  });
  return (isa<LoadInst>(Element) || carriesElement(Element, L)) && !IsLink &&
         !isTerminator(Key, Element);
}

// A vectorised search asks whether any lane matches.
static Value *lanesOf(Value *Condition) {
  const auto *Test = dyn_cast<ICmpInst>(Condition);
  if (const auto *Mask = Test ? dyn_cast<BitCastInst>(Test->getOperand(0)) : nullptr)
    return uncast(Mask->getOperand(0));
  if (const auto *Any = dyn_cast<IntrinsicInst>(Condition);
      Any && Any->getIntrinsicID() == Intrinsic::vector_reduce_or)
    return uncast(Any->getArgOperand(0));
  return uncast(Condition);
}

static bool dependsOnElement(Value *Condition, const Loop &L, unsigned Depth = 4) {
  using namespace PatternMatch;
  Condition = lanesOf(Condition);
  Value *First = nullptr, *Second = nullptr;
  if (match(Condition, m_LogicalOp(m_Value(First), m_Value(Second))))
    return Depth &&
           (dependsOnElement(First, L, Depth - 1) || dependsOnElement(Second, L, Depth - 1));
  return isa<CmpInst>(Condition) && testsElement(*cast<CmpInst>(Condition), L);
}

// A search may count its probes.
static bool doesOtherWork(const Instruction &I, const Loop &L, bool TrustsComparators) {
  if (const auto *Store = dyn_cast<StoreInst>(&I))
    return !isInvariant(Store->getPointerOperand(), L);
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return !Load->isUnordered() && !isInvariant(Load->getPointerOperand(), L);
  const auto *Call = dyn_cast<CallInst>(&I);
  bool Compares = TrustsComparators && Call && Call->isIndirectCall() && Call->arg_size() >= 2 &&
                  Call->hasOneUse() && isa<CmpInst, BranchInst>(Call->user_back());
  return I.mayWriteToMemory() && !isAssumeLikeIntrinsic(&I) && !Compares;
}

// Whether a position is one that the loop reached, or near one.
static bool comesFrom(Value *Position, const Loop &L) {
  constexpr unsigned MostValues = 32;
  SmallSetVector<Value *, 8> Seen;
  Seen.insert(Position);
  for (unsigned Next = 0; Next < Seen.size(); Next++) {
    auto *I = dyn_cast<Instruction>(Seen[Next]);
    if (Next == MostValues || (I && L.contains(I)))
      return true;
    if (I && !isa<CallBase>(I))
      Seen.insert(I->op_begin(), I->op_end());
  }
  return false;
}

// It starts where the loop around it left it, as in a merge or a partition. The head of a list that
// the outer loop builds is carried too, but is no place that the search reached.
static bool resumes(const PHINode &Cursor, const Loop &L) {
  const Loop *Outer = L.getParentLoop();
  if (!Outer || !Outer->getLoopLatch() || !L.getLoopPredecessor())
    return false;
  const auto *Start =
      dyn_cast<PHINode>(withoutOffset(Cursor.getIncomingValueForBlock(L.getLoopPredecessor())));
  return Start && Start->getParent() == Outer->getHeader() &&
         !steps(*Start, nextOf(*Start, *Outer)) && comesFrom(nextOf(*Start, *Outer), L);
}

// An inner loop that ends where two sequences differ, as an inlined comparison of keys does.
static bool comparesKeys(const Loop *L) {
  auto IsElement = [&](Value *V) {
    auto *Carried = dyn_cast<PHINode>(uncast(V));
    if (Carried && Carried->getParent() == L->getHeader())
      V = nextOf(*Carried, *L);
    return !L->isLoopInvariant(V) && isa<LoadInst>(uncast(V));
  };
  return L->isInnermost() && L->getLoopLatch() && any_of(L->blocks(), [&](BasicBlock *Block) {
           return L->isLoopExiting(Block) && any_of(*Block, [&](Instruction &I) {
                    const auto *Test = dyn_cast<ICmpInst>(&I);
                    return Test && Test->isEquality() && all_of(Test->operands(), IsElement);
                  });
         });
}

bool isLinearSearch(const Loop &L, bool TrustsComparators) {
  if (!L.getLoopLatch() || !hasLittleCode(L) || !all_of(L.getSubLoops(), comparesKeys))
    return false;
  bool Tests = !L.isInnermost() && !L.getExitingBlock();
  for (const BasicBlock *Block : L.blocks()) {
    if (any_of(*Block,
               [&](const Instruction &I) { return doesOtherWork(I, L, TrustsComparators); }))
      return false;
    const auto *Branch = dyn_cast<BranchInst>(Block->getTerminator());
    if (!Branch || !Branch->isConditional())
      continue;
    // The test may only guard a second one, such as a comparator's.
    bool MayEnd =
        L.isLoopExiting(Block) || any_of(successors(Block), [&](const BasicBlock *Next) {
          return Next != L.getLoopLatch() && L.isLoopExiting(Next) && Next->getSinglePredecessor();
        });
    Tests |= MayEnd && dependsOnElement(Branch->getCondition(), L);
  }
  return Tests && all_of(L.getHeader()->phis(), [&](const PHINode &Cursor) {
           return carriesElement(&Cursor, L) ||
                  (steps(Cursor, unwrapped(nextOf(Cursor, L), L)) && !resumes(Cursor, L));
         });
}

bool isSweep(const Loop &L) {
  const BasicBlock *Last = L.getExitingBlock();
  const auto *Branch = Last ? dyn_cast<BranchInst>(Last->getTerminator()) : nullptr;
  const auto *Test = Branch ? dyn_cast<ICmpInst>(Branch->getCondition()) : nullptr;
  return Test && L.isLoopInvariant(Test->getOperand(1)) &&
         any_of(L.getHeader()->phis(),
                [&](const PHINode &Cursor) { return steps(Cursor, Test->getOperand(0)); });
}

static bool isArithmetic(const Value *V) {
  return isa<BinaryOperator, UnaryOperator, SelectInst, CallBase>(V);
}

// Whether `Holds` of a value, or of a near one that it is made from.
static bool derivesFrom(const Value *V, function_ref<bool(const Value *)> Holds) {
  constexpr unsigned MostValues = 32;
  SmallSetVector<const Value *, 8> Seen;
  Seen.insert(V);
  for (unsigned Next = 0; Next < Seen.size() && Next < MostValues; Next++) {
    V = Seen[Next];
    if (Holds(V))
      return true;
    if (isArithmetic(V) || isa<CastInst, FreezeInst, PHINode, ShuffleVectorInst, InsertElementInst,
                               ExtractElementInst>(V))
      for (const Value *Operand : cast<User>(V)->operands())
        if (isa<Instruction>(Operand))
          Seen.insert(Operand);
  }
  return false;
}

bool isComputed(const Instruction &Access) {
  if (const auto *Store = dyn_cast<StoreInst>(&Access))
    return derivesFrom(Store->getValueOperand(), isArithmetic);
  return any_of(Access.users(), [&](const User *Use) {
    const auto *Store = dyn_cast<StoreInst>(Use);
    return !Store || Store->getValueOperand() != &Access;
  });
}

bool isUpdate(const Instruction &Access, const Loop *L) {
  const Value *Address = getLoadStorePointerOperand(&Access);
  auto StoresThere = [&](const User *Use) {
    return isa<StoreInst>(Use) && getLoadStorePointerOperand(Use) == Address;
  };
  if (isa<LoadInst>(Access))
    return L && isSmall(*L) && any_of(L->blocks(), [&](const BasicBlock *Block) {
             return any_of(*Block, [&](const Instruction &I) { return StoresThere(&I); });
           });
  const auto *Store = dyn_cast<StoreInst>(&Access);
  if (!Store)
    return false;
  // The old value is loaded, or is still in a register from a store: this one, round a loop.
  const Value *Stored = Store->getValueOperand();
  return derivesFrom(Stored, [&](const Value *V) {
    if (const auto *Phi = dyn_cast<PHINode>(V);
        Phi && L && L->isLoopInvariant(Address) && is_contained(Phi->incoming_values(), Stored))
      return true;
    return (isa<LoadInst>(V) && getLoadStorePointerOperand(V) == Address) ||
           (V != Stored && any_of(V->users(), [&](const User *Use) {
              return StoresThere(Use) && cast<StoreInst>(Use)->getValueOperand() == V;
            }));
  });
}

// Null if the address may come from more than one place.
static const Value *baseOf(const Value *Address) {
  SmallVector<const Value *, 2> Bases;
  getUnderlyingObjects(Address, Bases, nullptr, 0);
  return Bases.size() == 1 ? Bases.front() : nullptr;
}

// Null without -g.
static const DILocalVariable *variableOf(const Argument &Parameter) {
  for (const Instruction &I : Parameter.getParent()->getEntryBlock())
    for (const DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange()))
      if (Record.getVariable()->isParameter() && !Record.getDebugLoc().getInlinedAt() &&
          is_contained(Record.location_ops(), &Parameter))
        return Record.getVariable();
  return nullptr;
}

static StringRef nameOf(const Argument &Parameter) {
  const DILocalVariable *Variable = variableOf(Parameter);
  return Variable ? Variable->getName() : Parameter.getName();
}

// A struct that is passed by value may arrive as its pointers.
static bool isPointer(const DIType *Type) {
  while (const auto *Derived = dyn_cast_or_null<DIDerivedType>(Type)) {
    if (is_contained({dwarf::DW_TAG_pointer_type, dwarf::DW_TAG_reference_type}, Derived->getTag()))
      return true;
    Type = Derived->getBaseType();
  }
  return false;
}

// The body of an OpenMP region is a function whose parameters are the variables that threads share.
// Only C and C++ have restrict, and rustc calls itself clang too.
static bool hasUsersParameters(const Function &F) {
  const DISubprogram *Routine = F.getSubprogram();
  return Routine && !Routine->isArtificial() && !F.getName().contains(".omp") &&
         Routine->getUnit()->getProducer().contains("clang version") &&
         !Routine->getUnit()->getProducer().contains("rustc");
}

// Another thread, or a device, may use what it points to.
static bool leadsToSharedMemory(const Value &Pointer) {
  return any_of(Pointer.users(), [](const User *Use) {
    const auto *I = cast<Instruction>(Use);
    return I->isVolatile() || I->isAtomic() ||
           (isa<GetElementPtrInst>(I) && leadsToSharedMemory(*I));
  });
}

static const Argument *restrictable(const Value *Base) {
  const auto *Parameter = dyn_cast_or_null<Argument>(Base);
  if (!Parameter || Parameter->hasNoAliasAttr() || Parameter->hasPointeeInMemoryValueAttr() ||
      !hasUsersParameters(*Parameter->getParent()) || leadsToSharedMemory(*Parameter))
    return nullptr;
  const DILocalVariable *Variable = variableOf(*Parameter);
  bool IsDeclared = Variable ? !Variable->isArtificial() && isPointer(Variable->getType())
                             : Parameter->getName() != "this";
  return IsDeclared ? Parameter : nullptr;
}

// In each iteration, or twice in one.
static bool repeats(const Instruction &Access, const Loop &L) {
  const Value *Address = getLoadStorePointerOperand(&Access);
  return isInvariant(Address, L) || any_of(Address->users(), [&](const User *Other) {
           const auto *I = dyn_cast<Instruction>(Other);
           return I && I != &Access && I->getOpcode() == Access.getOpcode() && L.contains(I);
         });
}

std::optional<StringRef> pointerToRestrict(const Instruction &Access, const Loop &L) {
  if (!isa<LoadInst, StoreInst>(Access) || !isSmall(L) || !repeats(Access, L))
    return std::nullopt;
  const Value *Own = baseOf(getLoadStorePointerOperand(&Access));
  SmallPtrSet<const Value *, 4> Rivals;
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &I : *Block) {
      if (!(isa<LoadInst>(Access) ? I.mayWriteToMemory() : I.mayReadOrWriteMemory()) ||
          isAssumeLikeIntrinsic(&I))
        continue;
      const Value *Address = getLoadStorePointerOperand(&I);
      const Value *Base = Address && !I.isVolatile() && !I.isAtomic() ? baseOf(Address) : nullptr;
      if (!Base || (Base == Own && isa<LoadInst>(Access)))
        return std::nullopt;
      if (Base != Own)
        Rivals.insert(Base);
    }
  if (!Own || Rivals.empty() || Access.isVolatile() || Access.isAtomic())
    return std::nullopt;
  // Programmers expect it on the pointer that is written through.
  const Argument *Mine = restrictable(Own);
  const Argument *Theirs = Rivals.size() == 1 ? restrictable(*Rivals.begin()) : nullptr;
  const Argument *Chosen = Theirs && (!Mine || isa<LoadInst>(Access)) ? Theirs : Mine;
  return Chosen ? std::optional(nameOf(*Chosen)) : std::nullopt;
}

} // namespace ctxsan
