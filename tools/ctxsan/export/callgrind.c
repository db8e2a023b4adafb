/* callgrind.c: costs by line and by call, for KCachegrind and callgrind_annotate. The format has
 * no paths, only callers and callees. An inlined function appears as a call. */
#include "common/profile/metric.h"
#include "common/support/escape.h"
#include "common/support/sort.h"
#include "ctxsan/export/costs.h"
#include "lib/command/progress.h"

#include <ctype.h>
#include <string.h>

#define NO_CALLEE UINT32_MAX

/* A line's own cost, or that of its calls to one function. */
struct entry {
  uint32_t function, file, line, callee;
};

struct writer {
  struct ctx_arena *arena;
  const struct ctx_profile *profile;
  struct ctx_out *out;
  const struct ctx_column *columns;
  uint32_t column_count;
  struct entry *entries; /* Entry 0 takes the calls to the roots, and is not written. */
  uint32_t entry_count;
  uint32_t *line_of, *call_to; /* For each context, its entry and that of the call to it. */
  uint64_t *costs;             /* column_count for each entry. */
  uint64_t *calls;             /* For each entry. */
  bool *named_files, *named_functions;
};

static bool entry_matches(const void *entries, uint32_t id, const void *key) {
  return !memcmp((const struct entry *)entries + id, key, sizeof(struct entry));
}

static uint32_t intern(struct writer *w, struct ctx_index *index, uint32_t context,
                       uint32_t callee) {
  const struct ctx_profile_context *c = &w->profile->contexts[context];
  struct entry entry = {c->function, c->file, c->line, callee};
  uint32_t id = ctx_index_intern(w->arena, index, ctx_hash_bytes(&entry, sizeof entry),
                                 entry_matches, w->entries, &entry, w->entry_count);
  if (id == w->entry_count)
    *CTX_PUSH(w->arena, w->entries, w->entry_count) = entry;
  return id;
}

static void find_entries(struct writer *w) {
  const struct ctx_profile *p = w->profile;
  struct ctx_index index = {0};
  (void)CTX_PUSH(w->arena, w->entries, w->entry_count);
  w->line_of = CTX_NEW(w->arena, uint32_t, p->context_count);
  w->call_to = CTX_NEW(w->arena, uint32_t, p->context_count);
  for (uint32_t i = 0; i < p->context_count; i++) {
    w->line_of[i] = intern(w, &index, i, NO_CALLEE);
    if (p->contexts[i].parent)
      w->call_to[i] = intern(w, &index, p->contexts[i].parent, p->contexts[i].function);
  }
  ctx_index_free(w->arena, &index);
}

static uint64_t *costs_of(const struct writer *w, uint32_t entry) {
  return w->costs + (size_t)entry * w->column_count;
}

static void add_cost(const struct writer *w, uint32_t entry, uint32_t column, uint64_t cost) {
  uint64_t *sum = costs_of(w, entry) + column;
  if (cost)
    *sum = ctx_combine(w->columns[column].metric, *sum, cost);
}

static void measure(struct writer *w) {
  uint32_t count = w->profile->context_count;
  const bool *recursive = ctx_recursive_contexts(w->arena, w->profile);
  uint64_t *costs = CTX_NEW(w->arena, uint64_t, count);
  w->costs = CTX_NEW(w->arena, uint64_t, (size_t)w->entry_count * w->column_count);
  for (uint32_t column = 0; column < w->column_count; column++) {
    ctx_progress("adding up metrics", column, w->column_count);
    ctx_self_costs(&w->columns[column], costs);
    for (uint32_t i = 0; i < count; i++)
      add_cost(w, w->line_of[i], column, costs[i]);
    ctx_include_callees(&w->columns[column], costs);
    for (uint32_t i = 1; i < count; i++)
      add_cost(w, w->call_to[i], column, recursive[i] ? 0 : costs[i]);
    costs_of(w, 0)[column] = costs[0];
  }
}

/* The format has a place for these, whichever analysis is exported. */
static void count_calls(struct writer *w, const struct ctx_report_options *options) {
  const struct ctx_profile_analysis *a = ctx_profile_analysis_named(w->profile, "calls");
  w->calls = CTX_NEW(w->arena, uint64_t, w->entry_count);
  if (!a)
    return;
  struct ctx_selection s;
  ctx_select(&s, w->arena, w->profile, a, options);
  uint32_t metric = ctx_find_metric(&s, "calls");
  for (uint32_t row = 0; row < a->row_count && metric != CTX_NO_METRIC; row++) {
    uint64_t *calls = &w->calls[w->call_to[a->rows[row].context]];
    *calls = ctx_add(*calls, ctx_selected_value(&s, row, metric));
  }
}

static void put_text(const struct writer *w, const char *text) {
  ctx_out_printable(w->out, text, strlen(text));
}

