// The reader's frames, objects, scopes and metrics, in the sample profile of release 5d64d05.
// UNSUPPORTED: sanitized-tools
// RUN: %clang -I%checkout/include %s -L%prefix/lib -Wl,-rpath,%prefix/lib -lctxsan-profile -o %t
// RUN: %t %S/../report/Inputs/5d64d05/sample.prof
#include <assert.h>
#include <ctxsan/profile.h>
#include <string.h>

#define SAME(text, expected) assert(!strcmp(text, expected))

static struct ctxsan_profile *p;

static void check_place(uint32_t context, const char *function, uint32_t line, uint32_t column) {
  SAME(ctxsan_profile_function(p, context), function);
  SAME(ctxsan_profile_file(p, context), "/tmp/sample/sample.c");
  assert(ctxsan_profile_line(p, context) == line && ctxsan_profile_column(p, context) == column);
}

static void check_object(uint32_t object, enum ctxsan_object_kind kind, const char *name,
                         const char *field) {
  assert(ctxsan_profile_object_kind(p, object) == kind);
  SAME(ctxsan_profile_object_name(p, object), name);
  SAME(ctxsan_profile_object_field(p, object), field);
}

static void check_dead_stores(void) {
  enum { IN_MAIN,
         IN_CLEAR,
         IN_COMPARE };
  struct ctxsan_table *t =
      ctxsan_table_new(p, "dead-store", CTXSAN_BY_CONTEXT, 0, CTXSAN_ALL_THREADS);
  size_t wasted = ctxsan_table_find_metric(t, "wasted");
  SAME(ctxsan_table_unit(t, wasted), "bytes");
  assert(ctxsan_table_combine(t, wasted) == CTXSAN_SUM);
  assert(ctxsan_table_real(t, IN_CLEAR, wasted) == 7 * 8);

  check_place(ctxsan_table_context(t, IN_CLEAR), "clear", 15, 22);
  check_place(ctxsan_table_scope(t, IN_CLEAR), "clear", 14, 3);
  check_object(ctxsan_table_object(t, IN_CLEAR), CTXSAN_OBJECT_HEAP, "", "balance");
  check_place(ctxsan_profile_object_origin(p, ctxsan_table_object(t, IN_CLEAR)), "main", 32, 29);
  check_object(ctxsan_table_object(t, IN_MAIN), CTXSAN_OBJECT_STATIC, "sum", "");
  assert(!ctxsan_profile_object_origin(p, ctxsan_table_object(t, IN_MAIN)));

  assert(!ctxsan_table_scope(t, IN_COMPARE));
  uint32_t in_libc = ctxsan_profile_caller(p, ctxsan_table_context(t, IN_COMPARE));
  SAME(ctxsan_profile_module(p, in_libc), "/lib/x86_64-linux-gnu/libc.so.6");
  SAME(ctxsan_profile_file(p, in_libc), "");

  size_t beyond = ctxsan_table_rows(t);
  assert(!ctxsan_table_scope(t, beyond) && !ctxsan_table_object(t, beyond));
  assert(ctxsan_table_real(t, beyond, wasted) == 0 && !ctxsan_table_unit(t, SIZE_MAX));
  ctxsan_table_free(t);
}

static void check_total(const char *analysis, const char *name, enum ctxsan_combine combine,
                        uint64_t value, double real) {
  struct ctxsan_table *t = ctxsan_table_new(p, analysis, CTXSAN_BY_LINE, 0, CTXSAN_ALL_THREADS);
  size_t metric = ctxsan_table_find_metric(t, name);
  assert(ctxsan_table_combine(t, metric) == combine);
  assert(ctxsan_table_value(t, CTXSAN_TOTAL, metric) == value);
  assert(ctxsan_table_real(t, CTXSAN_TOTAL, metric) == real);
  ctxsan_table_free(t);
}

int main(int argc, char **argv) {
  p = ctxsan_profile_open(argv[argc - 1], NULL, 0);
  assert(p && ctxsan_profile_threads(p) == 2 && ctxsan_profile_sample(p) == 1);
  check_dead_stores();
  check_total("repeated-call", "wasted", CTXSAN_SUM, 199, 199);
  check_total("cache", "l1_homogeneity", CTXSAN_RATIO, 0, 0.125);

  assert(!*ctxsan_profile_file(p, UINT32_MAX) && !*ctxsan_profile_module(p, UINT32_MAX));
  assert(!ctxsan_profile_column(p, UINT32_MAX) && !ctxsan_profile_object_origin(p, UINT32_MAX));
  check_object(UINT32_MAX, CTXSAN_OBJECT_NONE, "", "");
  ctxsan_profile_close(p);
}
