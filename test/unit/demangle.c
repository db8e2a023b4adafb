/* Fortran and Rust symbols, and every truncation of them. */
#include "common/support/demangle.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const cases[][2] = {
    {"_QMfieldPfill", "field::fill"},
    {"_QMfieldSpartFhostPinner", "field::part::host::inner"},
    {"_QFB1Ex.3", "x"},
    {"_QMfieldECpi", "field::pi"},
    {"_QQmain", "MAIN"},
    {"_QQclX7300", NULL},
    {"_ZN4demo5twice17h0123456789abcdefE.llvm.7", "demo::twice"},
    {"_ZN42_$LT$demo..Grid$u20$as$u20$demo..Reset$GT$5reset17h0123456789abcdefE",
     "<demo::Grid as demo::Reset>::reset"},
    {"_ZN4demo5twiceEv", NULL},
    {"_RNvCs1a_4demo5twice", "demo::twice"},
    {"_RNvXCs1a_4demoNtB2_4GridNtB2_5Reset5reset", "<demo::Grid as demo::Reset>::reset"},
    {"_RNCINvC4demo3mapRShKj4_E0B4_", "demo::map::{{closure}}"},
    {"_RNvYTlQeENtC4demo4Show4show", "<(i32, &mut str) as demo::Show>::show"},
    {"_RNvB_1a", NULL},
    {"main", NULL},
};

int main(void) {
  char name[CTX_DEMANGLED_SIZE];
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    bool known = ctx_demangle_fortran_or_rust(cases[i][0], name);
    printf("%s: %s\n", cases[i][0], known ? name : "unknown");
    fflush(stdout);
    assert(cases[i][1] ? known && !strcmp(name, cases[i][1]) : !known);
    for (size_t length = 0; cases[i][0][length]; length++) {
      char *cut = strndup(cases[i][0], length);
      ctx_demangle_fortran_or_rust(cut, name);
      assert(strlen(name) < sizeof name);
      free(cut);
    }
  }
}
