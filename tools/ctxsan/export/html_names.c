/* html_names.c: the files, functions, places and objects that the page's sections refer to. */
#include "common/report/names.h"
#include "common/report/phrases.h"
#include "ctxsan/export/html_page.h"

#include <string.h>

enum { LONGEST_NAME = 600, INNER_FRAMES = 64, OUTER_FRAMES = 16, ENTRY_SIZE = 28 };

#define CALLER_WEIGHT 0.01 /* A caller's source matters less than that of the access. */

static const char *string_at(const struct ctx_html_page *page, uint32_t string) {
  return page->view.profile->strings[string];
}

/* Returns whether it was new. */
static bool enlist(struct ctx_html_page *page, struct ctx_html_list *list, uint64_t key,
                   uint32_t id, uint32_t *number) {
  uint64_t *known = ctx_map_at(page->view.arena, &list->numbers, key);
  bool is_new = !*known;
  if (is_new) {
    *CTX_PUSH(page->view.arena, list->ids, list->count) = id;
    *known = list->count;
    page->names_size += ENTRY_SIZE;
  }
  *number = (uint32_t)*known;
  return is_new;
}

uint64_t ctx_html_text_size(const char *text, size_t length) {
  uint64_t size = strlen("\"\",");
  for (const unsigned char *c = (const unsigned char *)text; length--; c++)
    size += *c < ' ' || *c > '~' || *c == '<' ? strlen("\\u003c") : 1 + (*c == '"' || *c == '\\');
  return size;
}

static void charge(struct ctx_html_page *page, uint32_t string) {
  const char *text = string_at(page, string);
  page->names_size += ctx_html_text_size(text, strnlen(text, LONGEST_NAME));
}

uint32_t ctx_html_file(struct ctx_html_page *page, uint32_t string) {
  uint32_t number = 0;
  if (string && enlist(page, &page->files, string, string, &number))
    charge(page, string);
  return number;
}

uint32_t ctx_html_function(struct ctx_html_page *page, uint32_t function) {
  uint32_t number = 0;
  if (function && enlist(page, &page->functions, function, function, &number)) {
    charge(page, page->view.profile->functions[function].name);
    ctx_html_file(page, page->view.profile->functions[function].file);
  }
  return number;
}

uint32_t ctx_html_place(struct ctx_html_page *page, uint32_t context) {
  const struct ctx_profile_context *c = &page->view.profile->contexts[context];
  uint64_t key = ctx_hash(ctx_hash(ctx_place(c, true), ctx_pair(c->function, c->flags)), c->note);
  uint32_t number = 0;
  if (context && enlist(page, &page->places, key, context, &number)) {
    ctx_html_function(page, c->function);
    ctx_html_file(page, c->file);
    charge(page, c->note);
    ctx_html_quote(page, context, 0); /* Any place can be chosen, and then shows its source. */
  }
  return number;
}

uint32_t ctx_html_object(struct ctx_html_page *page, uint32_t object) {
  const struct ctx_profile_object *o = &page->view.profile->objects[object];
  uint64_t key = ctx_hash(ctx_hash(0, ctx_pair(o->kind, o->name)), o->allocated);
  uint32_t number = 0;
  if (object && enlist(page, &page->objects, key, object, &number)) {
    charge(page, o->name);
    charge(page, page->view.tree.origins[object].type);
    ctx_html_place(page, page->view.tree.origins[object].site);
    /* A dry run lists the places of its path, and measures it. */
    struct ctx_out nowhere = ctx_out_to(-1, NULL, 0);
    struct ctx_json *json = page->json;
    page->json = &(struct ctx_json){.out = &nowhere, .is_in_html = true};
    ctx_html_put_path(page, o->allocated, CALLER_WEIGHT);
    page->json = json;
    page->names_size += nowhere.total;
  }
  return number;
}

void ctx_html_put_path(struct ctx_html_page *page, uint32_t context, double weight) {
  const struct ctx_profile_context *contexts = page->view.profile->contexts;
  uint32_t depth = 0, site = page->view.tree.sites[context];
  for (uint32_t frame = context; frame; frame = contexts[frame].parent)
    depth++;
  ctx_json(page->json, "[");
  for (uint32_t i = 0; i < depth; i++, context = contexts[context].parent) {
    bool is_shown = i < INNER_FRAMES || depth - i <= OUTER_FRAMES;
    if (!is_shown && i != INNER_FRAMES)
      continue;
    ctx_json(page->json, "%u", is_shown ? ctx_html_place(page, context) : 0);
    if (is_shown && page->view.tree.sites[context] == context)
      ctx_html_quote(page, context, context == site ? weight : weight * CALLER_WEIGHT);
  }
  ctx_json(page->json, "]");
}

