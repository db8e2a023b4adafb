// box.h: a library's container, which allocates through a helper whose name says nothing.
#include <cstdlib>

template <typename T>
struct Box {
  __attribute__((noinline)) static T *obtain() { return static_cast<T *>(std::malloc(sizeof(T))); }
  Box() : item(obtain()) {}
  ~Box() { std::free(item); }
  T *volatile item;
};
