/* registry.h: fills ctx_analyses, with the rows of analyses.def and the clients that register. */
#ifndef CTX_LIFECYCLE_OPTIONS_REGISTRY_H
#define CTX_LIFECYCLE_OPTIONS_REGISTRY_H

#include "analyses/built_in.h"
#include "core/base/analyses.h"

/* Loads the clients that the options name, and admits those linked in. No more can come later. */
void ctx_analyses_init(void);

/* Their names, in a list that ends with null. */
const char *const *ctx_analysis_names(void);

/* The mask of a list such as "dead-store,calls"; 0 if it is empty. At an unknown name it stops the
 * program, with a message that begins with `origin`. */
uint64_t ctx_parse_analyses(const char *origin, const char *list);

#endif
