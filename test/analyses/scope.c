// The loop that carries a pair is the source's, across calls, however it was compiled.
// DEFINE: %{check} = %run %t && %expect --labelled --scopes
// RUN: %clang_ctx -O1 -fsanitize-ctx-analyses=scope %s -o %t && %{check}
// RUN: %clang_ctx -O2 -fsanitize-ctx-analyses=scope %s -o %t && %{check}
// RUN: %run_with(analyses=scope,objects) %t && %expect --labelled --scopes
// RUN: %clang_ctx -O2 -fsanitize-ctx-analyses=dead-store,scope %s -o %t
// RUN: %run %t && %rows %t.prof dead-store | grep 'total .* wasted=1192 unread=12'

// Without its hooks the add-on is refused.
// RUN: %clang_ctx -O2 %s -o %t && not %run_with(analyses=scope) %t 2>&1 | grep ctx-analyses=scope
#include "Inputs/access.h"

int table[16], cell, other, last;
char buffer[100];

// A search that the outer loop repeats. Round k reads elements 0 to k, and k of them again.
NOINLINE void search(int key) {
  for (int i = 0;; i++) {
    LOAD(int, &table[i]); // @probe
    if (i == key)
      break;
  }
}
// redundant-load: wasted=112 search@probe | search@probe across searches@keys

NOINLINE void searches(void) {
  for (int key = 0; key < OPAQUE(8); key++) // @keys
    search(key);
}

// The inner loop reloads a value: 10 times in each of 3 runs, and twice from run to run. At -O2 it
// is unrolled, with iterations left over.
NOINLINE void reload(int count) {
  for (int round = 0; round < OPAQUE(3); round++) // @rounds
    for (int i = 0; i < count; i++)               // @inner
      LOAD(int, &cell);                           // @reload
}
// redundant-load: wasted=120 reload@reload | reload@reload across reload@inner
// redundant-load: wasted=8 reload@reload | reload@reload across reload@rounds

// One iteration holds both, whatever loops run between them.
NOINLINE void twice(int count) {
  STORE(int, &other, -1);           // @before
  for (int i = 0; i < count; i++) { // @twice
    STORE(int, &other, 2 * i);      // @first
    STORE(int, &other, 2 * i + 1);  // @second
  }
  STORE(int, &other, -2); // @after
}
// dead-store: wasted=4 twice@first | twice@before
// dead-store: wasted=44 twice@second | twice@first within twice@twice
// dead-store: wasted=40 twice@first | twice@second across twice@twice
// dead-store: wasted=4 twice@after | twice@second

// Two runs of one loop are not one execution.
NOINLINE void once(int count) {
  for (int i = 0; i < count; i++)
    STORE(int, &last, count); // @once
}
// dead-store: wasted=4 once@once | once@once

// Each byte goes by its own last store, whatever the sizes; and so does libc's work.
NOINLINE void mixed(void) {
  for (int round = 0; round < OPAQUE(11); round++) { // @mixed
    FENCED(memset(buffer, round + 1, OPAQUE(100)));  // @fill
    STORE(short, buffer + 7, 0);                     // @patch
    LOAD(char, buffer + OPAQUE(90));
  }
}
// dead-store: wasted=22 mixed@patch | mixed@fill within mixed@mixed
// dead-store: wasted=20 mixed@fill | mixed@patch across mixed@mixed
// dead-store: wasted=970 mixed@fill | mixed@fill across mixed@mixed

// A block that one iteration writes and frees; calloc's zeros, for a small and a large block.
NOINLINE void blocks(void) {
  char *kept = OPAQUE(calloc(1, 1 << 20));                  // @kept
  for (int round = 0; round < OPAQUE(3); round++) {         // @blocks
    char *block = OPAQUE(calloc(1, round ? 1 << 20 : 64));  // @calloc
    STORE(int, block + (round ? 1 << 19 : 8), 0);           // @zero
    free(block);                                            // @free
    STORE(int, kept + (round + 1) * (size_t)(1 << 16), 0);  // @again
  }
  LOAD(int, kept + (1 << 16)), LOAD(int, kept + (2 << 16)), LOAD(int, kept + (3 << 16));
  free(kept);
}
// dead-store: unread=12 blocks@free | blocks@zero within blocks@blocks
// silent-store: wasted=12 blocks@zero | blocks@calloc within blocks@blocks
// silent-store: wasted=12 blocks@again | blocks@kept
// silent-store: wasted=4 once@once | once@once

// Each level's loop runs twice. 8 leaves store: 4 pairs meet in the deepest loops, 2 in the next and
// 1 in the outermost, and all are this loop. The stores on the way down meet in one iteration.
int leaf, spine[4];
NOINLINE void descend(int depth) {
  static int values;
  if (!depth) {
    STORE(int, &leaf, ++values); // @leaf
    return;
  }
  for (int i = 0; i < OPAQUE(2); i++) { // @levels
    STORE(int, &spine[depth], 1);       // @down
    descend(depth - 1);
    STORE(int, &spine[depth], 2); // @up
    LOAD(int, &spine[depth]);     // @read
  }
}
// dead-store: wasted=28 descend@leaf | descend@leaf across descend@levels
// dead-store: wasted=56 descend@up | descend@down within descend@levels
// redundant-load: wasted=44 descend@read | descend@read across descend@levels

int main(void) {
  searches();
  reload(OPAQUE(11));
  twice(OPAQUE(11));
  once(OPAQUE(1));
  once(OPAQUE(1));
  mixed();
  blocks();
  descend(OPAQUE(3));
}
