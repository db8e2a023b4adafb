/* Prints the largest rows of each analysis in a profile, with their call paths. */
#include <ctxsan/profile.h>
#include <inttypes.h>
#include <stdio.h>

static void print_path(const struct ctxsan_profile *profile, const char *label, uint32_t context) {
  for (; context; context = ctxsan_profile_caller(profile, context), label = "<")
    printf(" %s %s:%" PRIu32, label, ctxsan_profile_function(profile, context),
           ctxsan_profile_line(profile, context));
}

int main(int argc, char **argv) {
  char error[256] = "Give one profile";
  struct ctxsan_profile *profile =
      argc == 2 ? ctxsan_profile_open(argv[1], error, sizeof error) : NULL;
  if (!profile) {
    fprintf(stderr, "top-rows: %s\n", error);
    return 2;
  }
  const char *analysis;
  for (size_t i = 0; (analysis = ctxsan_profile_analysis(profile, i)); i++) {
    struct ctxsan_table *table =
        ctxsan_table_new(profile, analysis, CTXSAN_BY_CONTEXT, 0, CTXSAN_ALL_THREADS);
    if (!table) {
      perror(analysis);
      continue;
    }
    size_t metric = ctxsan_table_find_metric(table, NULL);
    printf("%s: %" PRIu64 " %s\n", analysis, ctxsan_table_value(table, CTXSAN_TOTAL, metric),
           ctxsan_table_metric(table, metric));
    for (size_t row = 0; row < ctxsan_table_rows(table) && row < 3; row++) {
      printf("  %" PRIu64, ctxsan_table_value(table, row, metric));
      print_path(profile, "at", ctxsan_table_context(table, row));
      print_path(profile, "after", ctxsan_table_earlier(table, row));
      putchar('\n');
    }
    ctxsan_table_free(table);
  }
  ctxsan_profile_close(profile);
}
