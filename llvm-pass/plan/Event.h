// Event.h: what an instruction does to memory, in the terms of the hooks.
#ifndef CTXSAN_PASS_EVENT_H
#define CTXSAN_PASS_EVENT_H

#include "ctxsan/abi.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/Instructions.h"

namespace ctxsan {

struct Event {
  enum KindType : uint8_t {
    Load,
    Store,
    Copy, // Data is the source.
    Fill, // Data is the byte.
    MaskedLoad,
    MaskedStore,
    Output, // Of assembly, which is its Data.
    Atomic,
    Prefetch,
    Variable,
    EscapingVariable,
    Variadic,
    Fence,     // It has no Address.
    Take,      // It may be read unseen. A null Size means the whole object.
    Unseen,    // It may be given a pointer unseen.
    Lend,      // Address is any word.
    CallOut,   // It has no Address.
    Storing,   // Comes before assembly whose Output follows it.
    Iteration, // Address is the loop's run, once it has one.
  };

  KindType Kind;
  llvm::Instruction *I;
  llvm::Value *Address;        // For a gather or a scatter, a vector of addresses.
  llvm::Value *Size = nullptr; // In bytes; for a variable, in elements.
  llvm::Type *Type = nullptr;  // Of the value, or of a variable's elements.
  llvm::Value *Data = nullptr; // The value, where there is one.
  llvm::Value *Mask = nullptr;
  uint32_t Site = 0;

  bool isAccess() const { return Kind <= Prefetch; }
  bool hasSite() const { return Kind <= EscapingVariable; }
  // A memory operand of inline assembly.
  bool isOperand() const {
    const auto *Call = llvm::dyn_cast<llvm::CallBase>(I);
    return Call && Call->isInlineAsm();
  }
  // Its hook must see memory as the instruction finds it.
  bool comesFirst() const {
    if (isOperand())
      return Kind != Output;
    return Kind == Store || Kind == Copy || Kind == Fill || Kind == MaskedStore || Kind == Take ||
           Kind == Unseen || I->isTerminator();
  }
};

using Events = llvm::SmallVector<Event, 2>;

// A call's events are those of its by-value arguments, and not what the callee does.
Events eventsOf(llvm::Instruction &I);
// Segment-relative addresses, and Swift's error register, are not memory that we can shadow.
bool isOrdinary(const llvm::Value *Address);
// The variables that begin with the function.
Events entryEvents(llvm::Function &F, llvm::Instruction &First);
// At -O0 the inliner does not mark where a callee's variables begin, so this does, before it runs.
void markInlinedVariables(llvm::Module &M);

// Adds the events of x86's own vector loads and stores. Returns whether this was one.
bool addTargetEvents(llvm::CallBase &Call, Events &Found);

// The hook of its own that a value of some type has, if it has one.
struct OwnHook {
  llvm::StringRef Kind;
  bool IsVector = false;
  explicit operator bool() const { return !Kind.empty(); }
};
OwnHook ownHook(llvm::Type *Type, const llvm::DataLayout &Layout);
ctxsan_lane laneOf(llvm::Type *Type);

} // namespace ctxsan

#endif
