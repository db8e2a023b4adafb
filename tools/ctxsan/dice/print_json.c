/* print_json.c: the Dicer's results for scripts. docs/dicer.md lists the keys. */
#include "ctxsan/dice/dicer.h"
#include "lib/profile/json_parts.h"

static void put_chunk(struct ctx_json *json, const struct ctx_profile *p,
                      const struct ctx_chunk *chunk) {
  ctx_json(json, "\n{accesses:%lu thread:%u miss_ratio:%f reuse_potential:%f", chunk->accesses,
           chunk->thread, ctx_miss_ratio(chunk), ctx_reuse_potential(chunk));
  ctx_json(json, "branches:%lu misprediction_ratio:%f", chunk->branches,
           ctx_misprediction_ratio(chunk));
  ctx_json_path(json, "path", p, chunk->context);
  ctx_json(json, "}");
}

static void put_hypothesis(struct ctx_json *json, const struct ctx_profile *p,
                           const struct ctx_hypothesis *h) {
  ctx_json(json, "\n{cause:%s verdict:%s decided_by:%s gain:%.4f", ctx_cause_names[h->cause],
           ctx_verdict_names[h->verdict], h->timing.subject ? "hardware" : "model", h->gain);
  ctx_json_path(json, "path", p, h->context);
  if (h->other)
    ctx_json_path(json, "evicted_by", p, h->other);
  if (h->object)
    ctx_json_object(json, p, h->object, false);
  else
    ctx_json(json, "\nobject:null");
  ctx_json(json, "\nchange:%s \nevidence:%s", h->change, h->evidence);
  if (h->state)
    ctx_json(json, "\nstate:%s", h->state);
  if (h->timing.subject)
    ctx_json(json, "\ntiming:{subject:%s clock:%s runs:%u gain:%.4f low:%.4f high:%.4f}",
             h->timing.subject, h->timing.clock, h->timing.runs, h->timing.gain, h->timing.low,
             h->timing.high);
  ctx_json(json, "}");
}

void ctx_dicer_print_json(struct ctx_dicer *dicer) {
  const struct ctx_profile *p = dicer->view.profile;
  const struct ctx_survey *survey = &dicer->survey;
  char cache[CTX_GEOMETRY_TEXT];
  ctx_geometry_format(&survey->trace.geometry, cache);
  struct ctx_json json = {.out = dicer->view.out};
  ctx_json(&json, "{");
  ctx_json_run(&json, &dicer->view);
  ctx_json(&json, "\ncache:%s accesses:%lu branches:%lu seed:%u \nuntested:[", cache,
           survey->total.accesses, survey->total.branches, dicer->options->seed);
  for (uint32_t i = 0; i < dicer->note_count; i++)
    ctx_json(&json, "%s", dicer->notes[i]);
  ctx_json(&json, "] \nchunks:[");
  for (uint32_t i = 0; i < survey->chunk_count; i++)
    put_chunk(&json, p, &survey->chunks[i]);
  ctx_json(&json, "] \ndifferences:[");
  for (uint32_t i = 0; i < dicer->difference_count; i++) {
    const struct ctx_difference *difference = &dicer->differences[i];
    ctx_json(&json, "\n{fast_cycles:%.0f slow_cycles:%.0f", difference->fast, difference->slow);
    ctx_json_path(&json, "path", p, difference->context);
    ctx_json(&json, "}");
  }
  ctx_json(&json, "] \nhypotheses:[");
  for (uint32_t i = 0; i < dicer->hypothesis_count; i++)
    put_hypothesis(&json, p, &dicer->hypotheses[i]);
  ctx_json(&json, "]\n}");
}
