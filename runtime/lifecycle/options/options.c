#include "lifecycle/options/options.h"

#include "common/support/out.h"
#include "core/base/analyses.h"
#include "lifecycle/options/syntax.h"
#include "lifecycle/run/family.h"
#include "platform/floats.h"
#include "platform/message.h"
#include "platform/system.h"

#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#define VARIABLE "CTXSAN_OPTIONS"

struct ctx_options ctx_options;

static struct ctx_arena arena;
static struct ctx_option_table table;

static void check(const char *error) {
  if (error)
    ctx_die(VARIABLE ": %s", error);
}

static void print_help(void) {
  char buffer[512];
  struct ctx_out out = ctx_out_to(STDERR_FILENO, buffer, sizeof buffer);
  struct ctx_signal_shield shield = ctx_shield_begin();
  ctx_out_string(&out, "CtxSan's options, with their defaults. Set them as in " VARIABLE
                       "=analyses=dead-store,calls:top=5\n");
  for (const struct ctx_option *at = table.options; at < table.options + table.count; at++)
    ctx_out_format(&out, "  %s=%s\n      %s\n", at->declared.name, at->declared.initial,
                   at->declared.help);
  ctx_out_string(&out, "Analyses:");
  for (unsigned i = 0; i < ctx_analysis_count; i++)
    ctx_out_format(&out, " %s", ctx_analyses[i].name);
  ctx_out_char(&out, '\n');
  ctx_out_flush(&out);
  ctx_shield_end(shield);
}

static void parse(bool skips_unknown) {
  /* Whoever starts a privileged program must not choose the files that it reads and writes. */
  if (getauxval(AT_SECURE))
    return;
  const char *text = ctx_environment(VARIABLE);
  check(ctx_options_parse(&arena, ctx_family_options(&arena), &table, skips_unknown));
  check(ctx_options_parse(&arena, text ? text : "", &table, skips_unknown));
}

static void read_own(void) {
  ctx_options_declare_built_in(&arena, &table);
  parse(true);
#define CTX_OPTION(kind, name, ...) ctx_options.name = ctx_option_named(&table, #name)->value.kind;
#include "common/options/options.def"
  /* Whoever keeps each recursive call apart wants a large tree. */
  const struct ctx_option *limit = ctx_option_named(&table, "max_contexts");
  if (ctx_options.recursion == CTX_RECURSION_KEEP && limit->text == limit->declared.initial)
    ctx_options.max_contexts *= 32;
}

static void declare(const struct ctxsan_client *client) {
  for (const struct ctxsan_client_option *at = client->options; at && at->name; at++) {
    const char *error = at->kind > CTXSAN_OPTION_LIST ? "its kind is unknown"
                                                      : ctx_options_declare(&arena, &table, *at);
    if (error)
      ctx_die("the option '%s' of the client '%s': %s", at->name, client->name, error);
  }
}

static void read_clients(void) {
  for (unsigned i = 0; i < ctx_analysis_count; i++)
    if (ctx_analyses[i].client)
      declare(ctx_analyses[i].client);
  parse(false);
  for (unsigned i = 0; i < ctx_analysis_count; i++)
    if (ctx_analyses[i].client && ctx_analyses[i].client->on_options)
      ctx_analyses[i].client->on_options();
  if (ctx_options.help)
    print_help();
}

static void take_step(void (*step)(void)) {
  if (_setjmp(arena.exhausted))
    ctx_die("no memory is left to read " VARIABLE);
  uint32_t floats = ctx_floats_hold();
  step();
  ctx_floats_restore(floats);
}

void ctx_options_init(void) { take_step(read_own); }
void ctx_options_finish(void) { take_step(read_clients); }

const char *ctxsan_option(const char *name) {
  const struct ctx_option *option = ctx_option_named(&table, name);
  return option ? option->text : NULL;
}

static const union ctx_option_value *value_of(const char *name, enum ctxsan_option_kind kind) {
  static const union ctx_option_value zero;
  const struct ctx_option *option = ctx_option_named(&table, name);
  return option && option->declared.kind == kind ? &option->value : &zero;
}

bool ctxsan_flag(const char *name) { return value_of(name, CTXSAN_OPTION_FLAG)->flag; }
uint64_t ctxsan_count_option(const char *name) {
  return value_of(name, CTXSAN_OPTION_COUNT)->count;
}
double ctxsan_fraction_option(const char *name) {
  return value_of(name, CTXSAN_OPTION_FRACTION)->fraction;
}
