/* cell.h: stores whose fate a test controls. A put() is dead, by 8 bytes, if the thread's next
 * call is put() and not get(). */
#include <assert.h>

#define NOINLINE __attribute__((noinline))

#ifndef CELL_STORAGE
#define CELL_STORAGE __thread
#endif
static CELL_STORAGE volatile long cell;

NOINLINE __attribute__((unused)) static void put(void) { cell = 1; }
NOINLINE __attribute__((unused)) static void get(void) { (void)cell; }

/* Exactly `count` dead stores, whatever comes before and after, if no put() is pending. */
NOINLINE __attribute__((unused)) static void waste(long count) {
  for (long i = 0; i <= count; i++)
    cell = i;
  (void)cell;
}
