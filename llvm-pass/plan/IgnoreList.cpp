// IgnoreList.cpp: rewrites each line into the strict form that LLVM's parser takes. Three kinds of
// entry are made only here: `cfun`, `folder` and `absolute`.
#include "plan/IgnoreList.h"

#include "source/Names.h"
#include "support/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace ctxsan {

// The last two mean nothing here, but a list may be shared with other sanitizers.
static constexpr StringLiteral Kinds[] = {"fun", "src", "mainfile", "global", "type"};

static constexpr StringLiteral AnalysisNames[] = {
#define CTXSAN_ANALYSIS(identifier, name, ...) name,
#include "ctxsan/analyses.def"
};

static std::string replaced(StringRef Text, StringRef From, StringRef To) {
  SmallVector<StringRef> Parts;
  Text.split(Parts, From);
  return join(Parts, To);
}

// Undoes what editors and word processors put in.
static std::string asTyped(StringRef Saved) {
  static constexpr std::pair<StringLiteral, StringLiteral> Forms[] = {
      {"\r\n", "\n"},   {"\r", "\n"},    {"\t", " "},     {"\x1a", ""},
      {"\ufeff", ""},   {"\u200b", ""},  {"\u00a0", " "}, {"\u201c", "\""},
      {"\u201d", "\""}, {"\u2018", "'"}, {"\u2019", "'"}};
  std::string Text = Saved.str();
  for (auto [From, To] : Forms)
    Text = replaced(Text, From, To);
  return Text;
}

static StringRef unquote(StringRef Text) {
  Text = Text.trim();
  bool Quoted = Text.size() >= 2 && (Text[0] == '"' || Text[0] == '\'') &&
                Text.find(Text[0], 1) == Text.size() - 1;
  return Quoted ? Text.drop_front().drop_back() : Text;
}

// Splits at the commas that are outside quotes and brackets.
static SmallVector<StringRef> patternsOf(StringRef Text) {
  SmallVector<StringRef> Patterns;
  size_t Begin = 0;
  int Depth = 0;
  for (size_t At = 0; At <= Text.size(); At++) {
    char C = At < Text.size() ? Text[At] : '\0';
    if ((C == '"' || C == '\'') && Text.find(C, At + 1) != StringRef::npos)
      At = Text.find(C, At + 1);
    Depth += StringRef("(<[{").contains(C) - StringRef(")>]}").contains(C);
    if (C && (C != ',' || Depth || Text.take_front(At).ends_with("operator")))
      continue;
    if (StringRef Pattern = unquote(Text.slice(Begin, At)); !Pattern.empty())
      Patterns.push_back(Pattern);
    Begin = At + 1;
  }
  return Patterns;
}

static StringRef nearestKind(StringRef Kind) {
  auto Distance = [&](StringRef Valid) {
    return Kind.starts_with(Valid) ? 0 : Valid.edit_distance(Kind);
  };
  if (Kind == "file" || Kind == "source" || Kind == "dir")
    return "src";
  return *min_element(Kinds, [&](StringRef A, StringRef B) { return Distance(A) < Distance(B); });
}

namespace {

class Reader {
public:
  explicit Reader(StringRef Path) : Path(Path) {}
  Expected<std::unique_ptr<SpecialCaseList>> read();

private:
  Error fail(const Twine &Message) const {
    return createStringError(Path + ":" + Twine(Number) + ": " + Message);
  }
  // Not through the compiler, whose -Werror would refuse a list that another sanitizer accepts.
  void warn(const Twine &Message) const {
    WithColor::warning(errs(), "ctxsan") << Path << ":" << Number << ": " << Message << "\n";
  }
  void add(StringRef Kind, const Twine &Pattern) {
    Entries.emplace_back(Number, (Kind + ":" + Pattern + "\n").str());
  }
  Expected<std::unique_ptr<SpecialCaseList>> parse(StringRef Text) const;
  Error readLine(StringRef Line);
  Error readSection(StringRef Line);
  void readPattern(StringRef Kind, StringRef Pattern);
  void readFunction(StringRef Pattern);
  void readSource(StringRef Pattern);

  StringRef Path;
  std::string Syntax; // The first line, if it chooses LLVM's older patterns.
  unsigned Number = 0, ForeignSection = 0;
  bool IsOurs = true;
  std::vector<std::pair<unsigned, std::string>> Entries;
};

} // namespace

Expected<std::unique_ptr<SpecialCaseList>> Reader::parse(StringRef Text) const {
  std::string Whole = Syntax + Text.str(), Problem;
  if (auto List = SpecialCaseList::create(MemoryBuffer::getMemBuffer(Whole).get(), Problem))
    return List;
  // It ends with the cause, after a line's number that is not the file's.
  return fail("malformed pattern: " + StringRef(Problem).rsplit(": ").second);
}

