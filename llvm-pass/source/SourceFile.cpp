#include "source/SourceFile.h"

#include "ctxsan/fingerprints.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace ctxsan {

SourceFile::SourceFile(StringRef Path) {
  if (!sys::fs::is_regular_file(Path)) // Reading a pipe again would block.
    return;
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return;
  StringRef Rest = (*Buffer)->getBuffer();
  Fingerprint = ctxsan_file_fingerprint(Rest.data(), Rest.size());
  while (!Rest.empty()) {
    auto [Line, After] = Rest.split('\n');
    Lines.push_back(ctxsan_line_fingerprint(Line.data(), Line.size()));
    Rest = After;
  }
}

} // namespace ctxsan
