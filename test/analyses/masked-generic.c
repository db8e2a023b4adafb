// LLVM's own masked intrinsics, which need no particular processor.
// RUN: %clang_ctx -O1 -w %s %S/Inputs/masked.ll -o %t && %run %t && %expect --labelled
#include "Inputs/access.h"

// Each has four lanes of int, and a bit of the mask for each. Those that store, store zeros.
void masked_load(int *, int mask), masked_store(int *, int mask);
void expand(int *, int mask), compress(int *, int mask);
void gather(int *, int mask), scatter(int *, int mask); // At indices 3, 0, 3 and 1.
int plain[4], packed[4], indexed[4];

int main(void) {
  masked_store(plain, 0xB); // @a
  masked_load(plain, 0x6); // @b
  masked_store(plain, 0x9); // @c
  masked_load(plain, 0x2); // @d
  // dead-store: wasted=8 main@c | main@a
  // silent-store: wasted=8 main@c | main@a
  // redundant-load: wasted=4 main@d | main@b

  compress(packed, 0xD); // @e
  expand(packed, 0x8);
  compress(packed, 0xA); // @f
  // dead-store: wasted=4 main@f | main@e
  // silent-store: wasted=8 main@f | main@e

  scatter(indexed, 0x7); // @g
  gather(indexed, 0xA);
  scatter(indexed, 0x3); // @h
  // dead-store: wasted=4 main@g | main@g
  // silent-store: wasted=4 main@g | main@g
  // dead-store: wasted=4 main@h | main@g
  // silent-store: wasted=8 main@h | main@g
  // dead-store: total bytes=60
  // redundant-load: total bytes=24
}
