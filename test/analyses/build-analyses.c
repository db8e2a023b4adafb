// -fsanitize-ctx-analyses sets the default analyses, and one that the build lacks names the flag.
// RUN: ran() { ctxsan report --format=json %t.prof | %python -c 'import json, sys; print(*json.load(sys.stdin)["analyses"])'; }
// RUN: %clang_ctx -O1 %s -o %t
// RUN: %run %t && test "$(ran)" = 'dead-store silent-store redundant-load time'
// RUN: %run_with(analyses=redundant-load,calls) %t && test "$(ran)" = 'redundant-load calls' && %expect loads
// RUN: %run_with(analyses=silent-store) %t && test "$(ran)" = silent-store && %expect silent

// RUN: %clang_ctx -O1 -fsanitize-ctx-analyses=silent-store,calls %s -o %t
// RUN: %run %t && test "$(ran)" = 'silent-store calls' && %expect silent

// RUN: %clang_ctx -O1 -fsanitize-ctx-analyses=dead-store %s -o %t
// RUN: %run %t && test "$(ran)" = dead-store && %expect dead
// RUN: not %run_with(analyses=silent-store) %t 2>&1 | FileCheck %s -DNAME=silent-store

// RUN: %clang_ctx -O1 -fsanitize-ctx-analyses=calls %s -o %t
// RUN: %run %t && test "$(ran)" = calls
// RUN: not %run_with(analyses=dead-store) %t 2>&1 | FileCheck %s -DNAME=dead-store
// CHECK: build-analyses.c was built without {{.*}} -fsanitize-ctx-analyses=[[NAME]]
volatile long cell;

int main(void) {
  cell = 1; // @a
  cell = 1; // @b
  (void)cell; // @c
  (void)cell; // @d
  // dead-store(dead): wasted=8 main@b | main@a
  // silent-store(silent): wasted=8 main@b | main@a
  // redundant-load(loads): wasted=8 main@d | main@c
}
