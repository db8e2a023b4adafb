/* html_timeline.c: the chunks of a profile's trace, and what the Dicer's model makes of it. */
#include "ctxsan/dice/dicer.h"
#include "ctxsan/export/html_page.h"
#include "lib/command/cli.h"

#include <string.h>

static bool shows_trace(const struct ctx_view *view) {
  for (uint32_t i = 0; i < view->selection_count; i++)
    if (!strcmp(view->selections[i].name, "trace"))
      return true;
  return false;
}

static void put_chunks(struct ctx_html_page *page, const struct ctx_survey *survey) {
  for (uint32_t i = 0; i < survey->chunk_count; i++) {
    const struct ctx_chunk *chunk = &survey->chunks[i];
    ctx_json(page->json, "{accesses:%lu thread:%u misses:%.9f reuse:%.9f", chunk->accesses,
             chunk->thread, ctx_miss_ratio(chunk), ctx_reuse_potential(chunk));
    ctx_json(page->json, "mispredictions:%.9f region:%u path:", ctx_misprediction_ratio(chunk),
             survey->region_of[chunk->context]);
    ctx_html_put_path(page, chunk->context, 1.0 / survey->chunk_count);
    ctx_json(page->json, "}");
  }
}

static void put_causes(struct ctx_html_page *page, const struct ctx_dicer *dicer) {
  const struct ctx_hypothesis *all = dicer->hypotheses;
  for (uint32_t i = 0; i < dicer->hypothesis_count && all[i].verdict == CTX_CONFIRMED; i++) {
    ctx_json(page->json,
             "{cause:%s gain:%.9f change:%s evidence:%s path:", ctx_cause_names[all[i].cause],
             all[i].gain, ctx_html_text(all[i].change), ctx_html_text(all[i].evidence));
    ctx_html_put_path(page, all[i].context, all[i].gain);
    ctx_json(page->json, "}");
  }
}

void ctx_html_timeline(struct ctx_html_page *page) {
  if (page->request->path_count != 1 || !shows_trace(&page->view))
    return;
  struct ctx_dicer dicer;
  const char *error = ctx_dicer_init(&dicer, page->view.arena, page->view.profile,
                                     page->request->paths[0], &ctx_dice_defaults);
  if (error) {
    ctx_note("%s; the page has no timeline", error);
  } else {
    ctx_dice_splice(&dicer);
    ctx_dicer_conclude(&dicer);
    ctx_json(page->json, "{branches:%lu chunks:[", dicer.survey.total.branches);
    put_chunks(page, &dicer.survey);
    ctx_json(page->json, "] causes:[");
    put_causes(page, &dicer);
    ctx_json(page->json, "]}");
  }
  ctx_survey_close(&dicer.survey);
}
