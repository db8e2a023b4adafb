#include "machine/MachineHooks.h"

#include "machine/Spills.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace ctxsan {

MachineHooks::MachineHooks(Module &M, unsigned Level)
    : M(M), Code(generatePlainCode(M, static_cast<CodeGenOptLevel>(Level))) {}

// Routes could grow as the square of a function. If they pass the first of these on average, each
// segment with more than the second keeps only its commonest.
static constexpr size_t OutcomesPerPoint = 3, ManyOutcomes = 16;

// The variable that holds the state is kept only for the segments that depend on it.
std::vector<MachineHooks::Point>
MachineHooks::findPoints(Function &F, const Plan &P, const Graph &Pieces,
                         function_ref<bool(const Piece &)> Counts) {
  std::vector<Point> Points;
  size_t Total = 0;
  for (const Segment &Each : findRoutes(F, P.Calls, Pieces)) {
    SmallVector<Outcome, 1> Outcomes;
    for (const Route &R : Each.Routes) {
      Outcome New;
      copy_if(R.Pieces, std::back_inserter(New.Pieces),
              [&](unsigned Index) { return Counts(Pieces[Index]); });
      if (!R.Pieces.empty())
        New.NewState = R.Pieces.back();
      Outcome *Same = find_if(Outcomes, [&](const Outcome &Old) {
        return Old.NewState == New.NewState && Old.Pieces == New.Pieces;
      });
      (Same == Outcomes.end() ? Outcomes.emplace_back(New) : *Same).States.push_back(R.From);
    }
    for (Outcome &What : Outcomes)
      if (What.States.size() > Outcomes.front().States.size())
        std::swap(What, Outcomes.front());
    Total += Outcomes.size();
    Points.push_back({Each.First, 0, std::move(Outcomes)});
  }
  DenseSet<unsigned> Needed;
  for (Point &Each : Points) {
    if (Total > OutcomesPerPoint * Points.size() && Each.Outcomes.size() > ManyOutcomes)
      Each.Outcomes.truncate(1);
    for (const Outcome &What : Each.Outcomes)
      if (Each.Outcomes.size() > 1)
        Needed.insert(What.States.begin(), What.States.end());
  }
  for (Point &Each : Points)
    for (Outcome &What : Each.Outcomes)
      if (What.NewState && !Needed.contains(*What.NewState))
        What.NewState.reset();
  erase_if(Points, [](const Point &Each) {
    return all_of(Each.Outcomes,
                  [](const Outcome &What) { return What.Pieces.empty() && !What.NewState; });
  });
  return Points;
}

void MachineHooks::planFetches(const Graph &Pieces, const LoopInfo &Loops, Plan &P,
                               Unit &Described) {
  for (Point &Each : Fetches) {
    Each.Site = P.Sites.size();
    P.Sites.push_back(
        Described.site(CTXSAN_SITE_CODE, *Each.Before, Loops.getLoopFor(Each.Before->getParent())));
    P.Sites.back().counter = P.CounterCount++;
    for (Outcome &What : Each.Outcomes) {
      What.Counter = P.Sites.back().counter;
      for (unsigned Index : What.Pieces) {
        const Piece &Run = Pieces[Index];
        What.Amount += Run.Instructions;
        Range *Last = What.Ranges.empty() ? nullptr : &What.Ranges.back();
        if (Last && Last->Section == Run.Section && Last->End == Run.Begin)
          Last->End = Run.End;
        else
          What.Ranges.push_back({Run.Section, Run.Begin, Run.End});
      }
    }
  }
}

void MachineHooks::planStack(const Graph &Pieces, const LoopInfo &Loops, Plan &P, Unit &Described,
                             Exclusions &Excluded) {
  Spills Found(Pieces, Loops);
  DenseMap<const Value *, uint32_t> CallSites;
  for (const CallSite &Each : P.Calls)
    CallSites[Each.Call] = Each.Site;
  // The code generator makes calls too, such as those to memcpy and pow.
  auto SiteOfCall = [&](const Piece &Call) {
    uint32_t &Site = CallSites[Call.Call];
    if (!Site) {
      const auto &I = cast<Instruction>(*Call.Call);
      Site = P.Sites.size();
      P.Sites.push_back(Described.site(CTXSAN_SITE_CALL, I, Loops.getLoopFor(I.getParent())));
      P.Sites.back().callee = Described.string(Call.Callee);
    }
    return Site;
  };
  auto Describe = [&](unsigned Index, const StackAccess &Access, const Instruction &Source) {
    ctxsan_site Site = Described.site(Access.Kind, Source, Found.loopOf(Index));
    if (Access.Kind == CTXSAN_SITE_PUSH && !Access.Source)
      Site.place = P.Sites[0].place;
    Site.lane = Access.IsFloat ? CTXSAN_LANE_DOUBLE : CTXSAN_LANE_INTEGER;
    Site.slots = Found.slots(Index, Access);
    if (const Piece *Call = Found.cause(Index, Access))
      Site.cause = SiteOfCall(*Call);
    return Site;
  };
  for (Point &Each : Stack)
    for (Outcome &What : Each.Outcomes) {
      if (What.Pieces.empty())
        continue;
      What.Counter = P.CounterCount++;
      What.Amount = 1;
      for (unsigned Index : What.Pieces)
        for (const StackAccess &Access : Pieces[Index].Accesses) {
          const Instruction &Source =
              Access.Source ? cast<Instruction>(*Access.Source) : *Each.Before;
          if (Access.Source && Excluded.excludes(Source))
            continue;
          ctxsan_site Site = Describe(Index, Access, Source);
          Site.counter = What.Counter;
          P.Sites.push_back(Site);
        }
    }
}

