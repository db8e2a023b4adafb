// A common variable is one object, as large as its largest declaration.
// RUN: %clang -O1 -DLIBRARY -shared -fPIC %s -o unseen.so
// RUN: echo 'long shown[1], hidden[1];' > small.c
// RUN: for flags in '' '-fdata-sections -Wl,--gc-sections' -flto; do \
// RUN:   %clang_ctx -O1 -fcommon $flags small.c %s ./unseen.so -o %t && \
// RUN:   %run_with(analyses=dead-store,objects) %t && \
// RUN:   %expect --metrics=wasted --objects || exit; done
#ifdef LIBRARY
long last(const long *values) { return values[3]; }
#else
long shown[4], hidden[4];
long last(const long *values);

__attribute__((noinline)) void put(long *to, long value) { *to = value; }

int main(void) {
  put(&shown[3], 1);
  put(&hidden[3], 1); // @first
  long seen = last(shown);
  put(&shown[3], 2);
  put(&hidden[3], 2); // @second
  // dead-store: wasted=8 put < main@second | put < main@first [static hidden]
  return seen != 1;
}
#endif
