#include "plan/IgnoreList.h"

#include "source/Names.h"
#include "support/Options.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ctxsan {

// The last two mean nothing here, but a list may be shared with other sanitizers.
static constexpr StringLiteral Kinds[] = {"fun", "src", "mainfile", "global", "type"};

static StringRef unquote(StringRef Text) {
  Text = Text.trim();
  bool Quoted = Text.size() >= 2 && (Text[0] == '"' || Text[0] == '\'') && Text.back() == Text[0];
  return Quoted ? Text.drop_front().drop_back() : Text;
}

// One line in the strict form that LLVM's parser takes.
static Expected<std::string> tidyLine(StringRef Line) {
  Line = Line.trim();
  if (Line.empty() || Line.starts_with("#"))
    return Line.str();
  Line = unquote(Line.split(" #").first.split("\t#").first);
  if (Line.starts_with("["))
    return Line.str();
  if (!Line.contains(':'))
    return createStringError("expected 'fun:" + Line + "' or 'src:" + Line + "'");
  std::string Kind = Line.split(':').first.trim().lower();
  StringRef Pattern = unquote(Line.split(':').second);
  if (!is_contained(Kinds, Kind)) {
    auto Distance = [&](StringRef Valid) {
      return StringRef(Kind).starts_with(Valid) ? 0 : Valid.edit_distance(Kind);
    };
    StringRef Nearest = Kind == "file" || Kind == "source"
                            ? "src"
                            : *min_element(Kinds, [&](StringRef A, StringRef B) {
                                return Distance(A) < Distance(B);
                              });
    return createStringError("unknown kind '" + Kind + "'; did you mean '" + Nearest + "'?");
  }
  if (Pattern.empty())
    return createStringError("'" + Kind + ":' needs a pattern");
  return Kind + ":" + Pattern.str();
}

static Expected<std::unique_ptr<SpecialCaseList>> readList(StringRef Path) {
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return createStringError(Path + ": " + File.getError().message());
  std::string Converted;
  StringRef Rest = (*File)->getBuffer();
  ArrayRef<char> Bytes(Rest.data(), Rest.size());
  if (hasUTF16ByteOrderMark(Bytes) && convertUTF16ToUTF8String(Bytes, Converted))
    Rest = Converted;
  Rest.consume_front("\xEF\xBB\xBF");

  std::string Tidy;
  for (unsigned Number = 1; !Rest.empty(); Number++) {
    StringRef Line = Rest.take_front(Rest.find_first_of("\r\n"));
    Rest = Rest.drop_front(Line.size());
    Rest.consume_front("\r");
    Rest.consume_front("\n");
    Expected<std::string> Entry = tidyLine(Line);
    if (!Entry)
      return createStringError(Path + ":" + Twine(Number) + ": " + toString(Entry.takeError()));
    Tidy += *Entry + "\n";
  }
  std::string Problem;
  if (auto List = SpecialCaseList::create(MemoryBuffer::getMemBuffer(Tidy).get(), Problem))
    return List;
  return createStringError(Path + ": " + Problem);
}

IgnoreList::IgnoreList(LLVMContext &Context) {
  for (const std::string &Path : IgnoreLists) {
    if (auto List = readList(Path))
      Lists.push_back(std::move(*List));
    else
      Context.emitError("ctxsan: bad ignore list " + toString(List.takeError()));
  }
}

bool IgnoreList::has(StringRef Kind, StringRef Name) const {
  return any_of(Lists, [&](const auto &List) { return List->inSection("ctx", Kind, Name); });
}

// A pattern may give the symbol, or the name in the report with or without its parameters.
bool IgnoreList::hasFunction(StringRef Symbol) const {
  if (empty())
    return false;
  std::string Name = readableName(Symbol);
  return has("fun", Symbol) || has("fun", Name) || has("fun", StringRef(Name).rsplit('(').first);
}

// A pattern may give any trailing part of the path, such as the file's name alone.
bool IgnoreList::hasSource(StringRef Path) const {
  for (; !Path.empty(); Path = Path.split('/').second)
    if (has("src", Path) || has("mainfile", Path))
      return true;
  return false;
}

} // namespace ctxsan
