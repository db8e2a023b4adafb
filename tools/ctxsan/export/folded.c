/* folded.c: a line for each call path, "main;fill;put 8", as flame graph tools read. */
#include "common/profile/metric.h"
#include "common/report/names.h"
#include "common/support/escape.h"
#include "ctxsan/export/columns.h"
#include "ctxsan/export/stacks.h"
#include "lib/command/progress.h"

#include <string.h>

enum { PROGRESS_STEP = 1 << 12 };

/* The format has no quoting, so its separator is spelt as unprintable bytes are. */
static const char *escaped(struct ctx_arena *arena, const char *text) {
  text = ctx_printable(arena, text);
  if (!strchr(text, ';'))
    return text;
  size_t size = strlen(text) * strlen("\\x3b") + 1;
  struct ctx_out out = ctx_out_to(-1, CTX_NEW(arena, char, size), size);
  for (; *text; text++)
    ctx_out_format(&out, *text == ';' ? "\\x%02x" : "%c", *text);
  return out.buffer;
}

struct spellings {
  const char **functions, **files; /* By function and by string, once needed. */
};

static void put_frame(const struct ctx_export *e, struct spellings *known, uint32_t context) {
  const struct ctx_profile *p = e->view.profile;
  const struct ctx_profile_context *c = &p->contexts[context];
  if (!known->functions[c->function])
    known->functions[c->function] = escaped(e->view.arena, ctx_frame_name(p, context));
  ctx_out_string(e->view.out, known->functions[c->function]);
  if (!e->lines || !c->file)
    return;
  if (!known->files[c->file])
    known->files[c->file] = escaped(e->view.arena, ctx_base_name(p->strings[c->file]));
  ctx_out_format(e->view.out, " (%s:%u)", known->files[c->file], c->line);
}

void ctx_export_folded(struct ctx_export *e) {
  const struct ctx_view *v = &e->view;
  struct ctx_column column = ctx_main_column(e, v->selections);
  struct ctx_stacks stacks = ctx_stacks_of(v->arena, v->profile, e->lines);
  uint64_t *costs = CTX_NEW(v->arena, uint64_t, stacks.count);
  for (uint32_t row = 0; row < v->selections->analysis->row_count; row++) {
    uint64_t *cost = &costs[stacks.node_of[ctx_charge_of(v->selections, row).context]];
    *cost = ctx_combine(column.metric, *cost, ctx_column_value(&column, row));
  }
  struct spellings known = {CTX_NEW(v->arena, const char *, v->profile->function_count),
                            CTX_NEW(v->arena, const char *, v->profile->string_count)};
  uint32_t *path = CTX_NEW(v->arena, uint32_t, stacks.count);
  for (uint32_t i = 0; i < stacks.count && !v->out->error; i++) {
    if (i % PROGRESS_STEP == 0)
      ctx_progress("writing paths", i, stacks.count);
    if (!costs[i])
      continue;
    uint32_t depth = 0, node = i;
    do
      path[depth++] = stacks.nodes[node].context;
    while ((node = stacks.nodes[node].parent));
    while (depth--) {
      put_frame(e, &known, path[depth]);
      ctx_out_char(v->out, depth ? ';' : ' ');
    }
    ctx_out_format(v->out, "%lu\n", costs[i]);
  }
}
