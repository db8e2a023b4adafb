/* html_groups.h: the ways in which the page groups contexts, whatever the analysis.
 *
 * A grouping is a copy of the profile in which each context's line is the number of its group. The
 * report's table by line then combines the groups' metrics, unions and recursion included. */
#ifndef CTX_CTXSAN_EXPORT_HTML_GROUPS_H
#define CTX_CTXSAN_EXPORT_HTML_GROUPS_H

#include "common/report/selection.h"
#include "common/report/tree.h"

enum ctx_html_by {
  CTX_HTML_BY_FUNCTION,
  CTX_HTML_BY_CALL, /* A function with its caller. */
  CTX_HTML_BY_LINE,
  CTX_HTML_BY_OWN_LINE, /* A line with its function: templates and macros serve several. */
  CTX_HTML_BY_NODE,     /* A function with all its callers. A parent has the smaller number. */
  CTX_HTML_GROUPINGS,
};

enum { CTX_HTML_DEEPEST_NODE = 200 };

struct ctx_html_grouping {
  struct ctx_profile profile;
  uint32_t *members; /* For each group, from 1: its first context. */
  uint32_t count;
  bool is_cut; /* Some nodes were too deep, and count as their callers. */
};

/* The standard library's frames go with the user's line that called them. */
void ctx_html_group(struct ctx_html_grouping *grouping, const struct ctx_tree *tree,
                    enum ctx_html_by by);

/* Gives a selection rows of its own, which may be changed to group them differently. */
struct ctx_profile_row *ctx_html_copy_rows(struct ctx_selection *selection);

static inline uint32_t ctx_html_group_of(const struct ctx_html_grouping *grouping,
                                         uint32_t context) {
  return grouping->profile.contexts[context].line;
}

#endif
