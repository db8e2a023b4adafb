/* counts.c: prints the counters that assembly.py adds, as the program ends. */
#include <stdio.h>

struct count {
  unsigned long number;
  const char *name;
};
extern const struct count first[] __asm__("__start_counts"), end[] __asm__("__stop_counts");

__attribute__((destructor)) static void print_counts(void) {
  for (const struct count *each = first; each < end; each++)
    fprintf(stderr, "%s %lu\n", each->name, each->number);
}
