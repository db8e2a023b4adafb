// Excluded code has no findings, but what it reads is still read.
// RUN: check() { %clangxx_ctx -fsanitize-ctx-ignorelist=list "$@" %s -o %t && %run %t && %expect --labelled $case; }
// RUN: : > list; case=included check -O2
// RUN: printf 'fun:*waste*\nfun:*peek*\n' > list; check -O0 && check -O2
// RUN: printf '[address]\nfun:*\n' > list; case=included check -O2

// Lists as people type them.
// RUN: printf '\xEF\xBB\xBF# Known.\r\n\r\n[ctx]\r\n  Fun : "app::waste*"  # Slow.\r\n\x27fun:app::peek\x27\t\r\n' > list; check -O2
// RUN: printf 'fun:app::waste(long)\nfun:_ZN3app13waste_inlinedEl\nfun:app::peek' | iconv -t UTF-16 > list; check -O2

// RUN: refuse() { printf "$1" > list; not %clangxx_ctx -fsanitize-ctx-ignorelist=list -c %s 2>&1; }
// RUN: refuse '# One.\r\nfunction:waste' | grep "list:2: unknown kind 'function'; did you mean 'fun'?"
// RUN: refuse 'scr:a.c' | grep "list:1: unknown kind 'scr'; did you mean 'src'?"
// RUN: refuse 'waste' | grep "list:1: expected 'fun:waste' or 'src:waste'"
// RUN: refuse 'fun: ' | grep "list:1: 'fun:' needs a pattern"
// RUN: refuse 'fun:waste[' | grep "bad ignore list list:1: malformed pattern: "
volatile long wasted, inlined, shared, kept;

namespace app {
__attribute__((noinline)) void waste(long value) { wasted = value; } // @store
__attribute__((always_inline)) inline void waste_inlined(long value) { inlined = value; } // @store
__attribute__((noinline)) long peek() { return shared; }
} // namespace app

int main() {
  for (long i = 0; i < 2; i++) {
    app::waste(i);
    app::waste_inlined(i);
    shared = i; // @shared
    app::peek();
    kept = i; // @kept
  }
  // dead-store: wasted=8 main@kept | main@kept
  // dead-store(included): wasted=8 app::waste@store | app::waste@store
  // dead-store(included): wasted=8 app::waste_inlined@store | app::waste_inlined@store
}
