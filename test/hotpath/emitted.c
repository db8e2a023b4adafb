// What the pass emits at -O2. The numbers after `path` and `loops` are budgets of instructions.
// RUN: %clang_ctx -O2 -c %s -o %t.o

// An inner loop has its hooks inlined, and calls only to retry or to tick. Its copy for when nothing
// is watched touches only the program's memory, and at most one spilled register.
// RUN: %code %t.o scale loops 10 140 | %check --check-prefix=LOOPS
// LOOPS:      loop memory = {{[23]}}
// LOOPS-NEXT: loop memory = {{[1-9][0-9]}}
// RUN: %code %t.o scale calls | %check --check-prefix=SCALE --implicit-check-not=__ctxsan
// SCALE:      __ctxsan_enter 1
// SCALE-NEXT: __ctxsan_leave 1
// SCALE-NEXT: __ctxsan_retry_count_load {{[12]}}
// SCALE-NEXT: __ctxsan_retry_count_store 1
// SCALE-NEXT: __ctxsan_retry_load_i64 1
// SCALE-NEXT: __ctxsan_retry_store_i64 1
// SCALE-NEXT: __ctxsan_tick {{[12]}}
// SCALE-NEXT: end
void scale(long *values, long count) {
#pragma clang loop vectorize(disable) unroll(disable)
  for (long i = 0; i < count; i++)
    values[i] *= 3;
}

// An access outside loops is one call, straight through the module's table of hooks.
// RUN: %code %t.o get calls | %check --check-prefix=ONE --implicit-check-not={{.}}
// RUN: %code %t.o put calls | %check --check-prefix=ONE --implicit-check-not={{.}}
// ONE:      __ctxsan_enter 1
// ONE-NEXT: __ctxsan_leave 1
// ONE-NEXT: __ctxsan_module 1
// ONE-NEXT: end
long get(const long *cell) { return *cell; }
void put(long *cell, long value) { *cell = value; }

// Entry and exit in a known context call no hook, and nor does a call.
// RUN: %code %t.o next path 28
// RUN: %code %t.o get path 31
// RUN: %code %t.o put path 36
// RUN: %code %t.o caller path 54
int next(int number) { return number + 1; }

void callee(void);
int caller(void) {
  callee();
  return 1;
}
