// SourceFile.h: the fingerprints of a source file (see fingerprints.h), or 0 if it cannot be read.
#ifndef CTXSAN_PASS_SOURCEFILE_H
#define CTXSAN_PASS_SOURCEFILE_H

#include "llvm/ADT/StringRef.h"

#include <vector>

namespace ctxsan {

class SourceFile {
public:
  explicit SourceFile(llvm::StringRef Path);

  uint32_t fingerprint() const { return Fingerprint; }
  uint32_t lineFingerprint(uint32_t Line) const { return Line < Lines.size() ? Lines[Line] : 0; }

private:
  uint32_t Fingerprint = 0;
  std::vector<uint32_t> Lines{0};
};

} // namespace ctxsan

#endif
