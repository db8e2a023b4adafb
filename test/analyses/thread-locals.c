// A thread-local variable is an object, in every thread and however the program is linked.
// DEFINE: %{check} = %run_with(analyses=spatial-load,objects) %t && %expect --metrics=wasted --objects --labelled
// RUN: %clang_ctx -O2 -g -DLIBRARY -fPIC -shared -Wl,--gc-sections %s -o %t.so
// RUN: %clang_ctx -O2 -g %s %t.so -o %t && %{check}
// RUN: %clang_ctx -O2 -g -DLIBRARY -fdata-sections -c %s -o %t.o
// RUN: %clang_ctx -O2 -g -static -fdata-sections -Wl,--gc-sections %s %t.o -o %t && %{check}
#include "Inputs/access.h"
#include <pthread.h>

struct point {
  int x, y;
};

#ifdef LIBRARY
_Thread_local struct point corner;
#else
extern _Thread_local struct point corner;
static _Thread_local int pair[2], first, second;

NOINLINE void *look(void *unused) {
  LOAD(int, &corner.x);
  LOAD(int, &corner.y); // @corner
  LOAD(int, OPAQUE(&pair[0]));
  LOAD(int, OPAQUE(&pair[1])); // @pair
  LOAD(int, &first);
  LOAD(int, &second);
  return unused;
}

int main(void) {
  look(NULL); // @own
  for (int i = 0; i < 2; i++) {
    pthread_t thread;
    pthread_create(&thread, NULL, look, NULL); // @new
    pthread_join(thread, NULL);
  }
}
// spatial-load: wasted=4 look@corner < main@own | main@own [static corner.y]
// spatial-load: wasted=8 look@corner < main@new | main@new [static corner.y]
// spatial-load: wasted=4 look@pair < main@own | main@own [static pair]
// spatial-load: wasted=8 look@pair < main@new | main@new [static pair]
#endif
