/* html_page.h: what the parts of the HTML export share.
 *
 * The page is tools/viewer, and its data are sections of JSON, which tools/viewer/types.d.ts
 * describes. Every count is worked out here from the whole profile, so a page that has no room for
 * a small row is still exact in the rows that it has. */
#ifndef CTX_CTXSAN_EXPORT_HTML_PAGE_H
#define CTX_CTXSAN_EXPORT_HTML_PAGE_H

#include "ctxsan/export/formats.h"
#include "lib/profile/json.h"

/* Things of the profile that the sections refer to by number, from 1. */
struct ctx_html_list {
  struct ctx_map numbers;
  uint32_t *ids;
  uint32_t count;
};

struct ctx_html_page {
  struct ctx_view view;
  struct ctx_json *json; /* The section at hand. */
  const struct ctx_export *request;
  struct ctx_html_list files, functions, places, objects;
  uint64_t names_size;   /* About what those lists will add to the page. */
  struct ctx_map quoted; /* From a file and a line to how much its source is wanted. */
};

/* A section writes one JSON value, or nothing if the profile has nothing for it. To add a view
 * with its own data, list its section in html.c and its module in tools/viewer/main.js. */
typedef void ctx_html_section(struct ctx_html_page *page);
ctx_html_section ctx_html_findings, ctx_html_analyses, ctx_html_diff, ctx_html_timeline,
    ctx_html_sources, ctx_html_names;

/* The page's texts are never null. */
static inline const char *ctx_html_text(const char *text) { return text ? text : ""; }

/* The bytes of the page so far, with the names that are still to be written. */
static inline uint64_t ctx_html_size(const struct ctx_html_page *page) {
  return page->view.out->total + page->names_size;
}

/* No less than a string takes in the page, with its quotes, its comma and its escapes. */
uint64_t ctx_html_text_size(const char *text, size_t length);

/* A pair counts at its wasted access, beside the base metric of which it is a share. */
static inline bool ctx_html_charges_earlier(const struct ctx_html_page *page,
                                            const struct ctx_selection *s) {
  return page->view.options->earlier || s->analysis->flags & CTX_ANALYSIS_BLAMES_EARLIER;
}

/* How many bytes or rows a part of the page may take. */
static inline uint64_t ctx_html_budget(const struct ctx_html_page *page, uint64_t by_default) {
  return page->view.options->all ? (uint64_t)1 << 48 : by_default;
}

/* Each gives the page's number for an index of the profile, and 0 for 0. A place is a context
 * without its callers, and an object is a whole one, without its field. */
uint32_t ctx_html_file(struct ctx_html_page *page, uint32_t string);
uint32_t ctx_html_function(struct ctx_html_page *page, uint32_t function);
uint32_t ctx_html_place(struct ctx_html_page *page, uint32_t context);
uint32_t ctx_html_object(struct ctx_html_page *page, uint32_t object);

/* What has an object's field, as a string: a variable, or else a struct; or 0. */
static inline uint32_t ctx_html_owner(const struct ctx_html_page *page, uint32_t object) {
  const struct ctx_profile_object *o = &page->view.profile->objects[object];
  return o->name ? o->name : o->type ? o->type : page->view.tree.origins[object].type;
}

/* Asks for the source around a context. `weight` is the share of some total that is at stake. */
void ctx_html_quote(struct ctx_html_page *page, uint32_t context, double weight);

/* Writes a list of places, innermost first, and quotes them. 0 stands for a long path's middle. */
void ctx_html_put_path(struct ctx_html_page *page, uint32_t context, double weight);

/* Writes the members of a Pair: a row's paths, object and scope. */
void ctx_html_put_pair(struct ctx_html_page *page, const struct ctx_profile_row *row, double weight,
                       bool whole_paths);

/* Writes the members of an Analysis that are not tables. */
void ctx_html_describe(struct ctx_html_page *page, const struct ctx_selection *selection);

/* Writes a list with a value for each metric, less the final zeros. */
void ctx_html_put_values(struct ctx_html_page *page, const struct ctx_selection *selection,
                         const uint64_t *values);

#endif
