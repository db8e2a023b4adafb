#include "plan/Operations.h"

#include "source/Names.h"
#include "support/Options.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace ctxsan {

unsigned numberLanes(Type *Type) {
  constexpr unsigned MostLanes = 64, MostBits = 128;
  unsigned Bits = Type->getScalarSizeInBits();
  if (Type->isScalableTy() || Bits < 8 || Bits > MostBits || laneOf(Type) == CTXSAN_LANE_BYTES)
    return 0;
  unsigned Lanes = Type->isVectorTy() ? cast<FixedVectorType>(Type)->getNumElements() : 1;
  return Lanes <= MostLanes ? Lanes : 0;
}

// ---- Functions whose result depends on their arguments alone, though they may set errno --------

static constexpr StringLiteral LongFunctions[] = {
    "acos", "acosh",  "asin",  "asinh", "atan", "atan2", "atanh", "cbrt",   "cos", "cosh",
    "erf",  "erfc",   "exp",   "exp10", "exp2", "expm1", "fmod",  "hypot",  "j0",  "j1",
    "jn",   "log",    "log10", "log1p", "log2", "pow",   "powi",  "lgamma", "sin", "remainder",
    "sinh", "tgamma", "tan",   "tanh",  "y0",   "y1",    "yn"};
static constexpr StringLiteral ShortFunctions[] = {
    "ceil",      "fdim",   "floor",   "fma",    "fmax",  "fmin",   "ilogb",
    "ldexp",     "llrint", "llround", "logb",   "lrint", "lround", "nearbyint",
    "nextafter", "rint",   "round",   "scalbn", "sqrt",  "trunc"};

// The name of the function of doubles, or of the intrinsic, that a call computes; or nothing.
static StringRef functionOf(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || !Callee->isDeclaration() || !isa<CallInst>(Call) || Call.isMustTailCall())
    return {};
  if (Intrinsic::ID Id = Callee->getIntrinsicID())
    return isTriviallyVectorizable(Id) || Id == Intrinsic::ldexp
               ? Intrinsic::getBaseName(Id).rsplit('.').second
               : "";
  if (none_of(Call.args(), [](Value *V) { return V->getType()->isFloatingPointTy(); }))
    return {};
  StringRef Name = Callee->getName();
  for (StringRef Base : {Name, Name.ends_with("f") || Name.ends_with("l") ? Name.drop_back() : ""})
    if (is_contained(LongFunctions, Base) || is_contained(ShortFunctions, Base))
      return Base;
  return {};
}

StringRef longFunctionOf(const CallBase &Call) {
  StringRef Name = functionOf(Call);
  return is_contained(LongFunctions, Name) ? Name : "";
}

// ---- Counters ----------------------------------------------------------------------------------

// What an instruction adds an amount to, if the amount is a constant or else fixed in this loop.
static const Value *advanced(const Value *V, const Loop *L) {
  const auto *I = dyn_cast<BinaryOperator>(V);
  const auto *Or = dyn_cast<PossiblyDisjointInst>(V);
  if (!I || !(I->getOpcode() == Instruction::Add || I->getOpcode() == Instruction::Sub ||
              (Or && Or->isDisjoint())))
    return nullptr;
  for (unsigned Amount : {1, 0})
    if ((Amount || I->isCommutative()) &&
        (isa<Constant>(I->getOperand(Amount)) || (L && L->isLoopInvariant(I->getOperand(Amount)))))
      return I->getOperand(1 - Amount);
  return nullptr;
}

static const Value *startOfSteps(const Value *V, const Loop *L) {
  for (;;)
    if (const Value *From = advanced(V, L))
      V = From;
    else if (isa<TruncInst, ZExtInst, SExtInst>(V))
      V = cast<Instruction>(V)->getOperand(0);
    else
      return V;
}

