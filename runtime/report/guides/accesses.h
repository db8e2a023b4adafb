/* accesses.h: what the guides to wasted loads and stores have in common. docs/reports.md gives the
 * reasons for the weights. */
#ifndef CTX_REPORT_GUIDES_ACCESSES_H
#define CTX_REPORT_GUIDES_ACCESSES_H

#include "report/guides.h"

/* Whether the access was made by a function with `part` in its name. */
bool ctx_made_by(struct ctx_access access, const char *part);
bool ctx_fills(struct ctx_access access);
bool ctx_clears(struct ctx_access access);
bool ctx_copies(struct ctx_access access);

/* The factor for waste that is cheap, approximate or deliberate. */
double ctx_discount(const struct ctx_evidence *evidence, struct ctx_access blamed);

double ctx_weigh_store(const struct ctx_evidence *evidence, struct ctx_access wasted);

/* Whether the usual cures apply. If not, the caution says why, or is null for chance waste. */
bool ctx_is_curable(const struct ctx_evidence *evidence);
const char *ctx_caution(const struct ctx_evidence *evidence);
/* Whether they fail only because a fair part of the site's accesses is not wasted. */
bool ctx_is_partial(const struct ctx_evidence *evidence);

#define CTX_SAY(evidence, ...) ctx_arena_format((evidence)->arena, __VA_ARGS__)

const char *ctx_its_object(const struct ctx_evidence *evidence, const char *otherwise);
/* " in `table`", or "" if the object is not known. */
const char *ctx_at_object(const struct ctx_evidence *evidence, const char *preposition);
/* "app.c:6": the user's line, if the context is in the standard library. */
const char *ctx_user_place(const struct ctx_evidence *evidence, uint32_t context);
/* "mark `out` restrict", for an access that has a pointer. */
const char *ctx_restrict_phrase(const struct ctx_evidence *evidence, struct ctx_access access);

const char *ctx_store_once(const struct ctx_evidence *evidence, const char *when);

#endif