Error Reader::readSection(StringRef Line) {
  if (!Line.ends_with("]"))
    return fail("a section's name must end with ']'");
  std::string Name = replaced(Line.drop_front().drop_back().lower(), " ", "");
  SmallVector<StringRef> Words;
  SplitString(Name, Words, "|,{}");
  auto Section = parse("[" + Name + "]\nfun:*\n");
  if (!Section)
    return Section.takeError();
  IsOurs = (*Section)->inSection("ctx", "fun", "any") || is_contained(Words, "ctx") ||
           is_contained(Words, "ctxsan") || Name == "all";
  if (IsOurs)
    return Error::success();
  if (is_contained(AnalysisNames, Name))
    warn(Line +
         " is skipped: code is left out of every analysis, under [ctx]. A suppression is for one.");
  else if (StringRef(Name).contains("ctx") || StringRef(Name).starts_with("cxt"))
    warn(Line + " is skipped; did you mean [ctx]?");
  else if (!ForeignSection)
    ForeignSection = Number;
  return Error::success();
}

void Reader::readFunction(StringRef Pattern) {
  if (StringRef Name = Pattern;
      (Name.consume_back("()") || Name.consume_back("(void)")) && !Name.ends_with("operator"))
    Pattern = Name.rtrim();
  // LLVM would take these for a category and for a set of characters.
  add("fun", replaced(replaced(Pattern, "=", "?"), "operator[]", "operator\\[\\]"));
  // The symbol of a C function has no parameters and no type.
  StringRef Name = Pattern.split('(').first.rtrim();
  Name = Name.substr(Name.find_last_of(' ') + 1);
  if (Pattern.contains(' '))
    Name = Name.ltrim('*');
  if (Pattern.ends_with(")") || Pattern.contains(' '))
    if (!Name.empty() && all_of(Name, [](char C) { return isAlnum(C) || C == '_'; }))
      add("cfun", Name);
}

void Reader::readSource(StringRef Written) {
  std::string Slashed = Written.str();
  for (size_t At = 0; At < Slashed.size(); At++) // Before anything else, a backslash escapes it.
    if (Slashed[At] == '\\' && (!Slashed[At + 1] || isAlnum(Slashed[At + 1])))
      Slashed[At] = '/';
  StringRef Pattern = Slashed;
  if (auto [File, Line] = Pattern.rsplit(':'); !Line.empty() && all_of(Line, isDigit))
    warn("this has no effect: only a whole file or function can be left out. A suppression can "
         "name a line.");
  while (Pattern.consume_front("./") || Pattern.consume_front("../"))
    ;
  Pattern = Pattern.rtrim('/');
  if (Pattern.empty() || Pattern == ".")
    Pattern = "*";
  add("src", Pattern);
  if (Pattern.starts_with("/")) {
    add("absolute", Pattern);
    add("absolute", Pattern + "/*");
  } else {
    add("folder", Pattern + "/*");
  }
}

void Reader::readPattern(StringRef Kind, StringRef Pattern) {
  auto [Name, Category] = Pattern.rsplit('=');
  if (!Category.empty() && all_of(Category, isAlpha)) {
    Pattern = Name.rtrim();
    if (Category != "skip") {
      if (Category != "init") // That one is for AddressSanitizer.
        warn("this has no effect: CtxSan has no category '" + Category + "'");
      return;
    }
  }
  if (Kind == "fun")
    readFunction(Pattern);
  else
    readSource(Pattern);
}

Error Reader::readLine(StringRef Line) {
  if (Number == 1 && Line.starts_with("#!special-case-list-v1"))
    Syntax = Line.str() + "\n";
  if (Line.empty() || Line.starts_with("#"))
    return Error::success();
  Line = unquote(Line.split(" #").first);
  if (Line.starts_with("["))
    return readSection(Line);
  if (!Line.contains(':'))
    return fail("expected 'fun:" + Line + "' or 'src:" + Line + "'");
  std::string Kind = Line.split(':').first.trim().lower();
  if (!is_contained(Kinds, Kind))
    return fail("unknown kind '" + Kind + "'; did you mean '" + nearestKind(Kind) + "'?");
  SmallVector<StringRef> Patterns = patternsOf(Line.split(':').second);
  if (Patterns.empty())
    return fail("'" + Kind + ":' needs a pattern");
  if (!IsOurs || Kind == "global" || Kind == "type")
    return Error::success();
  for (StringRef Pattern : Patterns) {
    auto [Word, Rest] = Pattern.split(':'); // As in "fun:a, src:b".
    if (is_contained({"fun", "src"}, Word) && !Rest.empty() && !Rest.starts_with(":"))
      readPattern(Word, unquote(Rest));
    else
      readPattern(Kind, Pattern);
  }
  return Error::success();
}

