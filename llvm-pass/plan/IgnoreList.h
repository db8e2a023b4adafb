// IgnoreList.h: the files of -fsanitize-ctx-ignorelist, read as people type and save them.
#ifndef CTXSAN_PASS_IGNORELIST_H
#define CTXSAN_PASS_IGNORELIST_H

#include "llvm/IR/LLVMContext.h"
#include "llvm/Support/SpecialCaseList.h"

#include <memory>
#include <string>
#include <vector>

namespace ctxsan {

class IgnoreList {
public:
  // A mistake in a list is reported as a compiler error.
  explicit IgnoreList(llvm::LLVMContext &Context);

  bool empty() const { return Lists.empty(); }
  bool hasFunction(llvm::StringRef Symbol) const;
  // A relative path starts from `Directory`, or from the current one.
  bool hasSource(llvm::StringRef Path, llvm::StringRef Directory = "") const;

private:
  bool has(llvm::StringRef Kind, llvm::StringRef Name) const;

  struct List {
    std::unique_ptr<llvm::SpecialCaseList> Entries;
    std::string Path; // Absolute.
  };
  std::vector<List> Lists;
};

} // namespace ctxsan

#endif
