// When the shadow does not fit under `ulimit -v`, the profile says so and the program goes on.
// RUN: %build_both -O2 %s
// RUN: for way in malloc mmap mremap thread stack threaded; do \
// RUN:   (ulimit -v 2097152 -s 131072 && %run_both $way) && %dead_stores --in sweep | %check || exit; done
// CHECK:      total bytes={{[0-9]+}} wasted={{[0-9]+}} unread=0
// CHECK-NEXT: losses: shadow={{[0-9]+}}
// CHECK-NEXT: wasted={{[0-9]+}} sweep@second < main | sweep@first < main
// CHECK-NEXT: end
#define _GNU_SOURCE
#include "../harness/cell.h"
#include "../harness/memory.h"

#include <pthread.h>
#include <sys/mman.h>

NOINLINE static void sweep(volatile char *bytes, long size) {
  assert(bytes && bytes != MAP_FAILED);
  for (long at = 0; at < size; at += MB) {
    bytes[at] = 1; // @first
    bytes[at] = 2; // @second
  }
}

static void *map(long size) {
  return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static void *nothing(void *unused) { return NULL; }

static void run_thread(long stack) {
  pthread_t thread;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack);
  assert(!pthread_create(&thread, &attributes, nothing, NULL) && !pthread_join(thread, NULL));
}

NOINLINE static void use_stack(void) {
  volatile char room[100 * MB];
  for (long at = sizeof room - 1; at > 0; at -= MB / 2)
    room[at] = 0;
}

int main(int argc, char **argv) {
#define IS(way) (!strcmp(argv[1], way))
  if (IS("threaded"))
    run_thread(MB);
  void *first = map(300 * MB);
  sweep(first, 300 * MB);
  if (IS("malloc") || IS("threaded"))
    sweep(malloc(1100 * MB), 1100 * MB);
  if (IS("mmap") || IS("stack"))
    sweep(map(1100 * MB), 1100 * MB);
  if (IS("mremap"))
    sweep(mremap(first, 300 * MB, 1400 * MB, MREMAP_MAYMOVE), 1400 * MB);
  if (IS("thread"))
    run_thread(1100 * MB);
  if (IS("stack"))
    use_stack();
}
