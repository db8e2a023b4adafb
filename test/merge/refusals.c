// Profiles merge only where the sum means something, and a refusal changes no file.
// RUN: %clang_ctx -O1 %s -o app && cp app renamed && echo earlier >out
// RUN: mkdir rebuilt empty && %clang_ctx -O0 %s -o rebuilt/app && cp rebuilt/app other
// RUN: run() { env CTXSAN_OPTIONS=top=0:output=$1:$2 ${3-./app} ${4-}; }
// RUN: run a '' && run b fp_tolerance=1e-2 ./renamed && run program '' ./other && run build '' rebuilt/app
// RUN: run fewer analyses=dead-store && run loose fp_tolerance=0.5 && run sampled sample=4
// RUN: run fewer-loose analyses=dead-store:fp_tolerance=0.5 && run dumped '' ./app dump
// RUN: for version in old new; do echo "// $version" | cat - %s >edited.c; \
// RUN:   %clang_ctx -O1 edited.c -o $version-app; run $version '' ./$version-app; done
// RUN: head -c 100 a >cut

// RUN: fails() { local status=0; ctxsan merge -o out "$@" 2>&1 || status=$?; [ $status = 2 ]; }
// RUN: ( fails old new; for second in fewer sampled loose cut absent empty; do fails a b $second; done; \
// RUN:   fails --force a loose; fails dumped.1 a dumped; fails; fails --files-from=a; cat out ) | %check
// CHECK:      ctxsan: new: It and old were built from different versions of {{.*}}/edited.c; --force merges them anyway
// CHECK-NEXT: ctxsan: fewer: It has analyses=dead-store, and a has analyses=dead-store,redundant-load,silent-store; {{.*}}
// CHECK-NEXT: ctxsan: sampled: It has sample=4, and a has sample=1; --force {{.*}}
// CHECK-NEXT: ctxsan: loose: It has fp_tolerance=0.5, and a has fp_tolerance=0.01
// CHECK-NEXT: ctxsan: cut: Truncated profile: {{.*}}
// CHECK-NEXT: ctxsan: absent: No such file or directory
// CHECK-NEXT: ctxsan: empty: It holds no .prof file
// CHECK-NEXT: ctxsan: loose: It has fp_tolerance=0.5, and a has fp_tolerance=0.01
// CHECK-NEXT: ctxsan: dumped: It and dumped.1 are cumulative profiles of one process, {{.*}}
// CHECK-NEXT: ctxsan: merge needs a profile to read, {{.*}}
// CHECK-NEXT: ctxsan: a: It is not a list with a path on each line
// CHECK-NEXT: earlier

// One build under two names, a setting that no metric depends on, and a forced merge.
// RUN: ctxsan merge -o out a b && %rows out dead-store | grep -x 'total bytes=32 wasted=16 unread=0'
// RUN: ctxsan merge -o out fewer fewer-loose
// RUN: ctxsan merge -o out --force fewer-loose a build 2>&1 | count 0
// RUN: fails out loose --force | grep 'out has fp_tolerance=0.01'

// Other builds of the same source, and other programs, merge with a warning.
// RUN: ctxsan merge -o out a build program 2>&1 | %check --check-prefix=BUILDS
// RUN: %rows out dead-store | grep 'total .* wasted=24 '
// BUILDS:      ctxsan: warning: build: It has build={{[0-9a-f]+}}, and a has build={{[0-9a-f]+}}
// BUILDS-NEXT: ctxsan: warning: program: It has program=other, and a has program=app

// A report only warns, once for each kind of difference.
// RUN: ctxsan report a program program dumped dumped.1 2>&1 >/dev/null | %check --check-prefix=WARN
// WARN:      ctxsan: warning: program: It has program=other, and a has program=app
// WARN-NEXT: ctxsan: warning: dumped.1: It and dumped are cumulative {{.*}}
#include <ctxsan/ctxsan.h>

volatile long cell;

int main(int argc, char **argv) {
  cell = 1;
  if (argc > 1)
    ctxsan_dump(argv[1]);
  cell = 2;
}
