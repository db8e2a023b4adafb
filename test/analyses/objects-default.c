// With the objects add-on, every byte of the default analyses is counted under its object.
// DEFINE: %{check} = %expect --labelled --objects --metrics=wasted,unread
// RUN: %clang_ctx -O2 -g %s -o %t && %run_with(analyses=objects) %t && %{check}
// RUN: ctxsan report --by=object --format=json --all --analysis=dead-store %t.prof \
// RUN:   | grep -A2 '"bytes": 40, "wasted": 32}' | grep '"name": "left"'
// RUN: %run_with(analyses=dead-store,silent-store,redundant-load,zero-bytes,objects) %t && %{check}
// RUN: %clang_ctx -O2 -g -fsanitize-ctx-analyses=objects %s -o %t && %run %t && %{check}
#include "Inputs/access.h"

struct pair {
  long key, value;
} pair;
long left, right;
char text[64];

// One context, and two objects.
NOINLINE void put(volatile long *to, long value) { *to = value; } // @put

int main(void) {
  for (int i = 0; i < OPAQUE(8); i++)
    put(i < 5 ? &left : &right, i < 5 ? i : 7);
  // dead-store: wasted=32 put@put | put@put [static left]
  // dead-store: wasted=16 put@put | put@put [static right]
  // silent-store: wasted=16 put@put | put@put [static right]

  for (int i = 0; i < OPAQUE(3); i++)
    LOAD(long, &pair.value); // @field
  // redundant-load: wasted=16 main@field | main@field [static pair.value]

  for (int i = 0; i < OPAQUE(2); i++)
    FENCED(memset(text, 1, OPAQUE(50))); // @fill
  // dead-store: wasted=50 main@fill | main@fill [static text]
  // silent-store: wasted=50 main@fill | main@fill [static text]

  // The second block takes the place of the first, and is another object.
  volatile struct pair *first = malloc(sizeof *first); // @first
  first->key = 1;                                      // @key
  free((void *)first);                                 // @free
  // dead-store: unread=8 main@free | main@key [heap .key main@first]
  volatile struct pair *second = malloc(sizeof *second); // @second
  second->value = 1;                                     // @value
  second->value = 2;                                     // @again
  // dead-store: wasted=8 main@again | main@value [heap .value main@second]
  long result = second->value;
  free((void *)second);
  // dead-store: total bytes=188
  // redundant-load: total bytes=32
  return result != 2;
}
