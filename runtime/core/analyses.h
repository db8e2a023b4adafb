/* analyses.h: every analysis that the process knows: the rows of analyses.def, and then the clients
 * that have registered. A set of them is a mask with a bit for each. */
#ifndef CTX_CORE_ANALYSES_H
#define CTX_CORE_ANALYSES_H

#include "core/base/common.h"
#include "ctxsan/client.h"

enum ctx_analysis {
#define CTXSAN_ANALYSIS(identifier, ...) CTX_ANALYSIS_##identifier,
#include "ctxsan/analyses.def"
  CTX_BUILT_IN_COUNT,
  CTX_MOST_ANALYSES = 64
};

struct ctx_known_analysis {
  const char *name;
  uint32_t hooks;
  enum ctxsan_analysis_kind kind;
  struct ctxsan_client *client;
};

extern struct ctx_known_analysis ctx_analyses[CTX_MOST_ANALYSES];
extern unsigned ctx_analysis_count;

/* Loads the clients that the options name, and admits those linked in. No more can come later. */
void ctx_analyses_init(void);

uint64_t ctx_analyses_of_kind(enum ctxsan_analysis_kind kind);

/* The clients that are not built in. */
uint64_t ctx_guest_analyses(void);

/* Their names, in a list that ends with null. */
const char *const *ctx_analysis_names(void);

/* The mask of a list such as "dead-store,calls"; 0 if it is empty. At an unknown name it stops the
 * program, with a message that begins with `origin`. */
uint64_t ctx_parse_analyses(const char *origin, const char *list);

#endif
