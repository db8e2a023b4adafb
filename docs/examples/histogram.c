/* Counts the distinct values in many short messages. It clears the whole table for each message,
 * though a message touches only a few entries: nearly every one of those stores is dead.
 * -DFIXED clears only those few. */
#include <stdio.h>

enum { VALUES = 4096, MESSAGE_LENGTH = 16, MESSAGES = 2000 };

static int counts[VALUES];

static void clear_counts(void) {
  for (int value = 0; value < VALUES; value++)
    counts[value] = 0;
}

static int count_distinct(const unsigned *message) {
#ifndef FIXED
  clear_counts();
#endif
  int distinct = 0;
  for (int i = 0; i < MESSAGE_LENGTH; i++)
    distinct += counts[message[i]]++ == 0;
#ifdef FIXED
  for (int i = 0; i < MESSAGE_LENGTH; i++)
    counts[message[i]] = 0;
#endif
  return distinct;
}

int main(void) {
  unsigned random = 1, message[MESSAGE_LENGTH];
  long total = 0;
  for (int sent = 0; sent < MESSAGES; sent++) {
    for (int i = 0; i < MESSAGE_LENGTH; i++) {
      random = random * 1103515245 + 12345;
      message[i] = (random >> 16) % VALUES;
    }
    total += count_distinct(message);
  }
  printf("%ld distinct values\n", total);
  return 0;
}
