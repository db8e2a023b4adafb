#include "common/report/phrases.h"

#include "common/report/names.h"

const char *ctx_function_phrase(const struct ctx_tree *tree, uint32_t context) {
  const struct ctx_profile *p = tree->profile;
  const char *name = p->strings[p->functions[p->contexts[context].function].name];
  return *name ? ctx_short_name(tree->arena, name) : "<unknown>";
}

const char *ctx_place_phrase(const struct ctx_tree *tree, uint32_t context) {
  const struct ctx_profile *p = tree->profile;
  const struct ctx_profile_context *c = &p->contexts[context];
  const char *file = ctx_base_name(p->strings[c->file]);
  if (*file)
    return c->line ? ctx_arena_format(tree->arena, "%s:%u", file, c->line) : file;
  const char *module = p->strings[p->functions[c->function].module];
  return ctx_arena_format(tree->arena, "(%s)", *module ? ctx_base_name(module) : "no source");
}

const char *ctx_object_phrase(const struct ctx_tree *tree, uint32_t object, const char *otherwise) {
  const struct ctx_profile *p = tree->profile;
  const struct ctx_profile_object *o = &p->objects[object];
  uint32_t site = tree->origins[object].site;
  if (!o->name && !site)
    return otherwise;
  const char *whole;
  if (o->name)
    whole = ctx_arena_format(tree->arena, "`%s`", p->strings[o->name]);
  else if (o->kind == CTXSAN_OBJECT_STACK)
    whole = ctx_arena_format(tree->arena, "a variable of %s", ctx_function_phrase(tree, site));
  else
    whole = ctx_arena_format(tree->arena, "the %s at %s",
                             o->kind == CTXSAN_OBJECT_MAPPING ? "mapping made" : "block allocated",
                             ctx_place_phrase(tree, site));
  return o->field ? ctx_arena_format(tree->arena, "field `%s` of %s", p->strings[o->field], whole)
                  : whole;
}

bool ctx_is_vectorizing_known(const struct ctx_profile *p, uint32_t loop) {
  const struct ctx_profile_context *c = &p->contexts[loop];
  return c->flags & CTXSAN_CONTEXT_VECTORIZED || c->note ||
         !(p->functions[c->function].flags & CTX_FUNCTION_LTO);
}

const char *ctx_loop_remark(const struct ctx_profile *p, uint32_t loop) {
  const struct ctx_profile_context *c = &p->contexts[loop];
  return c->note && !(c->flags & CTXSAN_CONTEXT_VECTORIZED) ? p->strings[c->note] : NULL;
}

const char *ctx_vectorizing_phrase(const struct ctx_tree *tree, uint32_t loop) {
  const struct ctx_profile *p = tree->profile;
  if (!ctx_is_vectorizing_known(p, loop))
    return "";
  if (p->contexts[loop].flags & CTXSAN_CONTEXT_VECTORIZED)
    return "vectorised";
  const char *remark = ctx_loop_remark(p, loop);
  return remark ? ctx_arena_format(tree->arena, "not vectorised: %s", remark) : "not vectorised";
}
