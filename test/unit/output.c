/* Formatting, escaping and write errors. */
#include "check.h"
#include "common/support/escape.h"
#include "lib/profile/json.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define CHECK_AS_PRINTF(...)                                                                       \
  do {                                                                                             \
    char expected[200];                                                                            \
    snprintf(expected, sizeof expected, __VA_ARGS__);                                              \
    CHECK_TEXT(ctx_arena_format(arena, __VA_ARGS__), expected);                                    \
  } while (0)

static void test_format(struct ctx_arena *arena) {
  CHECK_AS_PRINTF("%d %d %ld %u %lu %zu", 0, -7, INT64_MIN, UINT32_MAX, UINT64_MAX, (size_t)9);
  CHECK_AS_PRINTF("[%5d|%-5d|%05d|%02x|%llx]", 42, 42, -42, 10u, 0xfeedfacecafeull);
  CHECK_AS_PRINTF("[%s|%.2s|%*s|%-4s|%.*s|%c|%%]", "a", "abc", 3, "b", "c", 0, "d", 'e');
  CHECK_AS_PRINTF("%f %.0f %.1f %.2f %7.3f %.1f", 0.25, 2.7, 9.96, -0.014, 3.14159, 1e15);
  CHECK_TEXT(ctx_arena_format(arena, "%'u %'u %'lu", 999u, 1000u, 1234567890ul),
             "999 1,000 1,234,567,890");
  char small[4];
  assert(ctx_format(small, sizeof small, "%d", 123456) == 6);
  CHECK_TEXT(small, "123");
}

static void test_escapes(struct ctx_arena *arena) {
  CHECK_TEXT(ctx_printable(arena, "caf\xc3\xa9 \"\\"), "caf\xc3\xa9 \"\\");
  CHECK_TEXT(ctx_printable(arena, "\n\x7f\xc2\x9b"), "\\x0a\\x7f\\xc2\\x9b");
  /* An overlong form, a surrogate, and a character that is cut short. */
  CHECK_TEXT(ctx_printable(arena, "\xc0\xaf\xed\xa0\x80\xe2\x82"),
             "\\xc0\\xaf\\xed\\xa0\\x80\\xe2\\x82");
}

static void check_json(bool is_in_html, const char *expected) {
  char buffer[256] = "";
  struct ctx_out out = ctx_out_to(-1, buffer, sizeof buffer - 1);
  struct ctx_json json = {.out = &out, .is_in_html = is_in_html};
  ctx_json(&json, "{text:%s %s:[", "<\"\\\t\xff\xc3\xa9", "a key");
  ctx_json(&json, "%u -%lu %f %.1f %.*f", 1u, UINT64_MAX, 0.5, -0.25, 0, 2.0);
  ctx_json(&json, is_in_html ? "[] {}] none:%s yes:%d}" : "[] {}] \nnone:%s yes:%d}", (char *)NULL,
           true);
  CHECK_TEXT(buffer, expected);
}

static void test_json(void) {
  check_json(false, "{\"text\": \"<\\\"\\\\\\u0009\\ufffd\xc3\xa9\", \"a key\": "
                    "[1, -18446744073709551615, 0.500000, -0.3, 2, [], {}],\n"
                    "  \"none\": null, \"yes\": true}\n");
  check_json(true, "{\"text\":\"\\u003c\\\"\\\\\\u0009\\ufffd\xc3\xa9\",\"a key\":"
                   "[1,-18446744073709551615,0.500000,-0.3,2,[],{}],\"none\":null,\"yes\":true}");
}

static void test_writing(void) {
  int ends[2];
  char buffer[3], got[16] = "";
  assert(!pipe(ends));
  struct ctx_out out = ctx_out_to(ends[1], buffer, sizeof buffer);
  ctx_out_string(&out, "ten bytes.");
  assert(ctx_out_flush(&out) == 0 && read(ends[0], got, sizeof got) == 10);
  CHECK_TEXT(got, "ten bytes.");

  out.fd = open("/dev/full", O_WRONLY);
  errno = 0;
  ctx_out_string(&out, "lost");
  out.fd = ends[1];
  assert(ctx_out_flush(&out) == ENOSPC && errno == 0);
}

MAIN_WITH_ARENA(arena) {
  test_format(arena);
  test_escapes(arena);
  test_json();
  test_writing();
}
