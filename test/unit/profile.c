/* The builder interns and combines, and a file gives back exactly what was built. */
#include "check.h"
#include "common/profile/builder.h"
#include "common/profile/file.h"
#include "lib/profile/read.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

enum { COUNT, PEAK, SPAN, SITES = 50000 };

static void build_contexts(struct ctx_builder *b) {
  uint32_t file = ctx_builder_string(b, "a.c");
  assert(ctx_builder_substring(b, "a.cpp", 3) == file && ctx_builder_string(b, "a") != file);
  assert(ctx_builder_string(b, "") == 0 && ctx_builder_string(b, NULL) == 0);

  struct ctx_profile_function function = {.name = ctx_builder_string(b, "f"), .file = file};
  struct ctx_profile_context site = {
      .function = ctx_builder_function(b, function), .file = file, .line = 3, .instructions = 5};
  struct ctx_profile_context loop = site;
  loop.flags = CTXSAN_CONTEXT_LOOP;
  assert(ctx_builder_context(b, site) == 1 && ctx_builder_context(b, loop) == 2);
  site.loop = loop.loop = 2;
  site.flags = CTXSAN_CONTEXT_ZERO;
  assert(ctx_builder_context(b, site) == 1 && ctx_builder_context(b, loop) == 2);
  const struct ctx_profile_context *known = b->profile.contexts;
  assert(known[1].loop == 2 && known[1].instructions == 10 &&
         known[1].flags == CTXSAN_CONTEXT_ZERO);
  assert(known[2].loop == 0);

  /* A peeled copy of a site, in the outer loop, does not take it out of the inner one. */
  loop.line++;
  site.loop = ctx_builder_context(b, loop);
  ctx_builder_context(b, site);
  site.loop = 2;
  ctx_builder_context(b, site);
  assert(b->profile.contexts[1].loop == 3);

  for (uint32_t i = 4; i < SITES; i++) {
    site.parent = (uint32_t)rand() % i;
    site.line = (uint32_t)rand() * 2;
    site.column = i;
    assert(ctx_builder_context(b, site) == i);
  }
}

static void build_rows(struct ctx_builder *b) {
  uint32_t analysis = ctx_builder_analysis(b, "mine", "Help.", CTX_ANALYSIS_BLAMES_EARLIER);
  const uint32_t combines[] = {
      [COUNT] = CTXSAN_SUM, [PEAK] = CTXSAN_MAXIMUM, [SPAN] = CTXSAN_UNION};
  for (uint32_t i = COUNT; i <= SPAN; i++)
    assert(ctx_builder_metric(b, analysis, (struct ctx_profile_metric){.combine = combines[i]}) ==
           i);
  uint32_t set = ctx_builder_set(b, (struct ctx_profile_range[]){{1, 2}, {9, UINT64_MAX}}, 2);
  uint32_t object =
      ctx_builder_object(b, (struct ctx_profile_object){CTXSAN_OBJECT_HEAP, 1, 2, 3, 1});
  struct ctx_profile_row row = {CTX_THREAD_MANY, 1, SITES - 1, object, 2, CTX_ROW_SAME_ITERATION};
  const struct ctx_profile_analysis *a = &b->profile.analyses[analysis];

  ctx_builder_row(b, analysis, row, (uint64_t[]){2, 7, set});
  ctx_builder_row(b, analysis, row, (uint64_t[]){3, 4, 0});
  assert(a->row_count == 1 && a->values[COUNT] == 5 && a->values[PEAK] == 7);
  ctx_builder_count(b, analysis, row, COUNT, UINT64_MAX);
  assert(a->values[COUNT] == UINT64_MAX);
  ctx_builder_row(b, analysis, row, (uint64_t[]){0, 0, set});
  assert(a->row_count == 2 && a->values[SPAN] == set);
  for (row.context = 2, row.thread = 0; row.context < SITES; row.context++, row.earlier--)
    ctx_builder_count(b, analysis, row, COUNT, row.context);
  assert(a->row_count == SITES);
}

static void build_rest(struct ctx_builder *b) {
  for (int i = 0; i < 2; i++) {
    ctx_builder_loss(b, "contexts", "Raise it.", 2);
    ctx_builder_loss(b, "nothing", "", 0);
    ctx_builder_blind_spot(b, "deflate", 3);
    ctx_builder_argument(b, i ? "" : "./app");
  }
  ctx_builder_property(b, "pid", "1");
  assert(b->profile.loss_count == 1 && b->profile.losses->count == 4);
  assert(b->profile.blind_spot_count == 1 && b->profile.blind_spots->calls == 6);
}

#define CHECK_TABLE(a, b, table, count)                                                            \
  assert((a)->count == (b)->count &&                                                               \
         !memcmp((a)->table, (b)->table, (a)->count * sizeof *(a)->table))

static void check_same(const struct ctx_profile *a, const struct ctx_profile *b) {
  assert(a->string_count == b->string_count && b->analysis_count == 1);
  for (uint32_t i = 0; i < a->string_count; i++)
    CHECK_TEXT(b->strings[i], a->strings[i]);
  CHECK_TABLE(a, b, arguments, argument_count);
  CHECK_TABLE(a, b, properties, property_count);
  CHECK_TABLE(a, b, functions, function_count);
  CHECK_TABLE(a, b, contexts, context_count);
  CHECK_TABLE(a, b, objects, object_count);
  CHECK_TABLE(a, b, sets, set_count);
  CHECK_TABLE(a, b, ranges, range_count);
  CHECK_TABLE(a, b, losses, loss_count);
  CHECK_TABLE(a->analyses, b->analyses, metrics, metric_count);
  CHECK_TABLE(a->analyses, b->analyses, rows, row_count);
  assert(!memcmp(a->analyses->values, b->analyses->values, sizeof(uint64_t[SITES][SPAN + 1])));
  assert(b->blind_spot_count == 1 && b->blind_spots->calls == 6);
}

MAIN_WITH_ARENA(arena) {
  struct ctx_builder builder;
  ctx_builder_init(&builder, arena);
  build_contexts(&builder);
  build_rows(&builder);
  build_rest(&builder);
  struct ctx_profile *built = ctx_builder_finish(&builder), decoded;

  int fd = memfd_create("profile", 0);
  assert(ctx_profile_encode(arena, built, fd) == 0);
  size_t size = (size_t)lseek(fd, 0, SEEK_END);
  char *bytes = CTX_NEW(arena, char, size);
  assert(pread(fd, bytes, size, 0) == (ssize_t)size);
  assert(!ctx_profile_decode(arena, bytes, size, &decoded));
  check_same(built, &decoded);

  bytes[size / 2] ^= 1;
  CHECK_TEXT(ctx_profile_decode(arena, bytes, size, &decoded),
             "Corrupt profile: its checksum is wrong");
  assert(ctx_profile_encode(arena, built, open("/dev/full", O_WRONLY)) == ENOSPC);
}
