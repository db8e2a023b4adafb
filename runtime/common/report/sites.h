/* sites.h: what each access of the source did in the whole run. A change to the source holds for
 * every caller, copy and thread, so this counts them all, whatever is filtered or suppressed. */
#ifndef CTX_COMMON_REPORT_SITES_H
#define CTX_COMMON_REPORT_SITES_H

#include "common/report/selection.h"
#include "common/report/tree.h"

struct ctx_site {
  /* The profile is not sampled, lost nothing and covers the whole run. */
  bool is_exact;
  /* That, and all that the site did was wasted. Nothing less supports advice to remove it. */
  bool is_all_wasted;
  double needed_share; /* What was not wasted. Approximate equality is no waste here. */
  /* The context on which the least was wasted, of those that ran more than a few times; or 0. */
  uint32_t least_wasteful;
  double least_share;
  uint32_t flags; /* Of all its contexts. */
  /* A store that overwrites this one, so near that the optimiser may have replaced a read between
   * them with the value itself; or 0. That read would be in the source and in no count. */
  uint32_t near_killer;
  /* Where callers differ: a call on the given path that led to nothing but waste, and one in its
   * place that did not. Both are 0 if there is no such pair. */
  uint32_t wasteful_call, needing_call;
};

struct ctx_sites;

/* `metrics` are the two that count exact waste; either may be CTX_NO_METRIC. */
struct ctx_sites *ctx_sites_gather(const struct ctx_selection *selection,
                                   const struct ctx_tree *tree, const uint32_t metrics[2]);
void ctx_sites_free(struct ctx_sites *sites);

/* The site of a context that some row blames. */
struct ctx_site ctx_site_at(const struct ctx_sites *sites, uint32_t context);

#endif
