#include "machine/MachineHooks.h"

#include "ctxsan/events.h"
#include "machine/Spills.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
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
    for (const OutwardCall &Each : Code.OutwardCalls[&F])
      if (const auto *Source = cast_or_null<Instruction>(Each.Source)) {
        Callees.push_back({&Each, static_cast<uint32_t>(P.Sites.size())});
        P.Sites.push_back(
            Described.site(CTXSAN_SITE_CALL, *Source, Loops.getLoopFor(Source->getParent())));
        P.Sites.back().callee = Described.string(Each.Callee.empty() ? "(library)" : Each.Callee);
      }
  }
  if (auto Found = Code.WithAccesses.find(&F); Found != Code.WithAccesses.end()) {
    Stack = findPoints(F, P, Found->second, [](const Piece &Run) { return !Run.Accesses.empty(); });
    planStack(Found->second, Loops, P, Described, Excluded);
  }
}

template <typename T>
static GlobalVariable *addTable(Module &M, ArrayRef<T> Table, const Twine &Name) {
  StringRef Bytes(reinterpret_cast<const char *>(Table.data()), Table.size() * sizeof(T));
  Constant *Data = ConstantDataArray::getString(M.getContext(), Bytes, false);
  auto *Global = new GlobalVariable(M, Data->getType(), false, GlobalValue::PrivateLinkage, Data,
                                    "__ctxsan_" + Name);
  Global->setAlignment(Align(alignof(T)));
  return Global;
}

GlobalVariable *MachineHooks::sections() {
  if (!Sections)
    Sections = addTable<ctxsan_code_section>(M, Code.Sections, "sections");
  return Sections;
}

// While its lines are held, a fetch only stamps its chunks: see ctxsan_stamp_fetches.
void MachineHooks::insert(Frame &Own, Instruction *Before, uint32_t Site, const Range &Fetched) {
  constexpr uint32_t ChunksInLine = CTXSAN_CODE_LINE / CTXSAN_CODE_CHUNK, MostChunks = 64;
  uint32_t First = Fetched.Begin / CTXSAN_CODE_CHUNK, Last = (Fetched.End - 1) / CTXSAN_CODE_CHUNK;
  Runtime &RT = Own.runtime();
  BuilderAt B(Before);
  Type *Word = B.getInt64Ty();
  auto LoadChunk = [&] {
    size_t Offset = Fetched.Section * sizeof(ctxsan_code_section);
    return B.CreateLoad(
        Word, offsetBy(B, sections(), Offset + offsetof(ctxsan_code_section, chunk)), true);
  };
  if (Last - First < MostChunks) {
    Value *Stamps = RT.loadTls(B, offsetof(ctxsan_tls, stamps));
    Instruction *Slow = nullptr, *Fast = nullptr;
    SplitBlockAndInsertIfThenElse(B.CreateIsNull(Stamps), Before->getIterator(), &Slow, &Fast,
                                  rarely(B.getContext()));
    B.SetInsertPoint(Fast);
    Value *Base = B.CreateGEP(Word, B.CreateIntToPtr(Stamps, B.getPtrTy()), LoadChunk());
    auto StampOf = [&](uint32_t Chunk) { return B.CreateConstGEP1_64(Word, Base, Chunk); };
    for (uint32_t Chunk = First; Chunk < Last + ChunksInLine; Chunk += ChunksInLine) {
      Value *IsAbsent = B.CreateIsNull(B.CreateLoad(Word, StampOf(std::min(Chunk, Last)), true));
      BasicBlock *Test = Fast->getParent(), *Held = Test->splitBasicBlock(Fast);
      Test->getTerminator()->eraseFromParent();
      B.SetInsertPoint(Test);
      B.CreateCondBr(IsAbsent, Slow->getParent(), Held, rarely(B.getContext()));
      B.SetInsertPoint(Fast);
    }
    Value *Time =
        B.CreateAdd(RT.loadTls(B, offsetof(ctxsan_tls, fetch_time)), B.getInt64(CTXSAN_FETCH_TICK));
    RT.storeTls(B, offsetof(ctxsan_tls, fetch_time), Time);
    for (uint32_t Chunk = First; Chunk <= Last; Chunk++)
      B.CreateStore(Time, StampOf(Chunk), true);
    B.SetInsertPoint(Slow);
  }
  Value *Start = B.CreateMul(LoadChunk(), B.getInt64(CTXSAN_CODE_CHUNK));
  RT.callPreserving(B, "fetch",
                    {B.CreateAdd(Start, B.getInt64(Fetched.Begin)),
                     B.getInt64(Fetched.End - Fetched.Begin), Own.handle(B, Site)});
}

