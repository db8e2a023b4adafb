// string.h and wchar.h read and store exactly what the standard describes.
// DEFINE: %{check} = %s -o %t && %run %t && %python %S/Inputs/cases.py %t.prof
// RUN: %clang_ctx -O0 -fno-builtin %{check}
// RUN: %clang_ctx -O2 %{check}
// RUN: %clang_ctx -O2 -D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64 %{check}
// RUN: %clang_ctx -O1 -static %{check}
#include "Inputs/cases.h"
#include <strings.h>

#define HELLO SET(a, "hello")
#define BOTH(x, y) SET(a, x), SET(b, y)

int main(void) {
  CASE(6, 0, HELLO, strlen(a) == 5);
  CASE(3, 0, HELLO, strnlen(a, opaque(3)) == 3);
  CASE(6, 0, HELLO, strnlen(a, opaque(9)) == 5);
  CASE(3, 0, HELLO, strchr(a, 'l') == a + 2);
  CASE(6, 0, HELLO, !strchr(a, 'z'));
  CASE(6, 0, HELLO, strrchr(a, 'h') == a);
  CASE(2, 0, HELLO, memchr(a, 'e', opaque(40)) == a + 1);
  CASE(40, 0, HELLO, !memchr(a, 'z', opaque(40)));
  CASE(2, 0, HELLO, memrchr(a, 'l', opaque(5)) == a + 3);
  CASE(4 + 3, 0, BOTH("hello", "ll"), strstr(a, b) == a + 2);
  CASE(6 + 3, 0, BOTH("hello", "lx"), !strstr(a, b));
  CASE(4 + 2, 0, BOTH("hello", "ll"), memmem(a, opaque(40), b, opaque(2)) == a + 2);
  CASE(3 + 3, 0, BOTH("hello", "eh"), strspn(a, b) == 2);
  CASE(3 + 3, 0, BOTH("hello", "ol"), strpbrk(a, b) == a + 2);

  CASE(4 + 4, 0, BOTH("hello", "help"), strcmp(a, b) < 0);
  CASE(6 + 6, 0, BOTH("hello", "hello"), !strcmp(a, b));
  CASE(2 + 2, 0, BOTH("hello", "help"), !strncmp(a, b, opaque(2)));
  CASE(4 + 4, 0, BOTH("hello", "HELP"), strcasecmp(a, b) < 0);
  CASE(20 + 20, 0, BOTH("a", "b"), memcmp(a, b, opaque(20)));
  CASE(6 + 5, 0, BOTH("hello", "help"), strcoll(a, b) < 0);

  CASE(20, 20, NOTHING, memcpy(b, a, opaque(20)));
  CASE(20, 20, NOTHING, memmove(a + 1, a, opaque(20)));
  CASE(0, 20, NOTHING, memset(a, 1, opaque(20)));
  CASE(0, 20, NOTHING, (bzero(a, opaque(20)), 1));
  CASE(3, 3, HELLO, memccpy(b, a, 'l', opaque(20)));
  CASE(6, 6, HELLO, strcpy(b, a));
  CASE(6, 20, HELLO, strncpy(b, a, opaque(20)));
  CASE(3, 3, HELLO, strncpy(b, a, opaque(3)));
  CASE(6 + 3, 6, BOTH("hello", "ab"), strcat(b, a));
  CASE(2 + 3, 3, BOTH("hello", "ab"), strncat(b, a, opaque(2)));
  CASE(6, 0, HELLO, opaque((size_t)strdup(a)));
  CASE(2, 0, HELLO, opaque((size_t)strndup(a, opaque(2))));
  CASE(0, 0, NOTHING, (explicit_bzero(a, opaque(20)), 1));

  char *saved, *rest = a;
  CASE(4 + 2, 1, BOTH(",ab,cd,e", ","), strtok(a, b) == a + 1);
  CASE(3 + 2, 1, BOTH(",ab,cd,e", ","), strtok(NULL, b) == a + 4);
  CASE(2 + 2, 0, BOTH(",ab,cd,e", ","), strtok(NULL, b) == a + 7);
  CASE(1, 0, NOTHING, !strtok(NULL, b));
  CASE(4 + 2, 1, BOTH(",ab,cd", ","), strtok_r(a, b, &saved) == a + 1);
  CASE(3 + 2, 0, BOTH(",ab,cd", ","), strtok_r(NULL, b, &saved) == a + 4);
  CASE(1 + 2, 1, BOTH(",ab", ","), strsep(&rest, b) == a);

  CASE(24, 0, SET(a, L"hello"), wcslen(WA) == 5);
  CASE(12, 0, SET(a, L"hello"), wcschr(WA, 'l') == WA + 2);
  CASE(16 + 16, 0, BOTH(L"hello", L"help"), wcscmp(WA, WB) < 0);
  CASE(24, 40, SET(a, L"hello"), wcsncpy(WB, WA, opaque(10)));
  CASE(12, 12, NOTHING, wmemcpy(WB, WA, opaque(3)));
  CASE(0, 12, NOTHING, wmemset(WA, 'x', opaque(3)));
  CASE(1, 4, HELLO, mbrtowc(WB, a, opaque(5), NULL) == 1);
  CASE(6, 24, HELLO, mbstowcs(WB, a, opaque(10)) == 5);

  size_t (*volatile measure)(const char *) = strlen;
  void *(*volatile copy)(void *, const void *, size_t) = memcpy;
  CASE(6, 0, HELLO, measure(a) == 5);
  CASE(20, 20, NOTHING, copy(b, a, 20));
}
