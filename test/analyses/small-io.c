// Small transfers that a buffer would join, and files that are opened again for nothing.
// RUN: %clang_ctx -O2 %s -o %t && %run %t %t.data waste && %expect waste --labelled
// RUN: ctxsan report --all --analysis=small-io --format=json %t.prof | FileCheck %s
// CHECK-DAG: Each small write is a system call
// CHECK-DAG: Each flush is a system call
// CHECK-DAG: The file had not changed
// RUN: %run_with(analyses=small-io) %t %t.data waste && %expect waste --labelled
// RUN: %run_with(analyses=small-io) %t %t.data && %expect controls --labelled
// RUN: %run %t %t.data && ctxsan report --format=json %t.prof | not grep '"small-io"'
#include "Inputs/access.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

#define REPEAT(count, ...)                \
  for (int i = 0; i < OPAQUE(count); i++) \
  (void)(__VA_ARGS__)

static char bytes[4096];

static void create(const char *path, int first) {
  int file = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
  bytes[0] = (char)first;
  write(file, bytes, 100);
  close(file);
}

NOINLINE static void descriptors(const char *path) {
  int sink = open("/dev/null", O_WRONLY), file = open(path, O_RDWR);
  REPEAT(100, write(sink, bytes, 1)); // @byte
  usleep(1);
  REPEAT(70, write(sink, bytes, 1000));       // @two_buffers
  REPEAT(14, read(file, bytes, 8));           // @until_short
  REPEAT(10, pread(file, bytes, 10, 10L * i)); // @adjacent
  REPEAT(10, lseek(file, 10L * i, SEEK_SET), read(file, bytes, 10)); // @in_place
  usleep(1);
  REPEAT(20, dprintf(sink, "%d", i)); // @format
  close(sink);
  close(file);
}
// small-io(waste): wasted=9 descriptors@in_place | descriptors@in_place
// small-io(waste): wasted=19 descriptors@format | descriptors@format
// small-io(waste): wasted=99 descriptors@byte | descriptors@byte
// small-io(waste): wasted=68 descriptors@two_buffers | descriptors@two_buffers
// small-io(waste): wasted=11 descriptors@until_short | descriptors@until_short
// small-io(waste): wasted=9 descriptors@adjacent | descriptors@adjacent

static FILE *stream(const char *path, const char *access, int mode) {
  FILE *opened = fopen(path, access);
  setvbuf(opened, NULL, mode, BUFSIZ);
  return opened;
}

NOINLINE static void streams(const char *path) {
  FILE *none = stream("/dev/null", "w", _IONBF), *lines = stream("/dev/null", "w", _IOLBF);
  FILE *full = stream("/dev/null", "w", _IOFBF), *input = stream(path, "r+", _IONBF);
  REPEAT(50, fputc('x', none));                             // @unbuffered
  REPEAT(20, fprintf(lines, "%d%c", i, i % 2 ? '\n' : ' ')); // @lines
  REPEAT(30, fgetc(input));                                 // @get
  for (int i = 0; i < OPAQUE(20); i++) {
    fprintf(full, "%d\n", i);
    fflush(full); // @flush
  }
}
// small-io(waste): wasted=49 streams@unbuffered | streams@unbuffered
// small-io(waste): wasted=9 streams@lines | streams@lines
// small-io(waste): wasted=29 streams@get | streams@get
// small-io(waste): wasted=19 streams@flush | streams@flush

NOINLINE static void reopen(const char *path) {
  REPEAT(5, fclose(fopen(path, "r"))); // @read_again
  REPEAT(7, fclose(fopen(path, "a"))); // @append_again
}
// small-io(waste): wasted=4 reopen@read_again | reopen@read_again
// small-io(waste): wasted=6 reopen@append_again | reopen@append_again

NOINLINE static void controls(const char *path) {
  int sink = open("/dev/null", O_WRONLY), file = open(path, O_RDWR);
  int requests[2], replies[2], packets[2];
  pipe(requests);
  pipe(replies);
  socketpair(AF_UNIX, SOCK_DGRAM, 0, packets);
  REPEAT(10, write(sink, bytes, sizeof bytes));
  REPEAT(10, write(sink, bytes, 1), usleep(1));
  REPEAT(3, write(file, bytes, 1), fdatasync(file));
  int journal = open(path, O_WRONLY | O_DSYNC);
  REPEAT(3, write(journal, bytes, 1));
  REPEAT(10, pread(file, bytes, 1, 7L * i));
  REPEAT(10, lseek(file, 0, SEEK_SET), read(file, bytes, 1));
  REPEAT(5, send(packets[0], bytes, 1, 0));
  for (int i = 0; i < OPAQUE(10); i++) {
    write(requests[1], bytes, 1);
    read(requests[0], bytes, 1);
    write(replies[1], bytes, 1);
    read(replies[0], bytes, 1);
  }
  REPEAT(10, create(path, i), close(open(path, O_RDONLY)));
  REPEAT(10, close(open("/proc/self/stat", O_RDONLY)));
  FILE *full = stream("/dev/null", "w", _IOFBF);
  REPEAT(10000, fputc('x', full));
}
// small-io(controls): total calls=137 bytes=42141 wasted=0

int main(int argc, char **argv) {
  create(argv[1], 'a');
  if (argc == 2) {
    controls(argv[1]);
    return 0;
  }
  descriptors(argv[1]);
  streams(argv[1]);
  reopen(argv[1]);
}
