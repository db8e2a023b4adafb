/* The profile reader, and all that trusts it: merging, the encoder and every view.
 * An input is a profile file. Its size and checksum are put right first, or few would get past. */
#include "common/profile/file.h"
#include "common/profile/format.h"
#include "common/report/report.h"
#include "common/support/escape.h"
#include "ctxsan/export/formats.h"
#include "lib/profile/json_parts.h"
#include "lib/profile/merge.h"
#include "lib/profile/read.h"
#include "lib/profile/text_report.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { OUTPUT_SIZE = 1 << 16 };

static struct ctx_arena arena;

static void seal(char *file, uint64_t size) {
  if (size < CTX_FILE_HEADER_SIZE + CTX_FILE_CHECKSUM_SIZE)
    return;
  memcpy(file + CTX_FILE_SIZE_OFFSET, &size, sizeof size);
  struct ctx_checksum *checksum = ctx_checksum_new(&arena);
  ctx_checksum_add(checksum, file, size - CTX_FILE_CHECKSUM_SIZE);
  memcpy(file + size - CTX_FILE_CHECKSUM_SIZE, &checksum->value, CTX_FILE_CHECKSUM_SIZE);
}

static void render(const struct ctx_profile *profile, struct ctx_report_options options) {
  static char text[OUTPUT_SIZE];
  struct ctx_out out = ctx_out_to(-1, text, sizeof text);
  struct ctx_view view;
  ctx_view_init(&view, &arena, profile, &options, &out);
  if (options.format == CTX_FORMAT_JSON)
    ctx_render_json(&view);
  else
    ctx_render_text(&view);
  for (char *line = text, *end; (end = memchr(line, '\n', out.used - (size_t)(line - text)));
       line = end + 1) {
    struct ctx_out escaped = ctx_out_to(-1, NULL, 0);
    ctx_out_printable(&escaped, line, (size_t)(end - line));
    assert(escaped.total == (size_t)(end - line));
  }
}

static void render_views(const struct ctx_profile *profile, size_t choice) {
  struct ctx_suppression rules[] = {{.analysis = "*",
                                     .pattern = "*a",
                                     .functions = true,
                                     .files = true,
                                     .path = "list",
                                     .written = "*:*a"},
                                    {.analysis = "*",
                                     .pattern = "*.c",
                                     .line = 6,
                                     .files = true,
                                     .path = "list",
                                     .written = "*:*.c:6"}};
  struct ctx_suppressions suppressions = {rules, sizeof rules / sizeof *rules};
  for (enum ctx_report_by by = CTX_BY_FINDING; by <= CTX_BY_FIELD; by++, choice /= 2)
    for (enum ctx_report_format format = CTX_FORMAT_TEXT; format <= CTX_FORMAT_JSON; format++)
      render(profile,
             (struct ctx_report_options){.format = format,
                                         .by = by,
                                         .inclusive = choice % 3 == 1,
                                         .earlier = choice % 5 == 1,
                                         .one_thread = choice % 7 == 1,
                                         .all = choice % 4 == 1,
                                         .suppressions = choice % 11 < 3 ? &suppressions : NULL});
}

static void export_page(const struct ctx_profile *profile) {
  struct ctx_out out = ctx_out_to(-1, NULL, 0);
  struct ctx_report_options options = {0};
  const char *path = "fuzzed.prof";
  struct ctx_export e = {
      .paths = &path, .path_count = 1, .before_path = path, .before = profile, .no_source = true};
  ctx_view_init(&e.view, &arena, profile, &options, &out);
  if (e.view.selection_count)
    ctx_export_html(&e);
}

static void check_readable_again(const struct ctx_profile *profile) {
  int fd = memfd_create("profile", 0);
  assert(ctx_profile_encode(&arena, profile, fd) == 0);
  size_t size = (size_t)lseek(fd, 0, SEEK_END);
  char *bytes = CTX_NEW(&arena, char, size);
  assert(pread(fd, bytes, size, 0) == (ssize_t)size);
  close(fd);
  assert(!ctx_profile_decode(&arena, bytes, size, &(struct ctx_profile){0}));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (_setjmp(arena.exhausted))
    abort();
  char *file = ctx_arena_string(&arena, (const char *)data, size);
  seal(file, size);
  struct ctx_profile profile;
  if (!ctx_profile_decode(&arena, file, size, &profile)) {
    render_views(&profile, ctx_hash_bytes(data, size));
    export_page(&profile);
    struct ctx_builder sum;
    ctx_builder_init(&sum, &arena);
    if (!ctx_builder_merge(&sum, &profile, true) && !ctx_builder_merge(&sum, &profile, false)) {
      check_readable_again(&sum.profile);
      render(&sum.profile, (struct ctx_report_options){0});
    }
  }
  ctx_arena_free(&arena);
  return 0;
}
