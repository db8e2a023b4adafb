// Library calls that have a cheaper equivalent, and calls to the same functions that do real work.
// DEFINE: %{metrics} = --labelled --metrics=wasted,character,transfer,format,format_real,scan,parse_real,classify,compare,sort
// RUN: %clang_ctx -O2 -fno-builtin -fno-optimize-sibling-calls %s %S/Inputs/own-puts.c -o %t
// RUN: %run_with(analyses=costly-call) %t && %expect all %{metrics}
// RUN: %run %t && %expect all %{metrics}

// One change serves every call of a kind, so they are one finding.
// RUN: ctxsan report --all --analysis=costly-call %t.prof > %t.txt && FileCheck %s < %t.txt
// RUN: grep '^#' %t.txt | count 9
// CHECK-DAG: costly-call: 30,000 costly calls in
// CHECK-DAG: help: Each character costs a call. If no other thread uses the stream
// CHECK-DAG: help: Printing a floating-point number
// CHECK-DAG: help: Most of these strings differ at once.

// RUN: %run_with(analyses=costly-call) %t controls && %expect controls %{metrics}
// RUN: %run %t controls && ctxsan report --format=json %t.prof | not grep '"costly-call"'
#include "Inputs/access.h"

#include <ctype.h>
#include <stdio.h>

enum { N = 10000 };

static FILE *sink;
static volatile long kept;
static char text[300];

NOINLINE void characters(void) {
  for (int i = 0; i < N; i++) {
    putc('a', sink); // @putc
    fputc('b', sink); // @fputc
  }
}

NOINLINE void elsewhere(void) {
  for (int i = 0; i < N; i++)
    kept = ferror(sink); // @ferror
}

NOINLINE void pieces(size_t size, const char *other) {
  text[size] = 0;
  for (int i = 0; i < N; i++) {
    fwrite(text, 1, size, sink); // @fwrite
    fprintf(sink, "%s %d", text, i); // @integer
    kept = strcmp(text, other); // @strcmp
  }
}

NOINLINE void numbers(void) {
  for (int i = 0; i < N; i++) {
    char digits[32];
    double value;
    snprintf(digits, sizeof digits, "%g", i / 8.0); // @real
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): it is the call to find.
    kept = sscanf(digits, "%lf", &value); // @sscanf
    kept = strtod(digits, NULL) == value; // @strtod
    kept = (isspace)(digits[1]); // @isspace
  }
}

static int by_value(const void *a, const void *b) { return *(const char *)a - *(const char *)b; }

int main(int argc, char **argv) {
  sink = fopen("/dev/null", "w");
  memset(text, 'x', sizeof text - 1);
  if (argc > 1) {
    pieces(200, text + 1);
    for (int i = 0; i < N; i++) {
      putc_unlocked('a', sink);
      puts(text + 199); // The program's own.
    }
    return 0;
  }
  characters();
  elsewhere();
  pieces(5, "y");
  numbers();
  qsort(text, 100, 1, by_value); // @qsort
  return 0;
}
// costly-call(all): wasted=10000 character=10000 characters@putc
// costly-call(all): wasted=10000 character=10000 characters@fputc
// costly-call(all): wasted=10000 character=10000 elsewhere@ferror
// costly-call(all): wasted=10000 transfer=10000 pieces@fwrite
// costly-call(all): wasted=10000 format=10000 pieces@integer
// costly-call(all): wasted=10000 compare=10000 pieces@strcmp
// costly-call(all): wasted=10000 format_real=10000 numbers@real
// costly-call(all): wasted=10000 scan=10000 numbers@sscanf
// costly-call(all): wasted=10000 parse_real=10000 numbers@strtod
// costly-call(all): wasted=10000 classify=10000 numbers@isspace
// costly-call(all): wasted=1 sort=1 main@qsort
// costly-call(controls): total calls=30000 wasted=0
