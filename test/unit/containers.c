/* The arena, the map and the sort. */
#include "check.h"
#include "common/support/map.h"
#include "common/support/sort.h"
#include "core/base/table.h"

static void test_growth(struct ctx_arena *arena) {
  /* Two arrays grow in turn, from shared blocks into mappings that move. */
  uint64_t *squares = NULL;
  char *letters = NULL;
  size_t square_count = 0, letter_count = 0;
  for (uint64_t i = 0; i < 300000; i++) {
    uint64_t *added = CTX_PUSH(arena, squares, square_count);
    assert(*added == 0);
    *added = i * i;
    *CTX_PUSH(arena, letters, letter_count) = (char)('a' + i % 26);
  }
  ctx_arena_release_grown(letters);
  for (uint64_t i = 0; i < square_count; i++)
    assert(squares[i] == i * i);
  square_count--;
  assert(*CTX_PUSH(arena, squares, square_count) == 0);
}

static void test_exhaustion(void) {
  static struct ctx_arena arena;
  if (!_setjmp(arena.exhausted)) {
    ctx_arena_array(&arena, SIZE_MAX / 2, 4);
    abort();
  }
  CHECK_TEXT(ctx_arena_string(&arena, "still usable", 5), "still");
  ctx_arena_free(&arena);
}

static void test_map(struct ctx_arena *arena) {
  struct ctx_map map = {0};
  for (int round = 0; round < 2; round++)
    for (uint64_t i = 0; i < 100000; i++)
      *ctx_map_at(arena, &map, i << 32) += i;
  assert(map.count == 100000);
  for (uint64_t i = 0; i < map.count; i++)
    assert(map.entries[i].key == i << 32 && map.entries[i].value == 2 * i);
  assert(*ctx_map_at(arena, &map, 1) == 0);
  ctx_map_free(arena, &map);
}

enum { ELEMENT = 5 }; /* Not a multiple of a word. */

static int compare(const void *a, const void *b) { return memcmp(a, b, ELEMENT); }

static int compare_counted(const void *a, const void *b, void *count) {
  ++*(size_t *)count;
  return compare(a, b);
}

static void test_sort(struct ctx_arena *arena, size_t count, int shape) {
  unsigned char *ours = ctx_arena_array(arena, count, ELEMENT);
  for (size_t i = 0; i < count; i++) {
    size_t keys[] = {(size_t)rand(), i, count - i, 7, i < count / 2 ? i : count - i};
    for (int byte = 0; byte < ELEMENT; byte++)
      ours[i * ELEMENT + byte] = (unsigned char)(keys[shape] >> 8 * (ELEMENT - 1 - byte));
  }
  char *theirs = ctx_arena_string(arena, (char *)ours, count * ELEMENT);
  size_t comparisons = 0;
  ctx_sort(ours, count, ELEMENT, compare_counted, &comparisons);
  qsort(theirs, count, ELEMENT, compare);
  assert(!memcmp(ours, theirs, count * ELEMENT));
  assert(comparisons <= 100 * count);
}

/* A reader with no lock may see the entries of a new table with the mask from before it. */
static void test_table_being_made(void) {
  static struct ctx_entry entries[CTX_FIRST_CAPACITY] = {{7, 70}};
  const uint64_t mask = sizeof entries - sizeof *entries;
  struct ctx_table whole = {entries, mask, 1}, half_made = {entries, 0, 1};
  *ctx_table_probe(&whole, 9) = (struct ctx_entry){9, 90};
  assert(ctx_table_get(&whole, 9) == 90);
  assert(ctx_table_get(&half_made, 9) == 0);
}

MAIN_WITH_ARENA(arena) {
  test_table_being_made();
  test_growth(arena);
  test_exhaustion();
  test_map(arena);
  for (size_t count = 0; count < 50000; count += 1 + count / 2)
    for (int shape = 0; shape < 5; shape++)
      test_sort(arena, count, shape);
}