void MachineHooks::insert(Frame &Own, const Callee &Called) {
  auto *Source = cast_or_null<Instruction>(Called.Call->Source);
  if (!Source)
    return;
  Runtime &RT = Own.runtime();
  GlobalVariable *Record = addTable(M, ArrayRef(ctxsan_library_call{}), "library_call");
  BuilderAt Test(Source);
  Instruction *End = insertIf(RT.isWatching(Test), Source, nullptr);
  BuilderAt B(End);
  Value *Known = B.CreateLoad(
      B.getInt64Ty(), offsetBy(B, Record, offsetof(ctxsan_library_call, instrumented)), true);
  bool IsIndirect = Called.Call->Callee.empty();
  Value *Key = IsIndirect ? asWord(B, cast<CallBase>(Source)->getCalledOperand())
                          : B.getInt64(symbolKey(Called.Call->Callee));
  Value *IsWanted = IsIndirect ? B.CreateICmpNE(Known, Key) : B.CreateIsNull(Known);
  BuilderAt Hook(insertIf(IsWanted, End, outOfLine(B.getContext())));
  RT.callPreserving(Hook, "fetch_callee", {Record, Key, Own.handle(Hook, Called.Site)});
}

void MachineHooks::insert(Frame &Own, Instruction *Before, uint32_t Site, const Outcome &What,
                          Value *State) {
  BuilderAt B(Before);
  if (What.NewState)
    B.CreateStore(B.getInt32(*What.NewState), State);
  if (!What.Amount)
    return;
  Value *Counter = Own.counter(B, What.Counter);
  B.CreateStore(B.CreateAdd(B.CreateLoad(B.getInt64Ty(), Counter), B.getInt64(What.Amount)),
                Counter);
  for (const Range &Each : What.Ranges)
    insert(Own, Before, Site, Each);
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
        insert(Own, B.CreateBr(End->getSuccessor(0)), Each.Site, What, State);
      }
    }
    insert(Own, End, Each.Site, Each.Outcomes.front(), State);
  }
}

void MachineHooks::insert(Frame &Own) {
  insert(Own, std::exchange(Fetches, {}));
  insert(Own, std::exchange(Stack, {}));
  for (const Callee &Each : reverse(Callees))
    insert(Own, Each);
  Callees.clear();
}

void MachineHooks::finish(Runtime &RT) {
  if (Code.Sections.empty())
    return;
  Builder B(M.getContext());
  auto *Layout =
      StructType::get(B.getPtrTy(), B.getPtrTy(), B.getPtrTy(), B.getInt32Ty(), B.getInt32Ty());
  static_assert(offsetof(ctxsan_plain_unit, section_count) == 3 * sizeof(void *));
  Constant *Fields = ConstantStruct::get(Layout, {Constant::getNullValue(B.getPtrTy()), sections(),
                                                  addTable<uint64_t>(M, Code.Symbols, "symbols"),
                                                  B.getInt32(Code.Sections.size()),
                                                  B.getInt32(Code.Symbols.size())});
  auto *Described =
      new GlobalVariable(M, Layout, false, GlobalValue::PrivateLinkage, Fields, "__ctxsan_plain");
  auto AddConstructor = [&](StringRef Hook, ArrayRef<Value *> Arguments, int Priority) {
    Function *Constructor = Function::createWithDefaultAttr(FunctionType::get(B.getVoidTy(), false),
                                                            GlobalValue::InternalLinkage, 0,
                                                            "__ctxsan_" + Hook + ".unit", &M);
    Constructor->setDoesNotThrow();
    B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Constructor));
    RT.callHook(B, Hook, Arguments);
    B.CreateRetVoid();
    appendToGlobalCtors(M, Constructor, Priority);
  };
  // After the units have registered, and before the program's constructors.
  AddConstructor("add_code", {Described}, 2);
  AddConstructor("lay_out", {}, 3);
}

} // namespace ctxsan
