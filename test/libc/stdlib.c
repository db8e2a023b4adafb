// Conversions read through the character that ends the number. Also libm, sorting and calendars.
// DEFINE: %{check} = %s -o %t -lm && %run %t && %python %S/Inputs/cases.py %t.prof
// RUN: %clang_ctx -O0 -fno-builtin %{check}
// RUN: %clang_ctx -O2 %{check}
// RUN: %clang_ctx -O2 -D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64 %{check}
#include "Inputs/cases.h"
#include <ctype.h>
#include <math.h>
#include <time.h>

static int never_reads(const void *x, const void *y) { return (x > y) - (x < y); }

int main(void) {
  CASE(6, 0, SET(a, " -123,456"), atoi(a) == -123);
  CASE(5, 8, SET(a, "0x1fg1"), strtol(a, AS(char *, b), 0) == 31);
  CASE(3, 0, SET(a, "0789"), strtoul(a, NULL, 0) == 7);
  CASE(0, 0, SET(a, "12"), !strtol(a, AS(char *, b), (int)opaque(1)) && errno == EINVAL);
  CASE(7, 8, SET(a, "1.5e+2,3"), strtod(a, AS(char *, b)) == 150);
  CASE(4, 0, SET(a, "1e+x12"), strtod(a, NULL) == 1);
  CASE(7, 0, SET(a, "0x.8p1 2"), strtod(a, NULL) == 1);
  CASE(6, 0, SET(a, "Infinx"), isinf(strtod(a, NULL)));
  CASE(8, 0, SET(a, "nan(a_1)z"), isnan(strtod(a, NULL)));
  CASE(12, 0, SET(a, L"12 34"), wcstol(WA, NULL, 10) == 12);

  CASE(0, 4, NOTHING, frexp((double)opaque(8), AS(int, a)) == 0.5);
  CASE(0, 8, NOTHING, modf((double)opaque(8), AS(double, a)) == 0);
  CASE(0, 16, NOTHING, (sincos((double)opaque(1), AS(double, a), AS(double, b)), 1));
  CASE(0, 0, NOTHING, pow((double)opaque(2), (double)opaque(3)) == 8 && isalpha((int)opaque('a')));

  CASE(40, 0, NOTHING, (qsort(a, 10, 4, never_reads), 1));
  CASE(0, 0, NOTHING, bsearch(a + 8, a, 10, 4, never_reads) == a + 8);

  CASE(8, 36, NOTHING, gmtime_r(AS(time_t, a), AS(struct tm, b)));
  struct tm year = {.tm_year = 100};
  CASE(3, 5, SET(a, "%Y"), strftime(b, opaque(20), a, &year) == 4);
}
