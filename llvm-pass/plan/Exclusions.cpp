#include "plan/Exclusions.h"

#include "ctxsan/abi.h"
#include "ctxsan/client.h"
#include "source/Names.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace ctxsan {

static constexpr StringLiteral Remembered = "ctxsan.excluded";

void Exclusions::remember(Module &M) {
  for (const Function &F : M)
    if (F.hasFnAttribute(Attribute::DisableSanitizerInstrumentation) && F.getSubprogram())
      M.getOrInsertNamedMetadata(Remembered)->addOperand(F.getSubprogram());
}

// Adds the functions of this unit that those in the set call, directly or not.
static void addCallees(SetVector<Function *> &Set, function_ref<bool(const Function &)> Follow) {
  for (size_t Next = 0; Next < Set.size(); Next++)
    for (Instruction &I : instructions(*Set[Next]))
      if (auto *Call = dyn_cast<CallBase>(&I))
        if (Function *Callee = Call->getCalledFunction(); Callee && Follow(*Callee))
          Set.insert(Callee);
}

// A client that is linked in is no part of the program: its callbacks, and what only they call.
static SetVector<Function *> clientCode(Module &M) {
  SetVector<Function *> Code;
  for (GlobalVariable &Listed : M.globals()) {
    auto *Client = Listed.getSection() == CTXSAN_CLIENTS_SECTION && Listed.hasInitializer()
                       ? dyn_cast<GlobalVariable>(Listed.getInitializer())
                       : nullptr;
    if (!Client || !Client->hasInitializer())
      continue;
    SetVector<GlobalVariable *> Tables; // The client, its advisor and its hooks.
    Tables.insert(Client);
    for (size_t Next = 0; Next < Tables.size(); Next++)
      for (Value *Field : Tables[Next]->getInitializer()->operands()) {
        if (auto *Callback = dyn_cast<Function>(Field))
          Code.insert(Callback);
        if (auto *Table = dyn_cast<GlobalVariable>(Field); Table && Table->hasInitializer())
          Tables.insert(Table);
      }
    for (User *Registers : Client->users())
      if (auto *Call = dyn_cast<CallBase>(Registers);
          Call && Call->getFunction()->hasLocalLinkage() &&
          Call->getCalledOperand()->getName() == "ctxsan_register")
        Code.insert(Call->getFunction());
  }
  for (size_t Before = 0; Before != Code.size();) {
    Before = Code.size();
    addCallees(Code, [&](const Function &F) {
      return F.isDiscardableIfUnused() && all_of(F.users(), [&](const User *U) {
               const auto *Call = dyn_cast<CallBase>(U);
               return Call && Code.contains(const_cast<Function *>(Call->getFunction()));
             });
    });
  }
  return Code;
}

static bool hasTooManyCalls(const Function &F) {
  auto Calls = count_if(instructions(F), [](const Instruction &I) { return isa<CallBase>(I); });
  return static_cast<uint64_t>(Calls) >= CTXSAN_MAX_SLOTS;
}

Exclusions::Exclusions(Module &M) : Ignored(M.getContext()) {
  if (NamedMDNode *List = M.getNamedMetadata(Remembered)) {
    for (const MDNode *Routine : List->operands())
      Routines[cast<DISubprogram>(Routine)] = true;
    List->eraseFromParent();
  }
  if (Ignored.hasSource(M.getSourceFileName()))
    return;

  // In a static executable, ifunc resolvers run before there is thread-local storage.
  SetVector<Function *> Early;
  for (GlobalIFunc &Indirect : M.ifuncs())
    if (Function *Resolver = Indirect.getResolverFunction())
      Early.insert(Resolver);
  Resolvers.assign(Early.begin(), Early.end());
  // So may a program's own memcpy; and its work is already counted where it is called.
  for (StringRef Name : {"memcpy", "memmove", "memset"})
    if (Function *Own = M.getFunction(Name); Own && !Own->isDeclarationForLinker())
      Early.insert(Own);
  addCallees(Early, [](const Function &F) { return !F.isDeclaration(); });
  Early.set_union(clientCode(M));

  for (Function &F : M) {
    if (F.isDeclarationForLinker() || F.hasPrefixData() || F.hasFnAttribute(Attribute::Naked) ||
        F.hasFnAttribute(Attribute::DisableSanitizerInstrumentation) || Early.contains(&F) ||
        F.getCallingConv() == CallingConv::X86_INTR || Ignored.hasFunction(F.getName()) ||
        (F.getSubprogram() && excludes(F.getSubprogram())) || hasTooManyCalls(F))
      continue;
    Instrumented.insert(&F);
  }
}

bool Exclusions::excludes(const DISubprogram *Routine) {
  auto [Entry, IsNew] = Routines.try_emplace(Routine, false);
  if (IsNew && !Ignored.empty())
    Entry->second = Ignored.hasFunction(symbolOf(*Routine)) ||
                    Ignored.hasSource(Routine->getFilename(), Routine->getDirectory());
  return Entry->second;
}

bool Exclusions::excludes(const Instruction &I) {
  for (const DILocation *At = I.getDebugLoc(); At && At->getInlinedAt(); At = At->getInlinedAt())
    if (excludes(At->getScope()->getSubprogram()))
      return true;
  return false;
}

} // namespace ctxsan
