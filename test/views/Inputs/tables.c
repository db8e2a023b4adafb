// The reader's groupings, and its answers to what is out of range.
#include <assert.h>
#include <ctxsan/profile.h>
#include <errno.h>
#include <string.h>

int main(int argc, char **argv) {
  struct ctxsan_profile *p = ctxsan_profile_open(argv[argc - 1], NULL, 0);
  assert(p && ctxsan_profile_processes(p) == 1 && !ctxsan_profile_loss(p, 0, NULL));
  assert(!ctxsan_profile_argument(p, 1) && !strcmp(ctxsan_profile_property(p, "ended"), "exit"));
  assert(!*ctxsan_profile_function(p, ctxsan_profile_contexts(p) + 1));
  assert(!ctxsan_table_new(p, "cache", CTXSAN_BY_LINE, 0, 0) && errno == ENOENT);
  assert(!ctxsan_table_new(p, "dead-store", CTXSAN_BY_LINE, 64, 0) && errno == EINVAL);

  struct ctxsan_table *t = ctxsan_table_new(p, "dead-store", CTXSAN_BY_FUNCTION, 0, 0);
  size_t wasted = ctxsan_table_find_metric(t, "wasted"), rows = ctxsan_table_rows(t);
  uint64_t sum = 0, in_waste = 0;
  for (size_t row = 0; row <= rows; row++) {
    sum += ctxsan_table_value(t, row, wasted);
    if (!strcmp(ctxsan_profile_function(p, ctxsan_table_context(t, row)), "waste"))
      in_waste = ctxsan_table_value(t, row, ctxsan_table_find_metric(t, "bytes"));
  }
  assert(sum == ctxsan_table_value(t, CTXSAN_TOTAL, wasted) && in_waste == 24000000);
  assert(!ctxsan_table_value(t, 0, ctxsan_table_find_metric(t, "absent")));
  ctxsan_table_free(t);

  t = ctxsan_table_new(p, "dead-store", CTXSAN_BY_FUNCTION, 0, 1);
  assert(!ctxsan_table_rows(t));
  ctxsan_table_free(t);
  ctxsan_profile_close(p);
}
