// What a trace holds: exact counts in any build, only what was watched, each thread and each process
// apart, and no more than its cap.
// RUN: python=%python; . %S/Inputs/helpers.sh
// RUN: %clang_ctx -O1 -pthread %s -o default
// RUN: %clang_ctx -fsanitize-ctx-analyses=trace -O1 -pthread %s -o traced
#include <ctxsan/ctxsan.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

enum { COUNT = 8192 };
_Alignas(64) volatile long large[COUNT], small[16];

// One miss for each line of 8, and each address once.
__attribute__((noinline)) static void *stream(void *unused) {
  for (int i = 0; i < COUNT; i++)
    large[i];
  return unused;
}

// Two lines, and each of 16 addresses 512 times.
__attribute__((noinline)) static void spin(void) {
  for (int i = 0; i < COUNT; i++)
    small[i % 16] = i;
}

__attribute__((noinline)) static void scatter(void) {
  for (unsigned i = 0, state = 1; i < 1 << 20; i++)
    large[(state = state * 1664525 + 1013904223) >> 19];
}

int main(int argc, char **argv) {
  int mode = argc > 1 ? argv[1][0] : 0;
  pthread_t thread;
  if (mode == 't')
    return pthread_create(&thread, 0, stream, 0) || pthread_join(thread, 0);
  spin();
  ctxsan_start();
  stream(0);
  if (mode == 'd')
    ctxsan_dump("half");
  if (mode == 'f' && fork())
    return wait(0) < 0;
  mode == 'c' ? scatter() : spin();
  ctxsan_stop();
  stream(0);
}

// RUN: record default.prof start=0 ./default && record traced.prof start=0 ./traced
// RUN: record objects.prof start=0:analyses=trace,objects,dead-store ./default
// RUN: for build in default traced objects; do %rows $build.prof trace | head -1; \
// RUN:   chunks --chunks=2 $build.prof; done | FileCheck %s --check-prefix=ALL
// ALL:      total accesses=16384
// ALL-NEXT: accesses 16384 branches 0 losses{{$}}
// ALL-NEXT: thread=0 8192 misses=0.125 reuse=1 stream
// ALL-NEXT: thread=0 8192 misses=0.000244 reuse=512 spin
// ALL:      total accesses=16384
// ALL-NEXT: accesses 16384 branches 1638{{[0-9]}} losses{{$}}
// ALL-NEXT: thread=0 8192 misses=0.125 reuse=1 stream
// ALL-NEXT: thread=0 8192 misses=0.000244 reuse=512 spin
// ALL:      total accesses=16384
// ALL-NEXT: accesses 16384 branches 0 losses{{$}}

// The geometry is the one given when recording.
// RUN: record wide.prof start=0:cache_line=128 ./default
// RUN: chunks --chunks=2 wide.prof | FileCheck %s --check-prefix=WIDE
// WIDE: 8192 misses=0.062{{5|6[0-9]+}} reuse=1 stream

// A dump has the trace so far. A child has its own, from the fork on.
// RUN: record dump.prof start=0 ./traced dump && record fork.prof start=0 ./traced fork
// RUN: for name in dump.1 dump fork.1; do chunks --chunks=1 $name.prof; done \
// RUN:   | FileCheck %s --check-prefix=PARTS
// PARTS: thread=0 8192 misses=0.125 reuse=1 stream
// PARTS: thread=0 16384
// PARTS: thread=0 8192 misses=0.000244 reuse=512 spin
// RUN: chunks --chunks=1 fork.prof | FileCheck %s --check-prefix=PARENT
// PARENT: thread=0 819{{[2-9]}} {{.*}} stream

// RUN: record threads.prof '' ./traced threads
// RUN: chunks --chunks=1 threads.prof | FileCheck %s --check-prefix=THREADS
// THREADS: thread=1 819{{[2-9]}} {{.*}} stream

// What the cap drops is still counted, and is a loss.
// RUN: record cap.prof start=0:max_trace=1 ./default cap
// RUN: test $(stat -c %%s cap.prof.trace) -le 1048576
// RUN: kept=$(chunks cap.prof | sed -n 's/accesses \([0-9]*\) .* losses trace$/\1/p')
// RUN: %rows cap.prof trace | FileCheck %s -DLOST=$((1056768 - kept)) --check-prefix=CAP
// CAP:      total accesses=1056768
// CAP-NEXT: losses: trace=[[LOST]]

// A disk that fills harms only the trace.
// RUN: (ulimit -f 64; record full.prof start=0 ./default cap) 2>&1 | FileCheck %s --check-prefix=FULL
// FULL: cannot write {{.*}}full.prof.trace
// RUN: %rows full.prof trace | FileCheck %s -DLOST=1056768 --check-prefix=CAP
