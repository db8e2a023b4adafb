/* analyses.h: every analysis that the process knows, the built-in ones first. The core knows them
 * only by index, and a set of them as a mask with a bit for each. */
#ifndef CTX_CORE_BASE_ANALYSES_H
#define CTX_CORE_BASE_ANALYSES_H

#include "core/base/common.h"
#include "ctxsan/client.h"

enum { CTX_MOST_ANALYSES = 64 };

struct ctx_known_analysis {
  const char *name;
  uint32_t hooks;
  enum ctxsan_analysis_kind kind;
  struct ctxsan_client *client;
  bool is_guest; /* It is not built in. */
};

extern struct ctx_known_analysis ctx_analyses[CTX_MOST_ANALYSES];
extern unsigned ctx_analysis_count;

uint64_t ctx_analyses_of_kind(enum ctxsan_analysis_kind kind);
uint64_t ctx_guest_analyses(void);

#endif
