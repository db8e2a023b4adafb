/* accesses.h: what the guides to wasted loads and stores have in common. docs/reports.md gives the
 * reasons for the weights. */
#ifndef CTX_REPORT_GUIDES_ACCESSES_H
#define CTX_REPORT_GUIDES_ACCESSES_H

#include "report/guides.h"

#define CTX_STORE_WEIGHT 4.0

/* Whether the access was made by a function with `part` in its name. */
bool ctx_made_by(struct ctx_access access, const char *part);
bool ctx_fills(struct ctx_access access);
bool ctx_clears(struct ctx_access access);
bool ctx_copies(struct ctx_access access);

/* The factor for waste that is cheap, approximate or deliberate. */
double ctx_discount(const struct ctx_evidence *evidence, struct ctx_access blamed);

/* Why the usual cures do not apply, or null if they do. */
const char *ctx_caution(const struct ctx_evidence *evidence);

extern const char ctx_store_once[];

#endif
