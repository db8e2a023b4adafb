/* options.c: reads CTXSAN_OPTIONS at start-up, and stops the program at a mistake. */
#include "core/base/options.h"

#include "common/model/geometry.h"
#include "common/support/out.h"
#include "core/analyses.h"
#include "lifecycle/options/syntax.h"
#include "lifecycle/output/family.h"
#include "platform/floats.h"
#include "platform/message.h"
#include "platform/system.h"

#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#define VARIABLE "CTXSAN_OPTIONS"

struct ctx_options ctx_options;

static const struct {
  const char *initial, *help;
} table[] = {
#define CTX_OPTION(kind, name, initial, least, greatest, help) {initial, help},
#include "common/options/options.def"
};

static struct ctx_arena arena;

static void check(const char *error) {
  if (error)
    ctx_die(VARIABLE ": %s", error);
}

void ctx_options_help(void) {
  if (!ctx_options.help)
    return;
  char buffer[512];
  struct ctx_out out = ctx_out_to(STDERR_FILENO, buffer, sizeof buffer);
  struct ctx_signal_shield shield = ctx_shield_begin();
  ctx_out_string(&out, "CtxSan's options, with their defaults. Set them as in " VARIABLE
                       "=analyses=dead-store,calls:top=5\n");
  for (size_t i = 0; i < CTX_OPTION_COUNT; i++)
    ctx_out_format(&out, "  %s=%s\n      %s\n", ctx_option_names[i], table[i].initial,
                   table[i].help);
  ctx_out_string(&out, "Analyses:");
  for (unsigned i = 0; i < ctx_analysis_count; i++)
    ctx_out_format(&out, " %s", ctx_analyses[i].name);
  ctx_out_char(&out, '\n');
  ctx_out_flush(&out);
  ctx_shield_end(shield);
}

/* These two depend on each other. A mistake in them is one even if no analysis reads them. */
static void check_geometry(void) {
  const char *levels = ctx_option_text("cache"), *line = ctx_option_text("cache_line");
  struct ctx_geometry geometry;
  char error[CTX_GEOMETRY_TEXT];
  if (*levels ? !ctx_geometry_parse(&geometry, levels, line, error)
              : *line && !ctx_geometry_parse_line(&geometry, line, error))
    check(error);
}

static void read_options(void) {
  if (_setjmp(arena.exhausted))
    ctx_die("no memory is left to read " VARIABLE);
  for (enum ctx_option_index i = 0; i < CTX_OPTION_COUNT; i++)
    check(ctx_options_set(&arena, &ctx_options, i, table[i].initial));
  /* Whoever starts a privileged program must not choose the files that it reads and writes. */
  if (getauxval(AT_SECURE))
    return;
  const char *text = ctx_environment(VARIABLE);
  check(ctx_options_parse(&arena, ctx_family_options(&arena), &ctx_options));
  check(ctx_options_parse(&arena, text ? text : "", &ctx_options));
  check_geometry();
}

void ctx_options_init(void) {
  uint32_t floats = ctx_floats_hold();
  read_options();
  ctx_floats_restore(floats);
}

const char *ctx_option_text(const char *name) {
  for (size_t i = 0; i < CTX_OPTION_COUNT; i++)
    if (!strcmp(name, ctx_option_names[i]))
      return ctx_options.texts[i];
  return NULL;
}

bool ctx_option_is_on(const char *wanted) {
#define CTX_OPTION(kind, name, ...)                                                                \
  _Generic(ctx_options.name, bool: ctx_options.name, default: false) && !strcmp(wanted, #name),
  const bool matches[] = {
#include "common/options/options.def"
  };
  return memchr(matches, true, sizeof matches);
}

uint64_t ctxsan_count_option(const char *name) {
#define CTX_OPTION(kind, option, ...)                                                              \
  if (!strcmp(#kind, "count") && !strcmp(name, #option))                                           \
    return (uint64_t)ctx_options.option;
#include "common/options/options.def"
  return 0;
}
