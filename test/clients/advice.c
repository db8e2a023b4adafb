// An outside client's words, gain and advice reach the command, which never loads its library.
// RUN: %clang -Wall -Wextra -Werror -O2 -shared -fPIC -I%prefix/include %checkout/docs/examples/zeros-client.c -o zeros.so
// RUN: %clang_ctx -O1 %s -o %t
// RUN: %run_with(client=./zeros.so:analyses=zeros:top=3:output=all.prof) %t 2>&1 | FileCheck %s --check-prefix=ALL
// RUN: %run_with(client=./zeros.so:analyses=zeros:output=some.prof) %t once more
// RUN: %run_with(client=./zeros.so:analyses=zeros:output=none.prof) %t never
// RUN: rm zeros.so
// RUN: ctxsan report all.prof | FileCheck %s --check-prefix=ALL
// ALL: 100 zero stores
// ALL: ^ stores zero
// ALL: advice.c:[[#@LINE+30]] only ever stores zero. Use calloc, and drop the store.
// RUN: ctxsan report --format=json all.prof | FileCheck %s --check-prefix=JSON
// JSON: "score": 25.0
// JSON: "advice": "advice.c:{{[0-9]+}} only ever stores zero.
//
// RUN: ctxsan report some.prof | FileCheck %s --check-prefix=SOME --implicit-check-not=drop
// SOME: Use calloc, and skip the zeros. Keep the 50% that stores something else.
// RUN: ctxsan report none.prof | not grep calloc
//
// A sum keeps the advice and adds up the gains. It does not say to drop what one process needed.
// RUN: ctxsan merge -o twice.prof all.prof all.prof
// RUN: ctxsan report --format=json twice.prof | FileCheck %s --check-prefix=TWICE
// TWICE: "score": 50.0
// TWICE: drop the store
// RUN: ctxsan report none.prof all.prof | FileCheck %s --check-prefix=MIXED --implicit-check-not=drop
// MIXED: Use calloc, and skip the zeros.
//
// Linked in, neither its advisor nor its hooks are instrumented.
// RUN: %clang_ctx -O1 %s %checkout/docs/examples/zeros-client.c -o linked
// RUN: %run_with(analyses=calls:top=3) ./linked 2>&1 | FileCheck %s --check-prefix=ALL
// RUN: %rows %t.prof calls | not grep -E 'advise|gain|hook_|on_'
//
// Its inlined hooks, which serve it alone, count as the general ones do.
// RUN: %clang -O2 -shared -fPIC -I%prefix/include %checkout/docs/examples/zeros-client.c -o zeros.so
// RUN: %run_with(client=./zeros.so:analyses=zeros) %t once more && %rows %t.prof zeros | FileCheck %s --check-prefix=COUNTS
// RUN: %run_with(client=./zeros.so) %t once more && %rows %t.prof zeros | FileCheck %s --check-prefix=COUNTS
// COUNTS: total stores=200 wasted=100
volatile int cell;

__attribute__((noinline)) static void put(int value) {
  cell = value;
}

int main(int argc, char **argv) {
  for (int i = 0; i < (argc == 3 ? 200 : 100); i++)
    put(argc == 3 ? i % 2 : argc - 1);
}
