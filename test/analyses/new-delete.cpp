// Every form of new begins an object, and delete ends it. Placement new does neither.
// RUN: %clangxx_ctx -std=c++17 -O1 %s -o %t && %run %t && %expect
// RUN: %clangxx_ctx -std=c++17 -O1 -fno-sized-deallocation %s -o %t && %run %t && %expect
// RUN: %clangxx_ctx -std=c++17 -O1 -static-libstdc++ %s -o %t && %run %t && %expect
#include "Inputs/access.h"
#include <new>

struct alignas(64) Line {
  long first;
};

NOINLINE void put(void *to) { STORE(long, to, 1); }

int main() {
  for (int i = 0; i < 2; i++) {
    long *one = new long, *many = new long[9], *quiet = new (std::nothrow) long;
    Line *line = new Line;
    put(one), put(many), put(quiet), put(line); // @put
    delete one; // @one
    delete[] many; // @many
    delete quiet; // @quiet
    delete line; // @line
  }
  // dead-store: unread=16 main@one | put < main@put
  // dead-store: unread=16 main@many | put < main@put
  // dead-store: unread=16 main@quiet | put < main@put
  // dead-store: unread=16 main@line | put < main@put

  static long storage;
  put(new (&storage) long); // @a
  put(new (&storage) long); // @b
  // dead-store: wasted=8 put < main@b | put < main@a
  // silent-store: wasted=8 put < main@b | put < main@a
}