void MachineHooks::plan(Function &F, const LoopInfo &Loops, Plan &P, Unit &Described,
                        Exclusions &Excluded) {
  if (auto Found = Code.WithAddresses.find(&F); Found != Code.WithAddresses.end()) {
    Fetches = findPoints(F, P, Found->second, [](const Piece &Run) { return Run.End > Run.Begin; });
    planFetches(Found->second, Loops, P, Described);
  }
  if (auto Found = Code.WithAccesses.find(&F); Found != Code.WithAccesses.end()) {
    Stack = findPoints(F, P, Found->second, [](const Piece &Run) { return !Run.Accesses.empty(); });
    planStack(Found->second, Loops, P, Described, Excluded);
  }
}

static GlobalVariable *describeSections(Module &M, ArrayRef<ctxsan_code_section> Sections) {
  StringRef Bytes(reinterpret_cast<const char *>(Sections.data()),
                  Sections.size() * sizeof Sections[0]);
  Constant *Data = ConstantDataArray::getString(M.getContext(), Bytes, false);
  auto *Global = new GlobalVariable(M, Data->getType(), false, GlobalValue::PrivateLinkage, Data,
                                    "__ctxsan_sections");
  Global->setAlignment(Align(alignof(ctxsan_code_section)));
  return Global;
}

void MachineHooks::insert(Frame &Own, Builder &B, uint32_t Site, const Outcome &What,
                          Value *State) {
  if (What.NewState)
    B.CreateStore(B.getInt32(*What.NewState), State);
  if (!What.Amount)
    return;
  Value *Counter = Own.counter(B, What.Counter);
  B.CreateStore(B.CreateAdd(B.CreateLoad(B.getInt64Ty(), Counter), B.getInt64(What.Amount)),
                Counter);
  if (What.Ranges.empty())
    return;
  if (!Sections)
    Sections = describeSections(M, Code.Sections);
  Value *Handle = Own.handle(B, Site);
  for (const Range &Each : What.Ranges) {
    Value *Start =
        B.CreateLoad(B.getInt64Ty(), offsetBy(B, Sections,
                                              Each.Section * sizeof(ctxsan_code_section) +
                                                  offsetof(ctxsan_code_section, address)));
    Own.runtime().callPreserving(
        B, "fetch",
        {B.CreateAdd(Start, B.getInt64(Each.Begin)), B.getInt64(Each.End - Each.Begin), Handle});
  }
}

// The state is not kept up while nothing is watched, so the first segment after that may be wrong.
void MachineHooks::insert(Frame &Own, ArrayRef<Point> Points) {
  if (Points.empty())
    return;
  Function &F = *Points.front().Before->getFunction();
  Builder Entry(&F.getEntryBlock(), F.getEntryBlock().begin());
  auto UsesState = [](const Point &Each) {
    return Each.Outcomes.size() > 1 || Each.Outcomes.front().NewState;
  };
  Value *State = nullptr;
  if (any_of(Points, UsesState)) {
    State = Entry.CreateAlloca(Entry.getInt32Ty(), nullptr, "ctx.piece");
    BuilderAt(&*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca())
        .CreateStore(Entry.getInt32(0), State);
  }
  for (const Point &Each : reverse(Points)) {
    BuilderAt Test(Each.Before);
    Instruction *End = insertIf(Own.runtime().isWatching(Test), Each.Before, nullptr);
    BuilderAt B(End);
    if (Each.Outcomes.size() > 1) {
      BasicBlock *Choice = End->getParent(), *Usual = Choice->splitBasicBlock(End);
      Choice->getTerminator()->eraseFromParent();
      B.SetInsertPoint(Choice);
      SwitchInst *Switch = B.CreateSwitch(B.CreateLoad(B.getInt32Ty(), State), Usual);
      for (const Outcome &What : drop_begin(Each.Outcomes)) {
        B.SetInsertPoint(BasicBlock::Create(F.getContext(), "ctx.route", &F, Usual));
        for (unsigned From : What.States)
          Switch->addCase(B.getInt32(From), B.GetInsertBlock());
        insert(Own, B, Each.Site, What, State);
        B.CreateBr(End->getSuccessor(0));
      }
      B.SetInsertPoint(End);
    }
    insert(Own, B, Each.Site, Each.Outcomes.front(), State);
  }
}

void MachineHooks::insert(Frame &Own) {
  insert(Own, std::exchange(Fetches, {}));
  insert(Own, std::exchange(Stack, {}));
}

void MachineHooks::finish(Runtime &RT) {
  if (Code.Sections.empty())
    return;
  Builder B(M.getContext());
  Function *Constructor =
      Function::createWithDefaultAttr(FunctionType::get(B.getVoidTy(), false),
                                      GlobalValue::InternalLinkage, 0, "__ctxsan_lay_out.unit", &M);
  Constructor->setDoesNotThrow();
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Constructor));
  RT.callHook(B, "lay_out",
              {RT.module(), Sections ? Sections : describeSections(M, Code.Sections),
               B.getInt64(Code.Sections.size())});
  B.CreateRetVoid();
  // After the units have registered, and before the program's constructors.
  constexpr int Priority = 2;
  appendToGlobalCtors(M, Constructor, Priority);
}

} // namespace ctxsan
