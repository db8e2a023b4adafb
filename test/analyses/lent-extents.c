// What is lent with an object: all that the program may use of it, and all that is carved from it.
// RUN: for level in 0 2; do %clang_ctx -O$level %s -o %t && %run %t && %expect --labelled || exit; done
#include "Inputs/access.h"
#include <ctxsan/ctxsan.h>
#include <malloc.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

static void keep(const void *pointer) { ioctl(-1, 0, pointer); }

// The first store is dead unless the byte is lent.
#define READ_LATER(byte) (STORE(char, byte, 1), keep(NULL), STORE(char, byte, 2), LOAD(char, byte))

static void slack(size_t size) {
  char *block = OPAQUE((char *)malloc(size)), *last = block + malloc_usable_size(block) - 1;
  READ_LATER(last); // @private
  keep(block);
  READ_LATER(last);
  FENCED(free(block));

  block = OPAQUE((char *)malloc(size));
  keep(block);
  last = block + malloc_usable_size(block) - 1;
  READ_LATER(last);
  FENCED(free(block));
}
// dead-store: wasted=3 slack@private | slack@private

static void carved(char *pool) {
  ctxsan_object_begin(pool + 64, 8, "before");
  READ_LATER(pool + 64); // @before
  keep(pool);
  ctxsan_object_begin(pool + 128, 8, "after");
  READ_LATER(pool + 128);
}
// dead-store: wasted=3 carved@before | carved@before

static void from_the_break(void) {
  char *first = sbrk(1000), *second = sbrk(5000);
  READ_LATER(first); // @first
  READ_LATER(second + 4999); // @second
  // dead-store: wasted=1 from_the_break@first | from_the_break@first
  // dead-store: wasted=1 from_the_break@second | from_the_break@second
  keep(first);
  char *third = sbrk(5000);
  READ_LATER(second + 4999), READ_LATER(third), READ_LATER(third + 4999);
  STORE(char, third, 3); // It ends unread, and the next store begins anew.
  sbrk(-5000), sbrk(5000);
  READ_LATER(third);
}

static void written_in_memory(void) {
  struct {
    char *text;
    size_t size;
  } message;
  FILE *stream = open_memstream(&message.text, &message.size);
  fputs("text", stream), fclose(stream);
  keep(&message);
  READ_LATER(message.text);
}

int main(void) {
  static char pool[256];
  slack(17), slack(32761), slack(200001);
  carved(pool), carved(malloc(256)), carved(malloc(100000));
  from_the_break(), written_in_memory();
}
