// The runtime's own string functions agree with libc's, and read no page that libc's would not.
// RUN: %clang -O2 -c %checkout/runtime/platform/strings.c -o strings.o
// RUN: llvm-objcopy --prefix-symbols=our_ strings.o
// RUN: %clang -O1 -fno-builtin %s strings.o -o compare && ./compare
#define _GNU_SOURCE
#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define OURS(name) ({ extern __typeof__(name) our_##name; our_##name; })
#define SIGN(value) (((value) > 0) - ((value) < 0))
#define SAME(name, ...) assert(OURS(name)(__VA_ARGS__) == name(__VA_ARGS__))
#define SAME_SIGN(name, ...) assert(SIGN(OURS(name)(__VA_ARGS__)) == SIGN(name(__VA_ARGS__)))

enum { PAGE = 4096 };
static unsigned seed = 1;
static unsigned below(unsigned limit) { return rand_r(&seed) % limit; }

// Text of few letters, which ends near a page that cannot be read.
static char *text_in(char *page, size_t length) {
  char *text = page + PAGE - 1 - length - below(2) * below(20);
  for (size_t i = 0; i < length; i++)
    text[i] = "aaaab\xE9"[below(6)];
  text[length] = '\0';
  return text;
}

int main(void) {
  char *pages = mmap(NULL, 4L * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages + PAGE, PAGE, PROT_NONE), mprotect(pages + 3L * PAGE, PAGE, PROT_NONE);
  static char ours[PAGE], theirs[PAGE];
  for (int round = 0; round < 200000; round++) {
    size_t length = below(70), short_length = below(5), most = below(80);
    char *text = text_in(pages, length), *word = text_in(pages + 2L * PAGE, short_length);
    int letter = (unsigned char)"b\xE9z"[below(4)];
    SAME(strlen, text), SAME(strnlen, text, most), SAME(memchr, text, letter, length);
    SAME(strchr, text, letter), SAME(strrchr, text, letter);
    SAME(strspn, text, word), SAME(strcspn, text, word), SAME(strpbrk, text, word);
    SAME(strstr, text, word), SAME(memmem, text, length, word, short_length);
    SAME_SIGN(strcmp, text, word), SAME_SIGN(strncmp, text, word, most);

    size_t size = below(round % 16 ? 200 : 3000), to = below(64), from = below(64);
    OURS(memset)(ours + to, round, size), memset(theirs + to, round, size);
    OURS(strcpy)(ours + most, text), strcpy(theirs + most, text);
    OURS(memmove)(ours + from, ours + to, size), memmove(theirs + from, theirs + to, size);
    assert(!memcmp(ours, theirs, PAGE));
    SAME_SIGN(memcmp, ours + to, ours + from, size);
  }
}
