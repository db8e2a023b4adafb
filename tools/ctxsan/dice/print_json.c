/* print_json.c: the Dicer's results for scripts. docs/dicer.md lists the keys. */
#include "ctxsan/dice/dicer.h"
#include "report/json.h"
#include "support/escape.h"

static void put_text(const struct ctx_view *v, const char *key, const char *text) {
  ctx_json_key(v, key);
  if (text)
    ctx_out_json_string(v->out, text);
  else
    ctx_out_string(v->out, "null");
}

static void put_path(const struct ctx_view *v, const char *key, uint32_t context) {
  ctx_json_key(v, key);
  ctx_json_path(v, context, CTX_BY_CONTEXT);
}

static void put_chunk(const struct ctx_view *v, const struct ctx_chunk *chunk) {
  ctx_out_format(
      v->out, "    {\"accesses\": %lu, \"thread\": %u, \"miss_ratio\": %f, \"reuse_potential\": %f",
      chunk->accesses, chunk->thread, ctx_miss_ratio(chunk), ctx_reuse_potential(chunk));
  ctx_out_format(v->out, ", \"branches\": %lu, \"misprediction_ratio\": %f", chunk->branches,
                 ctx_misprediction_ratio(chunk));
  put_path(v, "path", chunk->context);
  ctx_out_string(v->out, "}");
}

static void put_hypothesis(const struct ctx_dicer *dicer, const struct ctx_hypothesis *h) {
  const struct ctx_view *v = &dicer->view;
  ctx_out_format(
      v->out, "    {\"cause\": \"%s\", \"verdict\": \"%s\", \"decided_by\": \"%s\", \"gain\": %.4f",
      ctx_cause_names[h->cause], ctx_verdict_names[h->verdict],
      h->timing.subject ? "hardware" : "model", h->gain);
  put_path(v, "path", h->context);
  if (h->other)
    put_path(v, "evicted_by", h->other);
  ctx_json_key(v, "object");
  if (h->object)
    ctx_json_object(v, h->object, false);
  else
    ctx_out_string(v->out, "null");
  put_text(v, "change", h->change);
  put_text(v, "evidence", h->evidence);
  if (h->state)
    put_text(v, "state", h->state);
  if (h->timing.subject) {
    ctx_json_key(v, "timing");
    ctx_out_format(v->out,
                   "{\"subject\": \"%s\", \"clock\": \"%s\", \"runs\": %u, \"gain\": %.4f, "
                   "\"low\": %.4f, \"high\": %.4f}",
                   h->timing.subject, h->timing.clock, h->timing.runs, h->timing.gain,
                   h->timing.low, h->timing.high);
  }
  ctx_out_string(v->out, "}");
}

void ctx_dicer_print_json(struct ctx_dicer *dicer) {
  const struct ctx_view *v = &dicer->view;
  const struct ctx_survey *survey = &dicer->survey;
  char cache[CTX_GEOMETRY_TEXT];
  ctx_geometry_format(&survey->trace.geometry, cache);
  ctx_out_string(v->out, "{\n");
  ctx_json_run(v);
  ctx_json_caveats(v);
  ctx_out_format(v->out,
                 "  \"cache\": \"%s\", \"accesses\": %lu, \"branches\": %lu, \"seed\": %u,\n",
                 cache, survey->total.accesses, survey->total.branches, dicer->options->seed);
  ctx_out_string(v->out, "  \"untested\": [");
  for (uint32_t i = 0; i < dicer->note_count; i++) {
    ctx_out_string(v->out, i ? ", " : "");
    ctx_out_json_string(v->out, dicer->notes[i]);
  }
  ctx_out_string(v->out, "],\n  \"chunks\": [");
  for (uint32_t i = 0; i < survey->chunk_count; i++) {
    ctx_out_string(v->out, i ? ",\n" : "\n");
    put_chunk(v, &survey->chunks[i]);
  }
  ctx_out_string(v->out, "],\n  \"differences\": [");
  for (uint32_t i = 0; i < dicer->difference_count; i++) {
    const struct ctx_difference *difference = &dicer->differences[i];
    ctx_out_format(v->out, "%s    {\"fast_cycles\": %.0f, \"slow_cycles\": %.0f", i ? ",\n" : "\n",
                   difference->fast, difference->slow);
    put_path(v, "path", difference->context);
    ctx_out_string(v->out, "}");
  }
  ctx_out_string(v->out, "],\n  \"hypotheses\": [");
  for (uint32_t i = 0; i < dicer->hypothesis_count; i++) {
    ctx_out_string(v->out, i ? ",\n" : "\n");
    put_hypothesis(dicer, &dicer->hypotheses[i]);
  }
  ctx_out_string(v->out, "]\n}\n");
}
