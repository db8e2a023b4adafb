// Fields.h: the struct field that an access names, and the type that an allocation is for.
//
// Optimisation turns fields into byte offsets, so both are worked out first in the pipeline and
// remembered by place in the source. They need -g.
#ifndef CTXSAN_PASS_FIELDS_H
#define CTXSAN_PASS_FIELDS_H

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

namespace ctxsan {

class Fields {
public:
  static void remember(llvm::Module &M);

  explicit Fields(llvm::Module &M);

  // An access's struct and field, or an allocation's layout, as abi.h spells them; or empty.
  llvm::StringRef of(const llvm::Instruction &I) const;

  // A macro puts many accesses in one place. Their opcodes and sizes tell some of them apart.
  using Key = std::tuple<const llvm::DISubprogram *, uint64_t, uint64_t>;

private:
  llvm::DenseMap<Key, std::pair<llvm::StringRef, uint64_t>> Known; // With the field's size.
};

} // namespace ctxsan

#endif
