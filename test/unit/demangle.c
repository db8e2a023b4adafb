/* Symbols of Fortran, Rust, D and Zig, and every truncation of them. */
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
    {"_Dmain", "D main"},
    {"_D4shop3app4celll", "shop.app.cell"},
    {"_D4shop3app5Shape3setMFiZv", "shop.app.Shape.set"},
    {"_D4shop3app__T4GridTdZQi4fillMFNaNbNiNfdZv", "shop.app.Grid.fill"},
    {"_D3std9algorithm7sorting__T9shortSortS4shop3app4mainFZ16__lambda_L14_"
     "C70TAiZQBxMFNaNbNiNfQqZv",
     "std.algorithm.sorting.shortSort"},
    {"_D3std9algorithm9iteration__T11sumPairwiseTdTAdZQtFQgZ__T13collapseStoreTmZQsMFNaNbNiNfmZv",
     "std.algorithm.iteration.sumPairwise.collapseStore"},
    {"_D1m__T1fVAyaa2_6869VHiiA1i1i2Vde18P1Z1gFZv", "m.f.g"},
    {"_D1m1fFZ4__S11xi", "m.f.x"},
    {"_DThn16_1m1C3runMFZv", "m.C.run"},
    {"_D1mQz", NULL},
    {"_DYNAMIC", NULL},
    {"sort.block.swap__anon_3385", "sort.block.swap"},
    {"app.Job__anon_7.run__anon_12", "app.Job.run"},
    {"__anon_12.1", NULL},
    {"c__anon_1", NULL},
    {"main", NULL},
};

int main(void) {
  char name[CTX_DEMANGLED_SIZE];
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    bool known = ctx_demangle_unless_cxx(cases[i][0], name);
    printf("%s: %s\n", cases[i][0], known ? name : "unknown");
    fflush(stdout);
    assert(cases[i][1] ? known && !strcmp(name, cases[i][1]) : !known);
    for (size_t length = 0; cases[i][0][length]; length++) {
      char *cut = strndup(cases[i][0], length);
      ctx_demangle_unless_cxx(cut, name);
      assert(strlen(name) < sizeof name);
      free(cut);
    }
  }
}
