/* phrases.h: how a sentence names the things in a profile. The text lives in the tree's arena, and
 * is not yet made printable. */
#ifndef CTX_COMMON_REPORT_PHRASES_H
#define CTX_COMMON_REPORT_PHRASES_H

#include "common/report/tree.h"
#include "common/support/out.h"

/* "put" */
const char *ctx_function_phrase(const struct ctx_tree *tree, uint32_t context);

/* "app.c:6", or the module of a frame with no file. */
const char *ctx_place_phrase(const struct ctx_tree *tree, uint32_t context);

/* "`table`", "field `next` of the block allocated at app.c:3"; `otherwise` for no object. */
const char *ctx_object_phrase(const struct ctx_tree *tree, uint32_t object, const char *otherwise);

/* Whether a loop was vectorised is not known if link-time optimisation was still to come. */
bool ctx_is_vectorizing_known(const struct ctx_profile *profile, uint32_t loop);
/* Why the compiler did not vectorise a loop; or null. */
const char *ctx_loop_remark(const struct ctx_profile *profile, uint32_t loop);
/* "vectorised", "not vectorised: " and why; or "" if it is not known. */
const char *ctx_vectorizing_phrase(const struct ctx_tree *tree, uint32_t loop);

#endif