// Whether it moves a counter on, in a register or in memory, or is a constant away from one.
static bool isStep(const Instruction &I, const LoopInfo &Loops) {
  const Value *Near = startOfSteps(&I, nullptr);
  if (const auto *Load = dyn_cast<LoadInst>(Near))
    if (any_of(I.users(), [&](const User *U) {
          return isa<StoreInst>(U) && U->getOperand(1) == Load->getPointerOperand();
        }))
      return true;
  const auto *Phi = dyn_cast<PHINode>(startOfSteps(&I, Loops.getLoopFor(I.getParent())));
  if (!Phi || !Loops.isLoopHeader(Phi->getParent()))
    return false;
  return any_of(Phi->incoming_values(), [&](const Value *Next) {
    return (Near == Phi || Next == &I) &&
           startOfSteps(Next, Loops.getLoopFor(Phi->getParent())) == Phi;
  });
}

// ---- Descriptions ------------------------------------------------------------------------------

static uint8_t laneSize(const Instruction &I, Type *Type) {
  return I.getModule()->getDataLayout().getTypeStoreSize(Type->getScalarType());
}

static uint16_t codeOf(const Instruction &I) {
  using Op = Instruction;
  static constexpr std::pair<unsigned, uint16_t> Codes[] = {{Op::Add, CTXSAN_OP_ADD},
                                                            {Op::FAdd, CTXSAN_OP_ADD},
                                                            {Op::Sub, CTXSAN_OP_SUBTRACT},
                                                            {Op::FSub, CTXSAN_OP_SUBTRACT},
                                                            {Op::Mul, CTXSAN_OP_MULTIPLY},
                                                            {Op::FMul, CTXSAN_OP_MULTIPLY},
                                                            {Op::SDiv, CTXSAN_OP_DIVIDE},
                                                            {Op::UDiv, CTXSAN_OP_DIVIDE},
                                                            {Op::FDiv, CTXSAN_OP_DIVIDE},
                                                            {Op::SRem, CTXSAN_OP_REMAINDER},
                                                            {Op::URem, CTXSAN_OP_REMAINDER},
                                                            {Op::FRem, CTXSAN_OP_REMAINDER},
                                                            {Op::Shl, CTXSAN_OP_SHIFT_LEFT},
                                                            {Op::LShr, CTXSAN_OP_SHIFT_RIGHT},
                                                            {Op::AShr, CTXSAN_OP_SHIFT_RIGHT},
                                                            {Op::And, CTXSAN_OP_AND},
                                                            {Op::Or, CTXSAN_OP_OR},
                                                            {Op::Xor, CTXSAN_OP_XOR},
                                                            {Op::SIToFP, CTXSAN_OP_CONVERT},
                                                            {Op::UIToFP, CTXSAN_OP_CONVERT},
                                                            {Op::FPToSI, CTXSAN_OP_CONVERT},
                                                            {Op::FPToUI, CTXSAN_OP_CONVERT},
                                                            {Op::FPExt, CTXSAN_OP_CONVERT},
                                                            {Op::FPTrunc, CTXSAN_OP_CONVERT}};
  for (auto [Opcode, Code] : Codes)
    if (Opcode == I.getOpcode())
      return Code;
  return CTXSAN_OP_ARGUMENT;
}