static void put_event(const struct writer *w, const struct ctx_column *column) {
  for (const char *at = column->label; *at; at++)
    ctx_out_char(w->out, isalnum((unsigned char)*at) ? *at : '_');
}

static void put_costs(const struct writer *w, uint32_t entry) {
  for (uint32_t i = 0; i < w->column_count; i++)
    ctx_out_format(w->out, " %lu", costs_of(w, entry)[i]);
  ctx_out_char(w->out, '\n');
}

static void put_header(const struct writer *w) {
  ctx_out_string(w->out, "# callgrind format\nversion: 1\ncreator: CtxSan\ncmd: ");
  put_text(w, ctx_command_line(w->arena, w->profile));
  ctx_out_string(w->out, "\npositions: line\n");
  for (const struct ctx_column *c = w->columns; c < w->columns + w->column_count; c++) {
    ctx_out_string(w->out, "event: ");
    put_event(w, c);
    put_text(w, ctx_arena_format(w->arena, " : %s %s", c->selection->name, c->name));
    ctx_out_char(w->out, '\n');
  }
  ctx_out_string(w->out, "events:");
  for (uint32_t i = 0; i < w->column_count; i++) {
    ctx_out_char(w->out, ' ');
    put_event(w, &w->columns[i]);
  }
  ctx_out_string(w->out, "\nsummary:");
  put_costs(w, 0);
}

/* A name is spelt once, and then known by its number. */
static void put_name(const struct writer *w, const char *key, bool *named, uint32_t id,
                     uint32_t string) {
  ctx_out_format(w->out, "%s=(%u)%s", key, id + 1, named[id] ? "" : " ");
  if (!named[id])
    put_text(w, *w->profile->strings[string] ? w->profile->strings[string] : "???");
  named[id] = true;
  ctx_out_char(w->out, '\n');
}

static void put_file(const struct writer *w, const char *key, uint32_t file) {
  put_name(w, key, w->named_files, file, file);
}

static void put_function(const struct writer *w, const char *key, uint32_t function) {
  put_name(w, key, w->named_functions, function, w->profile->functions[function].name);
}

static void put_call(const struct writer *w, uint32_t id) {
  const struct entry *entry = &w->entries[id];
  const struct ctx_profile_function *callee = &w->profile->functions[entry->callee];
  if (callee->file != entry->file)
    put_file(w, "cfi", callee->file);
  put_function(w, "cfn", entry->callee);
  /* Readers take a count of 0 for no call at all. */
  ctx_out_format(w->out, "calls=%lu %u\n", w->calls[id] ? w->calls[id] : 1, callee->line);
}

static int by_place(const void *a, const void *b, void *entries) {
  const struct entry *x = (struct entry *)entries + *(const uint32_t *)a;
  const struct entry *y = (struct entry *)entries + *(const uint32_t *)b;
  int order = CTX_ORDER(ctx_pair(x->function, x->file), ctx_pair(y->function, y->file));
  return order ? order : CTX_ORDER(ctx_pair(x->line, x->callee), ctx_pair(y->line, y->callee));
}

static bool has_cost(const struct writer *w, uint32_t entry) {
  for (uint32_t i = 0; i < w->column_count; i++)
    if (costs_of(w, entry)[i])
      return true;
  return false;
}

static void put_entries(const struct writer *w) {
  uint32_t *order = CTX_NEW(w->arena, uint32_t, w->entry_count), count = 0;
  for (uint32_t i = 1; i < w->entry_count; i++)
    if (has_cost(w, i))
      order[count++] = i;
  ctx_sort(order, count, sizeof *order, by_place, w->entries);
  for (uint32_t i = 0, file = 0; i < count; i++) {
    const struct entry *entry = &w->entries[order[i]];
    if (!i || entry->function != w->entries[order[i - 1]].function) {
      ctx_out_char(w->out, '\n');
      file = w->profile->functions[entry->function].file;
      put_file(w, "fl", file);
      put_function(w, "fn", entry->function);
    }
    if (entry->file != file)
      put_file(w, "fi", entry->file);
    file = entry->file;
    if (entry->callee != NO_CALLEE)
      put_call(w, order[i]);
    ctx_out_format(w->out, "%u", entry->line);
    put_costs(w, order[i]);
  }
}

void ctx_export_callgrind(struct ctx_export *e) {
  const struct ctx_view *v = &e->view;
  struct writer w = {.arena = v->arena,
                     .profile = v->profile,
                     .out = v->out,
                     .named_files = CTX_NEW(v->arena, bool, v->profile->string_count),
                     .named_functions = CTX_NEW(v->arena, bool, v->profile->function_count)};
  w.columns = ctx_all_columns(e, &w.column_count);
  find_entries(&w);
  measure(&w);
  count_calls(&w, v->options);
  put_header(&w);
  put_entries(&w);
}
