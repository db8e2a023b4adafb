/* access_advice.h: what the advice on wasted loads and stores has in common. */
#ifndef CTX_COMMON_REPORT_GUIDES_ACCESSES_H
#define CTX_COMMON_REPORT_GUIDES_ACCESSES_H

#include "ctxsan/advice.h"

bool ctx_fills(struct ctxsan_instruction access);
bool ctx_clears(struct ctxsan_instruction access);
bool ctx_copies(struct ctxsan_instruction access);

/* The factor for waste that is deliberate, or only some of what its site does. */
double ctx_discount(const struct ctxsan_evidence *evidence);

double ctx_store_gain(const struct ctxsan_evidence *evidence, struct ctxsan_instruction wasted);

/* Whether the access or its partner is volatile or atomic, and so may have a purpose that the
 * counts do not show. */
bool ctx_is_deliberate(const struct ctxsan_evidence *evidence);
/* Whether the usual cures apply. If not, the caution says why, or is null for chance waste. `why`
 * is as for ctxsan_with_needed_part. */
bool ctx_is_curable(const struct ctxsan_evidence *evidence);
const char *ctx_caution(const struct ctxsan_evidence *evidence, const char *why);
/* Whether they fail only because a fair part of the site's accesses is not wasted. */
bool ctx_is_partial(const struct ctxsan_evidence *evidence);

/* "All" or "Most"; or "On this path, most", if that is not so of the whole site. */
const char *ctx_most(const struct ctxsan_evidence *evidence);
/* "zeroing", "fill" or "copy"; null for any other store. */
const char *ctx_store_noun(struct ctxsan_instruction access);

/* " in `table`", or "" if the object is not known. */
const char *ctx_at_object(const struct ctxsan_evidence *evidence, const char *preposition);
/* " Or, if the pointers never overlap, mark `out` restrict."; or "" if that has no support. */
const char *ctx_or_restrict(const struct ctxsan_evidence *evidence,
                            struct ctxsan_instruction access);

/* For a single store in the standard library, which the user cannot change; else null. */
const char *ctx_advise_library(const struct ctxsan_evidence *evidence,
                               struct ctxsan_instruction blamed);

const char *ctx_store_once(const struct ctxsan_evidence *evidence, const char *when);

#endif
