// IgnoreList.h: the files of -fsanitize-ctx-ignorelist, read as people type and save them.
#ifndef CTXSAN_PASS_IGNORELIST_H
#define CTXSAN_PASS_IGNORELIST_H

#include "llvm/IR/LLVMContext.h"
#include "llvm/Support/SpecialCaseList.h"

#include <memory>
#include <vector>

namespace ctxsan {

class IgnoreList {
public:
  // A mistake in a list is reported as a compiler error.
  explicit IgnoreList(llvm::LLVMContext &Context);

  bool empty() const { return Lists.empty(); }
  bool hasFunction(llvm::StringRef Symbol) const;
  bool hasSource(llvm::StringRef Path) const;

private:
  bool has(llvm::StringRef Kind, llvm::StringRef Name) const;

  std::vector<std::unique_ptr<llvm::SpecialCaseList>> Lists;
};

} // namespace ctxsan

#endif