Expected<std::unique_ptr<SpecialCaseList>> Reader::read() {
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return createStringError(Path + ": " + File.getError().message());
  std::string Text = (*File)->getBuffer().str();
  ArrayRef<char> Bytes((*File)->getBufferStart(), (*File)->getBufferSize());
  if (std::string Converted;
      hasUTF16ByteOrderMark(Bytes) && convertUTF16ToUTF8String(Bytes, Converted))
    Text = Converted;
  if (StringRef(Text).contains('\0'))
    return createStringError(Path + ": Not a text file; save it as UTF-8");
  Text = asTyped(Text);
  for (StringRef Line : split(Text, '\n')) {
    Number++;
    if (Error Problem = readLine(Line.trim()))
      return Problem;
  }
  Number = ForeignSection;
  if (ForeignSection && Entries.empty())
    warn("the list leaves nothing out, since its entries are not under [ctx]");

  auto List = parse(join(make_second_range(Entries), ""));
  if (List)
    return List;
  for (const auto &[Line, Entry] : Entries) {
    Number = Line;
    if (auto Alone = parse(Entry); !Alone) {
      consumeError(List.takeError());
      return Alone;
    }
  }
  return List;
}

static std::string absolutePath(StringRef Path, StringRef Directory = "") {
  SmallString<256> Whole(sys::path::is_absolute(Path) ? "" : Directory);
  sys::path::append(Whole, Path);
  if (!sys::fs::make_absolute(Whole))
    sys::path::remove_dots(Whole, /*remove_dot_dot=*/true);
  return Whole.str().str();
}

IgnoreList::IgnoreList(LLVMContext &Context) {
  for (const std::string &Path : IgnoreLists) {
    if (auto Entries = Reader(Path).read())
      Lists.push_back({std::move(*Entries), absolutePath(Path)});
    else
      Context.emitError("ctxsan: bad ignore list " + toString(Entries.takeError()));
  }
}

bool IgnoreList::has(StringRef Kind, StringRef Name) const {
  return any_of(Lists, [&](const List &L) { return L.Entries->inSection("ctx", Kind, Name); });
}

static std::string withoutTemplateArguments(StringRef Name) {
  size_t Operator = Name.rfind("operator");
  std::string Plain;
  int Depth = 0;
  for (char C : Name.take_front(Operator)) {
    Depth += C == '<';
    if (!Depth)
      Plain += C;
    Depth -= C == '>';
  }
  return Plain + Name.substr(Operator).str();
}

// With no return type and no parameters; "" if the symbol is not of C++.
static std::string qualifiedName(StringRef Symbol) {
  std::string Terminated = Symbol.str();
  ItaniumPartialDemangler Demangler;
  if (!Symbol.starts_with("_Z") || Demangler.partialDemangle(Terminated.c_str()))
    return "";
  std::unique_ptr<char, decltype(&free)> Name(Demangler.getFunctionName(nullptr, nullptr), free);
  return Name ? replaced(withoutModules(Name.get()), "(anonymous namespace)::", "") : "";
}

// A pattern may give the symbol, or the name in the report with or without its parameters. As a
// report does, it may leave out template arguments, and the scopes around a class.
bool IgnoreList::hasFunction(StringRef Symbol) const {
  if (empty())
    return false;
  std::string Name = readableName(Symbol), Qualified = qualifiedName(Symbol);
  if (has("fun", Symbol) || has("fun", Name) || has("fun", StringRef(Name).rsplit('(').first))
    return true;
  if (Qualified.empty())
    return has("cfun", Name);
  std::string Plain = withoutTemplateArguments(Qualified);
  for (StringRef Tail = Plain; Tail.count("::") > 1;)
    if (has("fun", Tail = Tail.split("::").second))
      return true;
  return has("fun", Qualified) || has("fun", Plain);
}

// What is left of a path without the folders that it shares with another.
static StringRef below(StringRef Path, StringRef Other) {
  size_t Shared =
      std::mismatch(Path.begin(), Path.end(), Other.begin(), Other.end()).first - Path.begin();
  return Path.substr(Path.take_front(Shared).rfind('/') + 1);
}

// A pattern may give any trailing part of the path, such as the file's name alone. A folder's bare
// name does not match those above the list, or `src:test` would depend on where the checkout is.
bool IgnoreList::hasSource(StringRef Path, StringRef Directory) const {
  if (empty())
    return false;
  std::string Absolute = absolutePath(Path, Directory);
  return has("absolute", Absolute) || any_of(Lists, [&](const List &L) {
           auto HasTail = [&](StringRef Kind, StringRef Tail) {
             while (!Tail.empty() && !L.Entries->inSection("ctx", Kind, Tail))
               Tail = Tail.split('/').second;
             return !Tail.empty();
           };
           StringRef Near = below(Absolute, L.Path);
           return HasTail("src", Path) || HasTail("src", Near) || HasTail("folder", Near);
         });
}

} // namespace ctxsan
