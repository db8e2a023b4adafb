/* html.c: one page that needs no other file: the viewer, with the profile's sections inside it. */
#include "common/report/names.h"
#include "common/report/notes.h"
#include "config.h"
#include "ctxsan/export/html_page.h"

enum { BLIND_SPOTS = 200 };

/* From tools/viewer/Bundle.cmake: the page before its data, and after. */
extern const char ctx_viewer_head[], ctx_viewer_tail[];

static void put_caveats(struct ctx_html_page *page) {
  const struct ctx_profile *p = page->view.profile;
  ctx_json(page->json, "losses:[");
  for (uint32_t i = 0; i < p->loss_count; i++)
    ctx_json(page->json, "[%s %lu %s]", p->strings[p->losses[i].name], p->losses[i].count,
             p->strings[p->losses[i].advice]);
  ctx_json(page->json, "] notes:[");
  struct ctx_notes notes = ctx_notes_of(&page->view.tree);
  for (uint32_t i = 0; i < notes.count; i++)
    ctx_json(page->json, "%s", notes.list[i].text);
  ctx_json(page->json, "] unusedSuppressions:[");
  struct ctx_suppressions unused = ctx_unused_suppressions(&page->view);
  for (const struct ctx_suppression *r = unused.rules; r < unused.rules + unused.count; r++)
    ctx_json(page->json, "[%s %u %s]", r->path, r->path_line, r->written);
  ctx_json(page->json, "] blindSpots:{count:%u rows:[", p->blind_spot_count);
  const struct ctx_profile_blind_spot *spots = ctx_ranked_blind_spots(page->view.arena, p);
  for (uint32_t i = 0; i < p->blind_spot_count && i < ctx_html_budget(page, BLIND_SPOTS); i++)
    ctx_json(page->json, "[%s %lu]", ctx_short_name(page->view.arena, p->strings[spots[i].name]),
             spots[i].calls);
  ctx_json(page->json, "]}");
}

static void put_run(struct ctx_html_page *page) {
  const struct ctx_profile *p = page->view.profile;
  ctx_json(page->json, "{version:%s processes:%u threads:%u contexts:%u", CTX_VERSION, p->processes,
           p->threads, p->context_count - 1);
  if (page->view.options->one_thread)
    ctx_json(page->json, "thread:%u", page->view.options->thread);
  ctx_json(page->json, "isFiltered:%u",
           (unsigned)(page->view.options->focus || page->view.options->ignore));
  ctx_json(page->json, "hasSource:%u command:[", (unsigned)!page->request->no_source);
  for (uint32_t i = 0; i < p->argument_count; i++)
    ctx_json(page->json, "%s", p->strings[p->arguments[i]]);
  ctx_json(page->json, "] properties:[");
  for (uint32_t i = 0; i < p->property_count; i++)
    ctx_json(page->json, "[%s %s]", p->strings[p->properties[i].name],
             p->strings[p->properties[i].value]);
  ctx_json(page->json, "]");
  put_caveats(page);
  ctx_json(page->json, "}");
}

/* The last two hold what the others have referred to. */
static const struct {
  const char *name;
  ctx_html_section *write;
} sections[] = {
    {"run", put_run},          {"findings", ctx_html_findings}, {"analyses", ctx_html_analyses},
    {"diff", ctx_html_diff},   {"timeline", ctx_html_timeline}, {"sources", ctx_html_sources},
    {"names", ctx_html_names},
};

void ctx_export_html(struct ctx_export *e) {
  struct ctx_html_page page = {.view = e->view, .request = e};
  ctx_out_string(e->view.out, ctx_viewer_head);
  for (size_t i = 0; i < sizeof sections / sizeof *sections; i++) {
    const char *opening = ctx_arena_format(
        page.view.arena, "<script type=\"application/json\" id=\"data-%s\">", sections[i].name);
    page.json = &(struct ctx_json){.out = e->view.out, .is_in_html = true, .opening = opening};
    sections[i].write(&page);
    if (!page.json->opening)
      ctx_out_string(e->view.out, "</script>\n");
  }
  ctx_out_string(e->view.out, ctx_viewer_tail);
}