static std::optional<Operation> operationOf(Instruction &I, const LoopInfo &Loops) {
  Operation Found{&I, {}, {}};
  ctxsan_operator &Shape = Found.Shape;
  auto Flag = [&](unsigned Which, bool Holds) { Shape.flags |= Holds ? Which : 0; };
  if (auto *Call = dyn_cast<CallBase>(&I)) {
    StringRef Name = functionOf(*Call);
    if (Name.empty())
      return std::nullopt;
    Shape.code = Name == "fmuladd" || Name == "fma"
                     ? CTXSAN_OP_MULTIPLY_ADD
                     : CTXSAN_OP_FUNCTION | ctxsan_symbol_hash(Name.str().c_str());
    for (unsigned Index = 0; Index < Call->arg_size(); Index++)
      if (!Call->paramHasAttr(Index, Attribute::ImmArg))
        Found.Operands.push_back(Call->getArgOperand(Index));
    Flag(CTXSAN_OPERATOR_MATH | CTXSAN_OPERATOR_SLOW, is_contained(LongFunctions, Name));
    Flag(CTXSAN_OPERATOR_SLOW, Name == "sqrt");
  } else if ((Shape.code = codeOf(I)) != CTXSAN_OP_ARGUMENT) {
    append_range(Found.Operands, I.operand_values());
    // The code generator divides an integer by a constant with a multiplication.
    Flag(CTXSAN_OPERATOR_SLOW,
         (Shape.code == CTXSAN_OP_DIVIDE || Shape.code == CTXSAN_OP_REMAINDER) &&
             !(I.isIntDivRem() && isa<Constant>(I.getOperand(1))));
    Flag(CTXSAN_OPERATOR_STEP, isStep(I, Loops));
  }
  if (!numberLanes(I.getType()) || Found.Operands.size() > CTXSAN_MOST_OPERANDS ||
      all_of(Found.Operands, IsaPred<Constant>) ||
      any_of(Found.Operands, [](Value *V) { return !numberLanes(V->getType()); }))
    return std::nullopt;

  Flag(CTXSAN_OPERATOR_COMMUTES, I.isCommutative() || Shape.code == CTXSAN_OP_MULTIPLY_ADD);
  Type *First = Found.Operands.front()->getType();
  Shape.count = Found.Operands.size();
  Shape.operand_lane =
      First == Found.Operands.back()->getType() ? laneOf(First) : CTXSAN_LANE_BYTES;
  Shape.operand_size = laneSize(I, First);
  for (auto [Index, Operand] : enumerate(Found.Operands))
    Flag(CTXSAN_OPERATOR_CONSTANT << Index, isa<Constant>(Operand));
  return Found;
}

static void addArguments(CallBase &Call, SmallVectorImpl<Operation> &Found) {
  if (isa<IntrinsicInst>(Call) || Call.isInlineAsm())
    return;
  for (unsigned Index = 0, Position = 0; Index < std::min(Call.arg_size(), CTXSAN_MAX_ARGS);
       Index++) {
    Value *Argument = Call.getArgOperand(Index);
    Type *Type = Argument->getType();
    if (Call.paramHasAttr(Index, Attribute::StructRet))
      continue;
    Position++;
    if (isa<Constant>(Argument) || Call.isByValArgument(Index) || Argument->isSwiftError() ||
        !(numberLanes(Type) || Type->isPointerTy() || Type->isIntegerTy(1)))
      continue;
    Found.push_back({Argument, {}, {}});
    Found.back().Shape.position = Position;
  }
}

Operations::Operations(Function &F, const LoopInfo &Loops, Exclusions &Excluded)
    : F(F), Loops(Loops) {
  if (!hasHooks(CTXSAN_HOOKS_VALUES))
    return;
  bool WantsAll = hasHooks(CTXSAN_HOOKS_OPERATIONS);
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F)) {
    Blocks.emplace_back();
    for (Instruction &I : make_range(Block->getFirstNonPHIOrDbgOrAlloca(), Block->end())) {
      if (I.hasMetadata(LLVMContext::MD_nosanitize) && !I.isTerminator())
        continue;
      SmallVector<Operation, 1> Found;
      auto *Call = dyn_cast<CallBase>(&I);
      if (std::optional<Operation> Own = WantsAll || Call ? operationOf(I, Loops) : std::nullopt) {
        if (WantsAll || Own->Shape.flags & CTXSAN_OPERATOR_MATH)
          Found.push_back(*Own);
        if (WantsAll && Call && !isa<IntrinsicInst>(Call)) // Its hook needs the result.
          cast<CallInst>(Call)->setTailCallKind(CallInst::TCK_NoTail);
      } else if (WantsAll && Call) {
        addArguments(*Call, Found);
      }
      for (Operation &Each : Found) {
        Each.Shape.lane = laneOf(Each.Result->getType());
        Each.Shape.size = laneSize(I, Each.Result->getType());
      }
      if (!Found.empty() && !Excluded.excludes(I))
        At[&I] = std::move(Found);
      if (WantsAll || At.contains(&I))
        Blocks.back().push_back(&I);
    }
  }
}

