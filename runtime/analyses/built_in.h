/* built_in.h: the index in ctx_analyses of each built-in analysis. */
#ifndef CTX_ANALYSES_BUILT_IN_H
#define CTX_ANALYSES_BUILT_IN_H

enum ctx_analysis {
#define CTXSAN_ANALYSIS(identifier, ...) CTX_ANALYSIS_##identifier,
#include "ctxsan/analyses.def"
  CTX_BUILT_IN_COUNT
};

#endif
