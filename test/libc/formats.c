// The printf and scanf families follow their formats, with direct arguments and with a va_list.
// DEFINE: %{check} = %s -o %t && %run %t && %python %S/Inputs/cases.py %t.prof
// RUN: %clang_ctx -O0 -fno-builtin %{check}
// RUN: %clang_ctx -O2 %{check}
// RUN: %clang_ctx -O2 -D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64 %{check}
#include "Inputs/cases.h"
#include <stdarg.h>

#pragma clang diagnostic ignored "-Wformat"
#define HELLO SET(a, "hello")

static __attribute__((noinline)) int print(const char *format, ...) {
  static char text[256];
  va_list list;
  va_start(list, format);
  int length = vsnprintf(text, sizeof text, format, list);
  va_end(list);
  return length;
}

static __attribute__((noinline)) int scan(const char *text, const char *format, ...) {
  va_list list;
  va_start(list, format);
  int count = vsscanf(text, format, list);
  va_end(list);
  return count;
}

int main(void) {
  FILE *sink = fopen("/dev/null", "w");
  CASE(5, 0, SET(a, "x=%d"), fprintf(sink, a, 1) == 3);
  CASE(6, 0, HELLO, fprintf(sink, "%d%s", 1, a) == 6);
  CASE(3, 0, HELLO, fprintf(sink, "%.3s", a) == 3);
  CASE(2, 0, HELLO, fprintf(sink, "%f%%%-*.*s", 1.0, 4, 2, a) == 13);
  CASE(6, 0, HELLO, fprintf(sink, "%.*s", -1, a) == 5);
  CASE(0, 0, HELLO, fprintf(sink, "%p%s", a, (char *)opaque(0)) > 0);
  CASE(4, 0, HELLO, fprintf(sink, "%2$.*1$s", 4, a) == 4);
  CASE(12, 0, SET(a, L"hi"), fprintf(sink, "%ls", WA) == 2);
  CASE(0, 4 + 1, NOTHING, fprintf(sink, "ab%n%hhn", AS(int, a), (signed char *)b) == 2);

  CASE(6, 7, HELLO, sprintf(b, "%s!", a) == 6);
  CASE(6, 4, HELLO, snprintf(b, opaque(4), "%s!", a) == 6);
  CASE(6, 0, HELLO, snprintf(b, opaque(0), "%s!", a) == 6);
  CASE(6, 8, HELLO, asprintf(AS(char *, b), "%s!", a) == 6);
  CASE(6, 28, HELLO, swprintf(WB, opaque(20), L"%s!", a) == 6);

  CASE(6, 0, HELLO, print("%.0f%.0Lf%s", 1.0, 2.0L, a) == 7);
  // Enough of both kinds to run out of registers.
  CASE(2, 4, HELLO,
       print("%d%d%d%d%d%d%d%d %.f%.f%.f%.f%.f%.f%.f%.f%.f%.2s%n", 1, 2, 3, 4, 5, 6, 7, 8, 1., 2.,
             3., 4., 5., 6., 7., 8., 9., a, AS(int, b)) == 20);
  CASE(3, 0, HELLO, print("%4$.*3$s%2$.0Lf%1$.0f", 1.0, 2.0L, 3, a) == 5);

  CASE(7, 4 + 3, SET(a, "12 abc"), sscanf(a, "%d %2s", AS(int, b), b + 8) == 2);
  CASE(5, 2, SET(a, "12 x"), sscanf(a, "%hd %d", AS(short, b), AS(int, b + 8)) == 1);
  CASE(0, 8 + 4, NOTHING, sscanf("1 2 3", "%lf %*d %f", AS(double, b), AS(float, a)) == 2);
  CASE(0, 3 + 1, NOTHING, sscanf("a]%", "%[]a]%c", a, b) == 2);
  CASE(0, 4 + 4, NOTHING, sscanf("1", "%d%n", AS(int, a), AS(int, b)) == 1);
  CASE(0, 4, NOTHING, sscanf("1", "%d,%n", AS(int, a), AS(int, b)) == 1);
  CASE(0, 8, NOTHING, sscanf("word", "%ms", AS(char *, a)) == 1);
  CASE(0, 0, NOTHING, sscanf("", "%d", AS(int, a)) == EOF);
  CASE(0, 8 + 3, NOTHING, scan("ab 7", "%2$s %1$ld", AS(long, a), b) == 2);
}
