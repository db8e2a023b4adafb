/* accesses.h: what the guides to wasted loads and stores have in common. docs/reports.md gives the
 * reasons for the weights. */
#ifndef CTX_COMMON_REPORT_GUIDES_ACCESSES_H
#define CTX_COMMON_REPORT_GUIDES_ACCESSES_H

#include "common/report/guides.h"

/* Whether the access was made by a function with `part` in its name. */
bool ctx_made_by(struct ctx_access access, const char *part);
bool ctx_fills(struct ctx_access access);
bool ctx_clears(struct ctx_access access);
bool ctx_copies(struct ctx_access access);

/* The factor for waste that is cheap, approximate or deliberate. */
double ctx_discount(const struct ctx_evidence *evidence, struct ctx_access blamed);

double ctx_weigh_store(const struct ctx_evidence *evidence, struct ctx_access wasted);

/* Whether the access or its partner is volatile or atomic, and so may have a purpose that the
 * counts do not show. */
bool ctx_is_deliberate(const struct ctx_evidence *evidence);
/* Whether the usual cures apply. If not, the caution says why, or is null for chance waste. `why`
 * is as for ctx_with_needed_part. */
bool ctx_is_curable(const struct ctx_evidence *evidence);
const char *ctx_caution(const struct ctx_evidence *evidence, const char *why);
/* Whether they fail only because a fair part of the site's accesses is not wasted. */
bool ctx_is_partial(const struct ctx_evidence *evidence);

/* "All" or "Most"; or "On this path, most", if that is not so of the whole site. */
const char *ctx_most(const struct ctx_evidence *evidence);
/* "zeroing", "fill" or "copy"; null for any other store. */
const char *ctx_store_noun(struct ctx_access access);

const char *ctx_its_object(const struct ctx_evidence *evidence, const char *otherwise);
/* " in `table`", or "" if the object is not known. */
const char *ctx_at_object(const struct ctx_evidence *evidence, const char *preposition);
/* " Or, if the pointers never overlap, mark `out` restrict."; or "" if that has no support. */
const char *ctx_or_restrict(const struct ctx_evidence *evidence, struct ctx_access access);

/* For a single store in the standard library, which the user cannot change; else null. */
const char *ctx_advise_library(const struct ctx_evidence *evidence, struct ctx_access blamed);

const char *ctx_store_once(const struct ctx_evidence *evidence, const char *when);

#endif
