#include "source/Remarks.h"

#include "source/SourceLoops.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/DiagnosticInfo.h"

using namespace llvm;

namespace ctxsan {
namespace {

// A linker runs one pipeline on each of its threads.
struct Heard {
  FunctionAnalysisManager *Analyses = nullptr;
  Function *Vectorizing = nullptr;
  DenseMap<std::pair<const Function *, Spot>, std::string> Reasons;
};
thread_local Heard State;

// The first sentence: the others offer pragmas and flags that may change the program's results.
std::string reasonIn(StringRef Message) {
  Message.consume_front("loop not vectorized: ");
  Message = Message.split('\n').first.split(". ").first.split("; ").first;
  return Message.rtrim(". ").str();
}

void overhear(const DiagnosticInfoIROptimization &Remark) {
  const auto *Block = dyn_cast_or_null<BasicBlock>(Remark.getCodeRegion());
  const LoopInfo *Loops = State.Analyses->getCachedResult<LoopAnalysis>(*State.Vectorizing);
  const Loop *L = Block && Loops ? Loops->getLoopFor(Block) : nullptr;
  // These say only that it failed, or are about interleaving.
  StringRef Name = Remark.getRemarkName();
  if (!L || !startOf(*L) || Name == "MissedDetails" || Name.starts_with("Interleav"))
    return;
  std::string &Reason = State.Reasons[{State.Vectorizing, spotOf(startOf(*L))}];
  // This goes to the scalar copy, and so is shown if only that runs.
  if (Name == "Vectorized")
    Reason = "its vector form never ran, for too few iterations or overlapping arrays";
  else if (Reason.empty() && !Remark.isPassed())
    Reason = reasonIn(Remark.getMsg());
}

// Stands in front of the compiler's handler while the vectoriser runs. It has remarks built, but
// asks for none by name, which would print them and make the vectoriser do more.
struct Listener : DiagnosticHandler {
  Listener(std::unique_ptr<DiagnosticHandler> Inner, bool Asks)
      : Inner(std::move(Inner)), Asks(Asks) {}

  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    Inner->HasErrors |= Info.getSeverity() == DS_Error;
    const auto *Remark = dyn_cast<DiagnosticInfoIROptimization>(&Info);
    if (Remark && Info.getSeverity() == DS_Remark)
      overhear(*Remark);
    return (Remark && !Remark->isEnabled()) || Inner->handleDiagnostics(Info);
  }
  bool isAnyRemarkEnabled() const override { return Asks || Inner->isAnyRemarkEnabled(); }
  bool isAnalysisRemarkEnabled(StringRef Pass) const override {
    return Inner->isAnalysisRemarkEnabled(Pass);
  }
  bool isMissedOptRemarkEnabled(StringRef Pass) const override {
    return Inner->isMissedOptRemarkEnabled(Pass);
  }
  bool isPassedOptRemarkEnabled(StringRef Pass) const override {
    return Inner->isPassedOptRemarkEnabled(Pass);
  }

  std::unique_ptr<DiagnosticHandler> Inner;
  bool Asks;
};

// A remark about a loop with such a pragma is printed as soon as it is built.
bool hasVectorizePragma(const Function &F) {
  return any_of(F, [](const BasicBlock &Block) {
    MDNode *Id = Block.getTerminator()->getMetadata(LLVMContext::MD_loop);
    return Id && (findOptionMDForLoopID(Id, "llvm.loop.vectorize.enable") ||
                  findOptionMDForLoopID(Id, "llvm.loop.vectorize.width"));
  });
}

void beginListening(const Function &F) {
  State.Vectorizing = const_cast<Function *>(&F);
  LLVMContext &Context = F.getContext();
  Context.setDiagnosticHandler(
      std::make_unique<Listener>(Context.getDiagnosticHandler(), !hasVectorizePragma(F)));
}

void endListening() {
  if (!State.Vectorizing)
    return;
  LLVMContext &Context = std::exchange(State.Vectorizing, nullptr)->getContext();
  std::unique_ptr<DiagnosticHandler> Ours = Context.getDiagnosticHandler();
  // Whether the handler wanted remarks filtered cannot be asked. One that did not filters alike.
  Context.setDiagnosticHandler(std::move(static_cast<Listener &>(*Ours).Inner), true);
}

} // namespace

void listenForRemarks(PassBuilder &Pipeline,
                      void (*Before)(Function &, FunctionAnalysisManager &)) {
  PassInstrumentationCallbacks *Callbacks = Pipeline.getPassInstrumentationCallbacks();
  if (!Callbacks)
    return;
  Pipeline.registerAnalysisRegistrationCallback(
      [](FunctionAnalysisManager &Analyses) { State.Analyses = &Analyses; });
  constexpr StringLiteral Vectorizer = "LoopVectorizePass";
  Callbacks->registerBeforeNonSkippedPassCallback([=](StringRef Pass, const Any &Unit) {
    const auto *const *F = Pass == Vectorizer ? any_cast<const Function *>(&Unit) : nullptr;
    if (!F || !State.Analyses)
      return;
    beginListening(**F);
    Before(*State.Vectorizing, *State.Analyses);
  });
  Callbacks->registerAfterPassCallback(
      [=](StringRef Pass, const Any & /*Unit*/, const PreservedAnalyses & /*Kept*/) {
        if (Pass == Vectorizer)
          endListening();
      });
}

StringRef whyNotVectorized(const Loop &L) {
  if (!L.isInnermost() || isVectorized(L) || !startOf(L))
    return {};
  auto Entry = State.Reasons.find({L.getHeader()->getParent(), spotOf(startOf(L))});
  return Entry == State.Reasons.end() ? StringRef() : Entry->second;
}

void forgetRemarks() { State.Reasons.clear(); }

} // namespace ctxsan
