/* phrases.h: how a sentence names the things in a profile. The text lives in the tree's arena, and
 * is not yet made printable. */
#ifndef CTX_REPORT_PHRASES_H
#define CTX_REPORT_PHRASES_H

#include "report/tree.h"
#include "support/out.h"

/* "put" */
const char *ctx_function_phrase(const struct ctx_tree *tree, uint32_t context);

/* "app.c:6", or the module of a frame with no file. */
const char *ctx_place_phrase(const struct ctx_tree *tree, uint32_t context);

/* "`table`", "field `next` of the block allocated at app.c:3"; `otherwise` for no object. */
const char *ctx_object_phrase(const struct ctx_tree *tree, uint32_t object, const char *otherwise);

#endif
