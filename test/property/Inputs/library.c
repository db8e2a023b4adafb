/* library.c: keeps, links and later reads the objects of lending.py's programs. */
#include <stdlib.h>
#include <string.h>

static const int links[] = {0, 8, 19};
static char *kept[3];
extern char named[];

void keep(int slot, char *object) { kept[slot] = object; }
void ask(int slot, char *(*give)(void)) { kept[slot] = give(); }
void join(int from, int link, int to) { memcpy(kept[from] + links[link], &kept[to], sizeof *kept); }
char *make(size_t size) { return malloc(size); }

static size_t add(char **found, size_t count, char *object) {
  for (size_t i = 0; i < count; i++)
    if (found[i] == object)
      return count;
  found[count] = object;
  return count + (object != NULL);
}

unsigned long read_all(void) {
  static char *found[1024];
  size_t count = add(found, 0, named);
  unsigned long sum = 0;
  for (int slot = 0; slot < 3; slot++)
    count = add(found, count, kept[slot]);
  for (size_t i = 0; i < count; i++) {
    for (int link = 0; link < 3; link++) {
      char *next;
      memcpy(&next, found[i] + links[link], sizeof next);
      count = add(found, count, next);
    }
    sum += found[i][32];
  }
  return sum;
}
