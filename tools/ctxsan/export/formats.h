/* formats.h: what `ctxsan export` can write. Each format is a row here and a file in this folder
 * that defines ctx_export_NAME. It writes to `view.out`, and the command flushes that. */
#ifndef CTX_CTXSAN_EXPORT_FORMATS_H
#define CTX_CTXSAN_EXPORT_FORMATS_H

#include "common/report/view.h"

enum ctx_format_flags {
  CTX_EXPORT_BINARY = 1,
  CTX_EXPORT_ONE_ANALYSIS = 2, /* It holds one metric of one analysis: `view.selections[0]`. */
};

/* Its name, the ending of a file's name that implies it, its flags, and a line of help. */
#define CTX_EXPORT_FORMATS(FORMAT)                                                                 \
  FORMAT(html, ".html", 0, "One page for a browser, with every view")                              \
  FORMAT(callgrind, ".callgrind", 0, "Costs by line and by call, for KCachegrind")                 \
  FORMAT(pprof, ".gz", CTX_EXPORT_BINARY, "A sample for each row, for pprof")                      \
  FORMAT(dot, ".dot", CTX_EXPORT_ONE_ANALYSIS, "The tree or the call graph, for Graphviz")         \
  FORMAT(sarif, ".sarif", 0, "Findings with both paths, for code review tools")                    \
  FORMAT(folded, ".folded", CTX_EXPORT_ONE_ANALYSIS, "Folded stacks, for flame graph tools")

enum ctx_graph { CTX_GRAPH_TREE, CTX_GRAPH_CALLS };

struct ctx_export {
  struct ctx_view view;     /* Its selections have been through the filters. */
  const char *const *paths; /* The profiles that were summed. */
  size_t path_count;
  const char *metric;      /* From --metric, or null. Some selection has it. */
  bool lines;              /* Frames of one function on different lines are kept apart. */
  const char *before_path; /* From --before, or null. */
  const struct ctx_profile *before;
  bool no_source;
  enum ctx_graph graph;
};

#define CTX_DECLARE_FORMAT(name, ending, flags, help) void ctx_export_##name(struct ctx_export *e);
CTX_EXPORT_FORMATS(CTX_DECLARE_FORMAT)
#undef CTX_DECLARE_FORMAT

#endif
