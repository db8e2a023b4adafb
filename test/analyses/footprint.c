// A footprint counts each byte once, and that of a caller is the union of its callees'.
// RUN: %clang_ctx -O1 %s -o %t && %run_with(analyses=footprint) %t
// RUN: %expect --metrics=footprint,bytes
// RUN: %rows %t.prof footprint --by=function --inclusive | FileCheck %s --check-prefix=UNION
// UNION-DAG: footprint=106000 bytes=132001 main:
// UNION-DAG: footprint=6000 bytes=24000 halves:
// UNION-DAG: footprint=6000 bytes=24000 sweep:
//
// RUN: %run_with(analyses=footprint,objects) %t
// RUN: ctxsan report --format=json --by=object %t.prof | %python -c 'import json, sys; \
// RUN:   rows = json.load(sys.stdin)["analyses"]["footprint"]["rows"]; \
// RUN:   found = [(r["object"]["name"], r["metrics"]["footprint"]) for r in rows]; \
// RUN:   assert found == [("buffer", 100000), ("table", 6000)], found'
//
// Another 16,384 single bytes, of which 97 are in the filled part: enough to be united in a bitmap.
// RUN: %clang_ctx -O1 -DSPARSE %s -o %t && %run_with(analyses=footprint) %t
// RUN: %rows %t.prof footprint --by=function | FileCheck %s --check-prefix=MANY
// MANY:      total footprint=122287 bytes=148385
// MANY:      footprint=116287 bytes=124385 main:
// MANY-NEXT: footprint=6000 bytes=24000 sweep:
// RUN: %run_with(analyses=footprint:max_set_data=1) %t
// RUN: ctxsan report %t.prof | FileCheck %s --check-prefix=LIMIT
// LIMIT: Accesses were left out of footprints
#include "Inputs/access.h"
#include <string.h>

int table[2000];
char buffer[1 << 24];

NOINLINE static void sweep(const int *from) {
  for (int pass = 0; pass < 3; pass++)
    for (int i = 0; i < 1000; i++)
      LOAD(int, &from[i]); // @sweep
}

NOINLINE static void halves(void) {
  sweep(table);       // @low
  sweep(table + 500); // @high
}

int main(void) {
  halves();
  // footprint: footprint=4000 bytes=12000 sweep@sweep < halves@low < main
  // footprint: footprint=4000 bytes=12000 sweep@sweep < halves@high < main
  memset(buffer + 3, 1, 100000); // @fill
  // footprint: footprint=100000 bytes=100000 main@fill
  for (int i = 0; i < 1000; i++)
    STORE(long, buffer + 61 + 90 * i, 0); // @strided
  LOAD(char, buffer + 3);                 // @byte
  // footprint: footprint=8000 bytes=8000 main@strided
  // footprint: footprint=1 bytes=1 main@byte
  // footprint: total footprint=106000 bytes=132001
#ifdef SPARSE
  for (size_t i = 0; i < sizeof buffer; i += 1024)
    LOAD(char, buffer + i);
#endif
}