// ---- Sites -------------------------------------------------------------------------------------

void Operations::addSite(Instruction &I, Plan &P, Unit &Described) {
  auto *Call = dyn_cast<CallBase>(&I);
  for (Operation &Each : At[&I]) {
    bool IsArgument = Each.Shape.code == CTXSAN_OP_ARGUMENT;
    Type *Type = Each.Result->getType();
    ctxsan_site Site = Described.site(IsArgument ? CTXSAN_SITE_ARGUMENT : CTXSAN_SITE_OPERATION, I,
                                      Loops.getLoopFor(I.getParent()));
    Site.lane = Each.Shape.lane;
    Site.lane_shift = Log2_32_Ceil(Each.Shape.size);
    Site.flags = (Type->isVectorTy() ? CTXSAN_SITE_VECTOR : 0) |
                 (Each.Shape.flags & CTXSAN_OPERATOR_SLOW ? CTXSAN_SITE_SLOW : 0);
    if (const Function *Callee = Call ? Call->getCalledFunction() : nullptr)
      if (!Callee->isIntrinsic() || Each.Shape.flags & CTXSAN_OPERATOR_SLOW)
        Site.callee =
            Described.string(Callee->isIntrinsic() ? functionOf(*Call) : symbolOf(*Callee));
    Each.Site = P.Sites.size();
    P.Sites.insert(P.Sites.end(), Each.LanesShareSite ? 1 : std::max(numberLanes(Type), 1u), Site);
  }
}

// The copies that unrolling made of an operation are one context, with one last value: apart, each
// would see every other value, and values that alternate would seem never to change. So are the
// lanes that stand for iterations. A macro may put several operations in one place; they take
// turns.
void Operations::shareSites(ArrayRef<Instruction *> Copies, Plan &P, Unit &Described) {
  const DILocation *Place = Copies.front()->getDebugLoc();
  const Loop *L = Loops.getLoopFor(Copies.front()->getParent());
  size_t Factor = Place ? Place->getDuplicationFactor() : 1;
  unsigned Lanes = numberLanes(Copies.front()->getType());
  bool IsWidened =
      Lanes > 1 && Factor % Lanes == 0 && L && getBooleanLoopAttribute(L, "llvm.loop.isvectorized");
  Factor /= IsWidened ? Lanes : 1;
  size_t Distinct = Copies.size() <= Factor                     ? 1
                    : Copies.size() % Factor == 0 && !IsWidened ? Copies.size() / Factor
                                                                : Copies.size();
  auto Alike = [](const Operation &A, const Operation &B) {
    return A.Result->getType() == B.Result->getType() &&
           (A.Shape.count || A.Shape.position == B.Shape.position);
  };
  for (auto [Index, I] : enumerate(Copies)) {
    SmallVectorImpl<Operation> &Own = At[I], &First = At[Copies[Index % Distinct]];
    for (Operation &Each : Own)
      Each.LanesShareSite = IsWidened;
    if (Index < Distinct || !std::equal(Own.begin(), Own.end(), First.begin(), First.end(), Alike))
      addSite(*I, P, Described);
    else
      for (auto [Copy, Original] : zip(Own, First))
        Copy.Site = Original.Site;
  }
}

void Operations::addSites(Plan &P, Unit &Described) {
  using Origin = std::tuple<const DIScope *, uint32_t, Type *, unsigned>;
  MapVector<Origin, SmallVector<Instruction *, 1>> Groups;
  for (ArrayRef<Instruction *> Block : Blocks)
    for (Instruction *I : Block)
      if (auto Found = At.find(I); Found != At.end())
        Groups[{I->getDebugLoc() ? I->getDebugLoc()->getScope() : nullptr, Described.place(*I),
                I->getType(), Found->second.front().Shape.code}]
            .push_back(I);
  for (auto &[Key, Copies] : Groups)
    shareSites(Copies, P, Described);
  // Value numbers would have to pass between the two copies of a loop.
  if (hasHooks(CTXSAN_HOOKS_OPERATIONS))
    P.QuietLoops.clear();
}

} // namespace ctxsan
