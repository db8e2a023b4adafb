// Only the owner may control a process, and the thread that listens drops root with the others.
// REQUIRES: root
// RUN: %use_server && %clang_ctx -O1 %s -o app && exec 7<%prefix/bin/ctxsan
// RUN: as() { setpriv --reuid=$1 --regid=$1 --clear-groups /proc/self/fd/7 control $pid backtrace; }
// RUN: begin control=1:output=/dev/null ./app 61001
// RUN: cat /proc/$pid/task/*/status | grep -c '^Uid:.61001.61001.61001' | grep -x 2
// RUN: as 61001 | grep '#0 main' && as 0 | grep '#0 main'
// RUN: refused as 61002 | %check && finish
//
// One that could become root again is not its real user's. That user may signal it, so here it is
// the process that refuses, and not the command.
// RUN: begin control=1:output=/dev/null ./app 0 && refused as 61001 | %check && finish
// CHECK: ctxsan: process {{[0-9]+}}: Only its owner may control it
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { USER = 61001 };

int main(int argc, char **argv) {
  if (argc != 2 || setresuid(USER, USER, strtoul(argv[1], NULL, 10)))
    return 1;
  dprintf(STDOUT_FILENO, "%d\n", getpid());
  return read(STDIN_FILENO, &argc, 1) != 0;
}