static void put_access(struct ctx_html_page *page, const char *key, uint32_t context, double weight,
                       bool whole_path) {
  if (!context)
    return;
  ctx_json(page->json, "%s:", key);
  if (whole_path) {
    ctx_html_put_path(page, context, weight);
    return;
  }
  ctx_json(page->json, "[%u]", ctx_html_place(page, context));
  ctx_html_quote(page, context, weight);
}

void ctx_html_put_pair(struct ctx_html_page *page, const struct ctx_profile_row *row, double weight,
                       bool whole_paths) {
  put_access(page, "path", row->context, weight, whole_paths);
  put_access(page, "earlier", row->earlier, weight, whole_paths);
  uint32_t field = page->view.profile->objects[row->object].field;
  if (row->object)
    ctx_json(page->json, "object:%u", ctx_html_object(page, row->object));
  if (field)
    ctx_json(page->json, "field:%s owner:%s", string_at(page, field),
             string_at(page, ctx_html_owner(page, row->object)));
  if (row->scope)
    ctx_json(page->json, "scope:%u sameIteration:%u", ctx_html_place(page, row->scope),
             row->flags & CTX_ROW_SAME_ITERATION);
}

static const char *clipped(const struct ctx_html_page *page, const char *name) {
  name = ctx_html_text(name);
  return strnlen(name, LONGEST_NAME) < LONGEST_NAME
             ? name
             : ctx_arena_format(page->view.arena, "%.*s...", LONGEST_NAME, name);
}

static void put_object(struct ctx_html_page *page, uint32_t object) {
  const struct ctx_profile_object *o = &page->view.profile->objects[object];
  struct ctx_origin origin = page->view.tree.origins[object];
  ctx_json(page->json, "[%s %s %s %u", ctx_object_kind_name(o->kind),
           clipped(page, string_at(page, o->name)), clipped(page, string_at(page, origin.type)),
           ctx_html_place(page, origin.site));
  ctx_html_put_path(page, o->allocated, 0);
  ctx_json(page->json, "]");
}

static const char *note_of(const struct ctx_html_page *page, uint32_t context) {
  const struct ctx_tree *tree = &page->view.tree;
  bool is_loop = tree->profile->contexts[context].flags & CTXSAN_CONTEXT_LOOP;
  return is_loop ? ctx_vectorizing_phrase(tree, context) : ctx_tree_callee(tree, context);
}

static void put_place(struct ctx_html_page *page, uint32_t context) {
  const struct ctx_profile_context *c = &page->view.profile->contexts[context];
  ctx_json(page->json, "[%u %u %u %u %s]", ctx_html_function(page, c->function),
           ctx_html_file(page, c->file), c->line, c->column, clipped(page, note_of(page, context)));
}

static void put_function(struct ctx_html_page *page, uint32_t function) {
  const struct ctx_profile_function *f = &page->view.profile->functions[function];
  const char *name = string_at(page, f->name);
  const char *shortened = *name ? ctx_short_name(page->view.arena, name) : "<unknown>";
  ctx_json(page->json, "[%s %s %u %u %s %u]", clipped(page, shortened),
           strcmp(name, shortened) ? clipped(page, name) : "", ctx_html_file(page, f->file),
           f->line, f->file ? "" : clipped(page, ctx_base_name(string_at(page, f->module))),
           (unsigned)page->view.tree.library[function]);
}

static void put_file(struct ctx_html_page *page, uint32_t string) {
  ctx_json(page->json, "%s", clipped(page, string_at(page, string)));
}

static void put_list(struct ctx_html_page *page, const char *key, const struct ctx_html_list *list,
                     void (*put_entry)(struct ctx_html_page *, uint32_t)) {
  ctx_json(page->json, "%s:[", key);
  put_entry(page, 0);
  for (uint32_t i = 0; i < list->count; i++)
    put_entry(page, list->ids[i]);
  ctx_json(page->json, "]");
}

void ctx_html_names(struct ctx_html_page *page) {
  ctx_json(page->json, "{");
  put_list(page, "objects", &page->objects, put_object);
  put_list(page, "places", &page->places, put_place);
  put_list(page, "functions", &page->functions, put_function);
  put_list(page, "files", &page->files, put_file);
  ctx_json(page->json, "}");
}
