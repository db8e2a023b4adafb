/* sites.h: what each access of the source did in the whole run. A change to the source holds for
 * every caller, copy and thread, so this counts them all, whatever is filtered or suppressed. */
#ifndef CTX_COMMON_REPORT_SITES_H
#define CTX_COMMON_REPORT_SITES_H

#include "common/report/selection.h"
#include "common/report/tree.h"

struct ctx_sites;

/* `metrics` are the two that count exact waste; either may be CTX_NO_METRIC. */
struct ctx_sites *ctx_sites_gather(const struct ctx_selection *selection,
                                   const struct ctx_tree *tree, const uint32_t metrics[2]);
void ctx_sites_free(struct ctx_sites *sites);

/* The site of a context that some row blames. */
struct ctxsan_site_totals ctx_site_at(const struct ctx_sites *sites, uint32_t context);

#endif
