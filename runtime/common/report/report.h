/* report.h: shows a profile. The report at exit and `ctxsan report` both come from here.
 * Like the rest of this folder it uses no malloc or stdio, and little stack. */
#ifndef CTX_COMMON_REPORT_REPORT_H
#define CTX_COMMON_REPORT_REPORT_H

#include "common/profile/profile.h"
#include "common/report/source.h"
#include "common/report/suppressions.h"
#include "common/support/arena.h"
#include "common/support/out.h"

#include <stdbool.h>

enum ctx_report_format { CTX_FORMAT_TEXT, CTX_FORMAT_JSON };

enum ctx_report_by {
  CTX_BY_FINDING, /* Text shows findings; JSON has rows by context. */
  CTX_BY_CONTEXT,
  CTX_BY_LINE,
  CTX_BY_FUNCTION,
  CTX_BY_FILE,
  CTX_BY_MODULE,
  CTX_BY_OBJECT,
  CTX_BY_FIELD,
};

static inline bool ctx_is_by_data(enum ctx_report_by by) {
  return by == CTX_BY_OBJECT || by == CTX_BY_FIELD;
}

/* Indexed by the grouping, and ended by null. */
extern const char *const ctx_report_by_names[];

enum ctx_report_tree { CTX_TREE_NONE, CTX_TREE_TOP_DOWN, CTX_TREE_BOTTOM_UP };

enum { CTX_DEFAULT_FINDINGS = 3, CTX_DEFAULT_ROWS = 20, CTX_DEFAULT_NODES = 40 };

/* All zero gives the short text report. */
struct ctx_report_options {
  enum ctx_report_format format;
  enum ctx_report_by by;
  const char *analysis; /* Null for all. */
  enum ctx_report_tree tree;
  uint32_t depth;      /* Of a tree; 0 for any. */
  const char *sort;    /* The metric that orders tables, in the analyses that have it; or null. */
  const char *metrics; /* Patterns, with commas, for the columns of text; or null for what fits. */
  bool unfolded;       /* Lines, files and trees keep the standard library's frames. */
  bool inclusive;
  bool earlier; /* Tables charge a pair to its earlier access, not its later one. */
  bool one_thread;
  uint32_t thread;
  uint32_t top; /* Findings or rows for each analysis; 0 for the default. */
  bool all;     /* Every finding, row and frame, whatever `top` is. */
  bool totals_only;
  bool with_time; /* Even in text, and though nobody named that analysis. */
  bool color;
  const struct ctx_suppressions *suppressions;
  const struct ctx_suppressions *focus, *ignore; /* The paths to keep, and to leave out. */
  struct ctx_remaps remaps;
  const char *profile_path; /* If set, the text ends by saying how to see more. */
};

/* Whether views have an analysis: the one that the options name, or else each but the quiet.
 * Text keeps to the findings, and leaves out a `time` that nobody named. */
bool ctx_shows_analysis(const struct ctx_report_options *options, const struct ctx_profile *profile,
                        const struct ctx_profile_analysis *analysis);

/* Writes the text, without trees or spreads. The caller flushes `out`. */
void ctx_report(struct ctx_arena *arena, const struct ctx_profile *profile,
                const struct ctx_report_options *options, struct ctx_out *out);

/* Whether `fd` is a terminal, and neither NO_COLOR nor TERM=dumb objects. */
bool ctx_report_wants_color(int fd);

#endif
