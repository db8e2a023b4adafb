/* table.h: an analysis's rows, in the groups that --by names. */
#ifndef CTX_COMMON_REPORT_TABLE_H
#define CTX_COMMON_REPORT_TABLE_H

#include "common/report/selection.h"
#include "common/support/map.h"

#define CTX_NO_GROUP UINT32_MAX

struct ctx_flat_table {
  const struct ctx_selection *selection;
  enum ctx_report_by by;
  struct ctx_profile_row *groups; /* A member of each group, with what does not apply zeroed. */
  uint64_t *values;               /* metric_count for each group; a union's is its size. */
  uint64_t *self;    /* The same without callees, if `values` includes them; or null. */
  uint32_t *parents; /* In a call tree, each group's, or CTX_NO_GROUP; else null. */
  uint32_t group_count;
  uint32_t listed; /* How many groups are worth listing. */
  uint32_t *order; /* The first `ordered` of them: largest first, or a tree depth first. */
  uint32_t ordered;
  uint32_t *first_groups, *next_groups; /* Chains by context, of groups plus one. */
  struct ctx_index index;
};

/* Makes the groups, and leaves them in no order. */
void ctx_flat_table_gather(struct ctx_flat_table *table, const struct ctx_selection *selection,
                           enum ctx_report_by by);

/* Orders the `count` largest groups, and after them those that are `pinned`, if it is given. */
void ctx_flat_table_order(struct ctx_flat_table *table, uint32_t count, const bool *pinned);

/* Both, with every group in order. */
void ctx_flat_table_build(struct ctx_flat_table *table, const struct ctx_selection *selection,
                          enum ctx_report_by by);

/* The context that a table charges a row to, before any folding. */
static inline uint32_t ctx_charged_context(const struct ctx_selection *s, uint32_t row) {
  const struct ctx_profile_row *r = &s->analysis->rows[row];
  return s->options->earlier && r->earlier ? r->earlier : r->context;
}

/* A string. The loader gives the executable no name, so it goes by the command's. */
static inline uint32_t ctx_module_name(const struct ctx_profile *p,
                                       const struct ctx_profile_function *f) {
  bool is_executable = !f->module && f->name && !(f->flags & CTX_FUNCTION_UNINSTRUMENTED);
  return is_executable && p->argument_count ? p->arguments[0] : f->module;
}

/* What tells groups apart. */
struct ctx_flat_table_key {
  uint32_t words[5];
};

static inline struct ctx_flat_table_key ctx_context_key(const struct ctx_profile_row *row) {
  return (struct ctx_flat_table_key){
      {row->context, row->earlier, row->object, row->scope, row->flags}};
}

/* The key of a group, from the things that its member names. */
static inline struct ctx_flat_table_key ctx_flat_table_key(enum ctx_report_by by,
                                                           const struct ctx_profile_row *row,
                                                           const struct ctx_profile_context *c,
                                                           const struct ctx_profile_function *f,
                                                           const struct ctx_profile_object *o) {
  switch (by) {
  case CTX_BY_LINE:
    return (struct ctx_flat_table_key){{c->file, c->line, c->file && c->line ? 0 : c->function}};
  case CTX_BY_FUNCTION:
    return (struct ctx_flat_table_key){{c->function}};
  case CTX_BY_FILE:
    return (struct ctx_flat_table_key){{c->file, c->file ? 0 : f->module}};
  case CTX_BY_MODULE:
    return (struct ctx_flat_table_key){{f->module}};
  case CTX_BY_OBJECT:
  case CTX_BY_FIELD:
    return (struct ctx_flat_table_key){
        {o->kind, o->name, o->allocated, by == CTX_BY_FIELD ? o->field : 0}};
  default:
    return ctx_context_key(row);
  }
}

static inline struct ctx_flat_table_key ctx_flat_table_key_of(const struct ctx_flat_table *table,
                                                              const struct ctx_profile_row *row) {
  const struct ctx_profile *p = table->selection->profile;
  const struct ctx_profile_context *c = &p->contexts[row->context];
  if (table->by == CTX_BY_CONTEXT)
    return ctx_context_key(row);
  return ctx_flat_table_key(table->by, row, c, &p->functions[c->function],
                            &p->objects[row->object]);
}

static inline uint64_t ctx_flat_table_key_hash(const struct ctx_flat_table_key *key) {
  const uint32_t *w = key->words;
  return ctx_hash(ctx_hash(w[4], ctx_pair(w[0], w[1])), ctx_pair(w[2], w[3]));
}

/* By words, since a key that was just written so is slow to load in wider pieces. */
static inline bool ctx_same_table_key(struct ctx_flat_table_key a, struct ctx_flat_table_key b) {
  for (size_t i = 0; i < sizeof a.words / sizeof *a.words; i++)
    if (a.words[i] != b.words[i])
      return false;
  return true;
}

/* Both return CTX_NO_GROUP if there is none, as in any tree. */
uint32_t ctx_flat_table_find(const struct ctx_flat_table *table,
                             const struct ctx_flat_table_key *key);
uint32_t ctx_flat_table_group_of(const struct ctx_flat_table *table, uint32_t row);

static inline uint64_t *ctx_flat_table_values(const struct ctx_flat_table *table, uint32_t group) {
  return table->values + (size_t)group * table->selection->analysis->metric_count;
}

static inline uint64_t *ctx_flat_table_self(const struct ctx_flat_table *table, uint32_t group) {
  return table->self + (size_t)group * table->selection->analysis->metric_count;
}

/* Negative if the first of two groups of a table is the larger. It is a ctx_compare. */
int ctx_flat_table_compare(const void *a, const void *b, void *table);

/* How many of `count` entries the options ask for. */
static inline uint32_t ctx_shown_count(const struct ctx_report_options *options, uint32_t count,
                                       uint32_t by_default) {
  uint32_t top = options->top || options->totals_only ? options->top : by_default;
  return options->all || count < top ? count : top;
}

#endif
