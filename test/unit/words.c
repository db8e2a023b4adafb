/* Reading lines as people save them, the nearest word, and short names. */
#include "check.h"
#include "common/report/names.h"
#include "common/support/nearest.h"
#include "common/support/text.h"

static void test_lines(struct ctx_arena *arena) {
  static const char saved[] = "\xef\xbb\xbf# title\r\n\r\n\ta#b  # why\r'c # d'\nlast";
  struct ctx_text text;
  assert(!ctx_text_decode(arena, saved, sizeof saved - 1, &text));
  CHECK_TEXT(ctx_text_line(&text), "a#b");
  assert(text.line == 3);
  CHECK_TEXT(ctx_text_unquote(ctx_text_line(&text)), "c # d");
  CHECK_TEXT(ctx_text_line(&text), "last");
  assert(text.line == 5 && !ctx_text_line(&text));

  static const char utf16[] = "\xff\xfe\xe9\0\x3d\xd8\x00\xde";
  assert(!ctx_text_decode(arena, utf16, sizeof utf16 - 1, &text));
  CHECK_TEXT(ctx_text_line(&text), "\xc3\xa9\xf0\x9f\x98\x80");
}

static const char *nearest(const char *word) {
  static const char *const valid[] = {"top", "start", "max_contexts", "fp_tolerance"};
  return ctx_nearest(word, strlen(word), valid, sizeof valid / sizeof *valid);
}

static void test_nearest(void) {
  assert(ctx_edit_distance("Max-Contexts", 12, "max_contexts") == 0);
  assert(ctx_edit_distance("tpo", 3, "top") == 1);
  assert(ctx_edit_distance("kitten", 6, "sitting") == 3);
  CHECK_TEXT(nearest("strat"), "start");
  CHECK_TEXT(nearest("max"), "max_contexts");
  CHECK_TEXT(nearest("tolerance"), "fp_tolerance");
}

static void test_names(struct ctx_arena *arena) {
  static const struct {
    const char *full, *shortened, *plain;
  } names[] = {
      {"main", "main", "main"},
      {"unsigned long ns::f<int>(int (*)(int), char)", "ns::f<int>", "ns::f"},
      {"std::vector<int, std::allocator<int>>::size() const", "std::vector<...>::size",
       "std::vector::size"},
      {"(anonymous namespace)::A::name[abi:cxx11]() &&", "A::name", "A::name"},
      {"A::operator()(int)", "A::operator()", "A::operator()"},
      {"bool operator< <A>(A const&, A const&)", "operator<<A>", "operator<"},
      {"operator<<(std::ostream&, A)", "operator<<", "operator<<"},
      {"operator new[](unsigned long)", "operator new[]", "operator new[]"},
      {"A::operator unsigned int() const", "A::operator unsigned int", "A::operator unsigned int"},
      {"A::run(int) const::{lambda(int)#1}::operator()(int) const",
       "run::{lambda(int)#1}::operator()", "A::run::{lambda(int)#1}::operator()"},
      {"a_library::its_version_namespace::detail::lexer<A>::scan()", "lexer<A>::scan",
       "a_library::its_version_namespace::detail::lexer::scan"},
      {"std::__cxx11::basic_string<char, std::allocator<char>>::size()",
       "std::basic_string<...>::size", "std::basic_string::size"},
      {"<unbalanced", "<unbalanced", "<unbalanced"},
  };
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    CHECK_TEXT(ctx_short_name(arena, names[i].full), names[i].shortened);
    CHECK_TEXT(ctx_plain_name(arena, names[i].full), names[i].plain);
  }
}

MAIN_WITH_ARENA(arena) {
  test_lines(arena);
  test_nearest();
  test_names(arena);
}
