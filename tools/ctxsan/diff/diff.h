/* diff.h: two profiles side by side. Each is seen through its own view, in its own terms, and the
 * alignment says which of their groups and findings are the same. */
#ifndef CTX_CTXSAN_DIFF_DIFF_H
#define CTX_CTXSAN_DIFF_DIFF_H

#include "common/report/findings.h"
#include "common/report/table.h"
#include "common/report/view.h"
#include "ctxsan/diff/align.h"

/* An analysis that both ran, with the same metrics. */
struct ctx_diff_analysis {
  const struct ctx_selection *sides[CTX_SIDES];
};

struct ctx_diff {
  struct ctx_arena *arena;
  const struct ctx_report_options *options;
  struct ctx_view views[CTX_SIDES];
  struct ctx_alignment alignment;
  struct ctx_diff_analysis *analyses;
  uint32_t analysis_count;
  struct ctx_diff_analysis time; /* Even if the views leave it out. Null sides if one lacks it. */
  bool other_add_ons;            /* One ran on one side alone, and the views leave it out. */
  bool other_arguments;
  bool two_inputs; /* One program ran on two inputs. */
};

void ctx_diff_init(struct ctx_diff *diff, struct ctx_arena *arena,
                   const struct ctx_profile *const whole[CTX_SIDES],
                   const struct ctx_report_options *options, struct ctx_out *out);

bool ctx_same_metrics(const struct ctx_selection *a, const struct ctx_selection *b);

enum ctx_status { CTX_NEW_WASTE, CTX_GREW, CTX_FIXED, CTX_SHRANK, CTX_UNCHANGED, CTX_STATUSES };
extern const char *const ctx_status_names[], *const ctx_side_names[];

enum ctx_status ctx_status_of(double before, double after, double change);

/* AFTER's value of a metric minus BEFORE's, from all the values of each. */
double ctx_change_of(const struct ctx_selection *selection, const uint64_t *const values[CTX_SIDES],
                     uint32_t metric);

/* "8 bytes -> 24 bytes (+200%)" */
const char *ctx_change_text(const struct ctx_selection *selection,
                            const uint64_t *const values[CTX_SIDES], uint32_t metric);

/* The metrics in turn, from 0: the one that sorts, and then the others in their own order. */
static inline uint32_t ctx_metric_in_turn(const struct ctx_selection *s, uint32_t turn) {
  return !turn ? s->sort : turn - (turn <= s->sort);
}

/* ---- Rows ---- */

struct ctx_diff_row {
  uint32_t groups[CTX_SIDES]; /* Or CTX_NO_GROUP. */
};

struct ctx_diff_table {
  struct ctx_flat_table tables[CTX_SIDES];
  const uint64_t *zeros;
  struct ctx_diff_row *rows; /* Those that changed. */
  uint32_t row_count;
};

void ctx_diff_table_gather(struct ctx_diff_table *table, const struct ctx_diff *diff,
                           const struct ctx_diff_analysis *analysis, enum ctx_report_by by);

/* A ctx_compare of rows, with their table: the largest change first, whatever its sign. */
int ctx_diff_row_compare(const void *a, const void *b, void *table);

void ctx_diff_row_values(const struct ctx_diff_table *table, const struct ctx_diff_row *row,
                         const uint64_t *values[CTX_SIDES]);
enum ctx_status ctx_diff_row_status(const struct ctx_diff_table *table,
                                    const struct ctx_diff_row *row);

/* The profile in whose terms a row is shown. */
static inline enum ctx_side ctx_diff_row_side(const struct ctx_diff_row *row) {
  return row->groups[CTX_AFTER] == CTX_NO_GROUP ? CTX_BEFORE : CTX_AFTER;
}

/* ---- Findings ---- */

/* The lines of a finding of either profile, or of one in each, and what they wasted in both. */
struct ctx_change {
  const struct ctx_finding *findings[CTX_SIDES]; /* One may be null. */
  struct ctx_usage usage[CTX_SIDES];
  double scores[CTX_SIDES];
  double weight; /* What ranks it. */
  enum ctxsan_waste kind;
  enum ctx_status status;
  enum ctx_side only; /* Where alone it holds, or CTX_SIDES if it holds in both. */
  uint32_t analysis;  /* Of the diff's. */
  uint32_t number;    /* Within that analysis, as ctx_change_at gives it. */
};

struct ctx_changes {
  struct ctx_change *list; /* Weightiest first. */
  uint32_t count;
  struct ctx_map *owners; /* For each analysis: from a line to a number. */
};

static inline bool ctx_diff_has_findings(const struct ctx_diff_analysis *a) {
  return ctx_has_findings(a->sides[CTX_BEFORE]) || ctx_has_findings(a->sides[CTX_AFTER]);
}

/* Those that did not change are left out, unless the diff is of two inputs. */
void ctx_find_changes(struct ctx_changes *changes, struct ctx_diff *diff);

/* The number of the change that has the line of a blamed context, or 0. */
uint32_t ctx_change_at(const struct ctx_changes *changes, const struct ctx_diff *diff,
                       uint32_t analysis, enum ctx_side side, uint32_t context);

static inline enum ctx_side ctx_change_side(const struct ctx_change *change) {
  return change->findings[CTX_AFTER] && change->only != CTX_BEFORE ? CTX_AFTER : CTX_BEFORE;
}

/* ---- Loops ---- */

struct ctx_loop_changes {
  struct ctx_loop_change {
    uint32_t loop; /* Of AFTER. */
    bool is_vectorized;
    double share; /* Of AFTER's run. */
  } *list;        /* Those that stopped vectorising first, and of those the hottest. */
  uint32_t count;
};

struct ctx_loop_changes ctx_find_loop_changes(struct ctx_diff *diff);

#endif
