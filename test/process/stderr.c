// The report reaches the stream that the process started with, or else nothing.
// RUN: %clang_ctx -O1 %s -o program

// Many tools close stderr just before they exit.
// RUN: ./program close 2>&1 | FileCheck %s
// RUN: ./program reuse 2>&1 | FileCheck %s && echo data | diff - data
// CHECK: CtxSan report

// One that lives on must not keep its reader waiting. It ends only once the reader has.
// RUN: ./program linger 2>&1 >/dev/null | { cat > seen; touch released; }; count 0 < seen

// RUN: ./program replace 2>&1 | count 0 && echo data | diff - data

// A reader that has gone does not kill the program.
// RUN: %python -c 'import os, subprocess; r, w = os.pipe(); os.close(r); \
// RUN:   print("exited with", subprocess.run(["./program", "none"], stderr=w).returncode)' \
// RUN:   | FileCheck %s --check-prefix=STATUS
// STATUS: exited with 0
#include "Inputs/waste.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static int create_data(void) {
  int fd = open("data", O_WRONLY | O_CREAT | O_TRUNC, 0666);
  write(fd, "data\n", 5);
  return fd;
}

#define WAY(name) if (!strcmp(argv[1], name))

int main(int argc, char **argv) {
  waste(1);
  WAY("close")
  return fclose(stderr);
  WAY("reuse")
  return fclose(stderr) || create_data() != 2;
  WAY("replace")
  dup2(create_data(), 2);
  WAY("linger") {
    fclose(stderr);
    while (access("released", F_OK))
      usleep(10000);
  }
}
