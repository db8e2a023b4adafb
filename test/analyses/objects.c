// Each kind of object is named, and with -g so is the field. `footprint` shows every access.
// RUN: %clang_ctx -O1 -g %s -o %t && %run_with(analyses=footprint,objects) %t
// RUN: %expect --metrics=bytes --objects --labelled both fields
// RUN: %clang_ctx -O2 %s -o %t && %run_with(analyses=footprint,objects) %t
// RUN: %expect --metrics=bytes --objects --labelled both plain
#include "Inputs/access.h"
#include <ctxsan/ctxsan.h>
#include <sys/mman.h>

struct point {
  int x, y;
};
typedef struct {
  long id;
  struct point corner;
  char label[8];
} shape;

char first, second;
shape shapes[100000];
_Alignas(8) char pool[64];

NOINLINE void poke(void *at) {
  STORE(char, at, 1); // @poke
}

NOINLINE void *untyped(size_t size) {
  return OPAQUE((char *)malloc(size)); // @untyped
}

NOINLINE int corner_of(const shape *item) {
  return item->corner.y; // @corner
}

int main(void) {
  poke(&first);  // @first
  poke(&second); // @second
  // footprint(both): bytes=1 poke@poke < main@first [static first]
  // footprint(both): bytes=1 poke@poke < main@second [static second]
  poke(&shapes[99999].corner.y); // @last
  // footprint(fields): bytes=1 poke@poke < main@last [static shapes.corner.y]
  // footprint(plain): bytes=1 poke@poke < main@last [static shapes]
  STORE(long, &shapes[1].corner, 1); // @across
  // footprint(fields): bytes=8 main@across [static shapes.corner]
  // footprint(plain): bytes=8 main@across [static shapes]
  FENCED(memset(OPAQUE((char *)shapes), 1, 300)); // @all
  // footprint(both): bytes=300 main@all [static shapes]

  struct point local; // @declared
  poke(&local.y);     // @local
  // footprint(fields): bytes=1 poke@poke < main@local [stack local.y main@declared]
  // footprint(plain): bytes=1 poke@poke < main@local [stack local main@declared]

  shape *typed = malloc(3000 * sizeof *typed); // @malloc
  poke(&typed[2999].label[7]);                 // @typed
  // footprint(fields): bytes=1 poke@poke < main@typed [heap .label main@malloc]
  // footprint(plain): bytes=1 poke@poke < main@typed [heap main@malloc]
  shape *header = malloc(sizeof *header + OPAQUE(24)); // @header
  poke(header + 1);                                    // @payload
  // footprint(both): bytes=1 poke@poke < main@payload [heap main@header]
  shape *wrapped = untyped(sizeof *wrapped); // @wrapped
  OPAQUE(corner_of(wrapped));       // @named
  // footprint(fields): bytes=4 corner_of@corner < main@named [heap .corner.y untyped@untyped < main@wrapped]
  // footprint(plain): bytes=4 corner_of@corner < main@named [heap untyped@untyped < main@wrapped]

  char *pages = mmap(0, 1ul << 36, PROT_WRITE, MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0); // @mmap
  poke(pages + (1ul << 35)); // @mapped
  // footprint(both): bytes=1 poke@poke < main@mapped [mapping main@mmap]

  char name[] = "node";
  ctxsan_object_begin(pool + 3, 10, name); // @begin
  name[0] = 'X';
  poke(pool + 12); // @inside
  poke(pool + 13); // @beside
  ctxsan_object_end(pool + 3);
  poke(pool + 12); // @after
  // footprint(both): bytes=1 poke@poke < main@inside [custom node main@begin]
  // footprint(both): bytes=1 poke@poke < main@beside [static pool]
  // footprint(both): bytes=1 poke@poke < main@after [static pool]
}
