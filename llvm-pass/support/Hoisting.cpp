#include "support/Hoisting.h"

#include "llvm/Support/CommandLine.h"

#include <mutex>

using namespace llvm;

namespace ctxsan {

static void update(bool BecomesWanted, int MoreUsual) {
  static std::mutex Lock;
  static bool IsWanted;
  static int Usual;
  static SmallVector<cl::Option *> Changed;
  std::lock_guard Held(Lock);
  IsWanted |= BecomesWanted;
  Usual += MoreUsual;
  if (Usual || !IsWanted) {
    while (!Changed.empty())
      Changed.pop_back_val()->reset();
    return;
  }
  for (auto [Name, Value] : {std::pair{"disable-hoisting-to-hotter-blocks", "all"},
                             std::pair{"block-freq-ratio-threshold", "1"}}) {
    cl::Option *Option = cl::getRegisteredOptions().lookup(Name);
    if (Option && !Option->getNumOccurrences()) { // The user's own choice stands.
      Option->addOccurrence(0, Name, Value);
      Changed.push_back(Option);
    }
  }
}

void keepColdCodeInLoops() { update(true, 0); }

void withUsualHoisting(function_ref<void()> Action) {
  update(false, 1);
  Action();
  update(false, -1);
}

} // namespace ctxsan
