#include "Hints.h"

#include "llvm/Analysis/ValueTracking.h"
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

// Looking at a huge loop for each of its accesses would take quadratic time.
static bool isSmall(const Loop &L) {
  constexpr size_t MostBlocks = 32, MostInstructions = 512;
  size_t Size = 0;
  for (const BasicBlock *Block : L.getBlocks().take_front(MostBlocks))
    Size += Block->size();
  return L.isInnermost() && L.getNumBlocks() <= MostBlocks && Size <= MostInstructions;
}

// By a fixed amount, or along a link.
static bool steps(const PHINode &Cursor, Value *Next) {
  using namespace PatternMatch;
  if (auto *Link = dyn_cast<LoadInst>(Next))
    Next = Link->getPointerOperand();
  for (Value *Base = nullptr; match(Next, m_Add(m_Value(Base), m_ConstantInt()));)
    Next = Base;
  while (auto *Offset = dyn_cast<GetElementPtrInst>(Next)) {
    if (!Offset->hasAllConstantIndices())
      break;
    Next = Offset->getPointerOperand();
  }
  return Next == &Cursor;
}

// Comparing with zero finds the end of a string or a list, unless a function did the comparing.
static bool testsElement(const ICmpInst &Test, const Loop &L) {
  bool KeyIsFirst = L.isLoopInvariant(Test.getOperand(0));
  const Value *Key = Test.getOperand(!KeyIsFirst), *Element = Test.getOperand(KeyIsFirst);
  while (const auto *Cast = dyn_cast<CastInst>(Element))
    Element = Cast->getOperand(0);
  if (!L.isLoopInvariant(Key) || L.isLoopInvariant(Element))
    return false;
  if (const auto *Call = dyn_cast<CallInst>(Element))
    return Call->mayReadFromMemory();
  return isa<LoadInst>(Element) && !(isa<Constant>(Key) && cast<Constant>(Key)->isNullValue()) &&
         none_of(L.getHeader()->phis(), [&](const PHINode &Cursor) {
           return is_contained(Cursor.incoming_values(), Element);
         });
}

static bool endsOnElement(Value *Condition, const Loop &L) {
  using namespace PatternMatch;
  Value *First = nullptr, *Second = nullptr;
  if (match(Condition, m_LogicalOp(m_Value(First), m_Value(Second))))
    return endsOnElement(First, L) || (isa<ICmpInst>(Second) && endsOnElement(Second, L));
  return isa<ICmpInst>(Condition) && testsElement(*cast<ICmpInst>(Condition), L);
}

bool isLinearSearch(const Loop &L) {
  const BasicBlock *Latch = L.getLoopLatch();
  if (!Latch || !isSmall(L))
    return false;
  bool Tests = false;
  for (const BasicBlock *Block : L.blocks()) {
    if (any_of(*Block, [](const Instruction &I) {
          return I.mayWriteToMemory() && !isAssumeLikeIntrinsic(&I);
        }))
      return false;
    const auto *Branch = dyn_cast<BranchInst>(Block->getTerminator());
    Tests |= Branch && L.isLoopExiting(Block) && endsOnElement(Branch->getCondition(), L);
  }
  return Tests && all_of(L.getHeader()->phis(), [&](const PHINode &Cursor) {
           return steps(Cursor, Cursor.getIncomingValueForBlock(Latch));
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

// Null if the address may come from more than one place.
static const Value *baseOf(const Value *Address) {
  SmallVector<const Value *, 2> Bases;
  getUnderlyingObjects(Address, Bases, nullptr, 0);
  return Bases.size() == 1 ? Bases.front() : nullptr;
}

static StringRef nameOf(const Argument &Parameter) {
  const Function &F = *Parameter.getParent();
  for (const Instruction &I : F.getEntryBlock())
    for (const DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange()))
      if (Record.getVariable()->isParameter() && !Record.getDebugLoc().getInlinedAt() &&
          is_contained(Record.location_ops(), &Parameter))
        return Record.getVariable()->getName();
  return Parameter.getName();
}

static const Argument *restrictable(const Value *Base) {
  const auto *Parameter = dyn_cast_or_null<Argument>(Base);
  return Parameter && !Parameter->hasNoAliasAttr() && nameOf(*Parameter) != "this" ? Parameter
                                                                                   : nullptr;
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
