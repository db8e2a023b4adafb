/* advice.c: what <ctxsan/advice.h> lets an advisor ask. */
#include "ctxsan/advice.h"

#include "common/report/amounts.h"
#include "common/report/dominant.h"
#include "common/report/evidence.h"
#include "common/report/phrases.h"

#include <string.h>

/* So that 87.5% wasted and the rest do not both round up. */
#define JUST_UNDER_ONE (1 - 1e-9)

#define CYCLE_NANOSECONDS 0.28

static struct ctx_tree *tree_of(const struct ctxsan_evidence *e) { return e->assessor->tree; }
static struct ctx_arena *arena_of(const struct ctxsan_evidence *e) { return tree_of(e)->arena; }

uint64_t ctxsan_count(const struct ctxsan_evidence *e, const char *name) {
  uint32_t metric = ctx_find_metric(e->assessor->selection, name);
  return metric == CTX_NO_METRIC ? 0 : e->values[metric];
}

const char *ctxsan_run_property(const struct ctxsan_evidence *e, const char *name) {
  return ctx_profile_property(tree_of(e)->profile, name);
}

bool ctxsan_made_by(struct ctxsan_instruction instruction, const char *part) {
  return *instruction.callee && strstr(instruction.callee, part);
}

struct ctxsan_context_facts ctxsan_facts_at(const struct ctxsan_evidence *e, uint32_t context) {
  const struct ctx_tree *tree = tree_of(e);
  const struct ctx_profile_context *c = &tree->profile->contexts[context];
  return (struct ctxsan_context_facts){.caller = c->parent,
                                       .user = tree->sites[context],
                                       .loop = c->loop,
                                       .function = c->function,
                                       .flags = c->flags,
                                       .note = tree->profile->strings[c->note],
                                       .is_in_library = ctx_tree_in_library(tree, context),
                                       .is_long_search = tree->is_long_search[context]};
}

uint32_t ctxsan_receiver(const struct ctxsan_evidence *e) {
  static const double least_time = 0.001;
  const struct ctx_tree *tree = tree_of(e);
  const struct ctx_profile *p = tree->profile;
  const struct ctx_profile_context *argument = &p->contexts[tree->sites[e->blamed]];
  uint32_t found = 0, column = 0;
  for (uint32_t i = argument->parent + 1; e->time >= least_time && i < p->context_count; i++) {
    uint32_t at = p->contexts[i].parent;
    const struct ctx_profile_context *call = &p->contexts[at];
    if (call->parent == argument->parent && call->line == argument->line &&
        call->function == argument->function && call->column > column &&
        call->column < argument->column && !ctx_tree_in_library(tree, i) &&
        !(p->functions[p->contexts[i].function].flags & CTX_FUNCTION_UNINSTRUMENTED) &&
        !strstr(p->strings[p->functions[p->contexts[i].function].name], "::~"))
      found = i, column = call->column;
  }
  return found;
}

double ctxsan_time_share(const struct ctxsan_evidence *e, uint32_t context) {
  return ctx_tree_time_share(tree_of(e), context);
}

double ctxsan_nanoseconds(const struct ctxsan_evidence *e, double nanoseconds) {
  return nanoseconds / e->assessor->run;
}

double ctxsan_stall(const struct ctxsan_evidence *e, const char *name, double cycles) {
  const struct ctx_selection *s = e->assessor->selection;
  uint32_t metric = ctx_find_metric(s, name);
  if (metric == CTX_NO_METRIC)
    return 0;
  double each = cycles * CYCLE_NANOSECONDS;
  return each * (double)e->values[metric] / (e->assessor->run + each * (double)s->totals[metric]);
}

double ctxsan_loop_share(const struct ctxsan_evidence *e, uint32_t loop) {
  return ctx_tree_loop_share(tree_of(e), loop);
}

struct ctxsan_object_info ctxsan_object_facts(const struct ctxsan_evidence *e, uint32_t object) {
  const struct ctx_profile *p = tree_of(e)->profile;
  const struct ctx_profile_object *o = &p->objects[object];
  return (struct ctxsan_object_info){o->kind, o->name ? p->strings[o->name] : NULL, o->allocated,
                                     o->field ? p->strings[o->field] : NULL};
}

uint32_t ctxsan_earlier_object(const struct ctxsan_evidence *e) {
  const struct ctx_selection *s = e->assessor->selection;
  if (!e->row.object || e->values[s->rank] < s->totals[s->rank] / 1000)
    return 0;
  uint32_t object = 0;
  uint64_t most = 0;
  for (uint32_t i = 0; i < s->analysis->row_count; i++)
    if (s->analysis->rows[i].context == e->row.earlier) {
      uint64_t value = s->analysis->values[(size_t)i * s->analysis->metric_count + s->rank];
      if (value >= most)
        most = value, object = s->analysis->rows[i].object;
    }
  return object;
}

struct ctxsan_dominant ctxsan_dominant_value(const struct ctxsan_evidence *e) {
  struct ctx_dominant found = ctx_dominant_at(e->assessor->selection, e->row.context);
  return (struct ctxsan_dominant){.share = found.share,
                                  .text = ctx_value_text(arena_of(e), found.value),
                                  .operand = found.value.operand,
                                  .operands = found.operands,
                                  .is_zero = found.is_zero,
                                  .is_argument = found.is_argument};
}

const char *ctxsan_say(const struct ctxsan_evidence *e, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *text = ctx_arena_vformat(arena_of(e), format, arguments);
  va_end(arguments);
  return text;
}

const char *ctxsan_line(const struct ctxsan_evidence *e, uint32_t context) {
  return ctx_place_phrase(tree_of(e), context);
}

const char *ctxsan_user_line(const struct ctxsan_evidence *e, uint32_t context) {
  return ctxsan_line(e, tree_of(e)->sites[context]);
}

const char *ctxsan_function_name(const struct ctxsan_evidence *e, uint32_t context) {
  return ctx_function_phrase(tree_of(e), context);
}

const char *ctxsan_object_name(const struct ctxsan_evidence *e, uint32_t object,
                               const char *otherwise) {
  return ctx_object_phrase(tree_of(e), object, otherwise);
}

const char *ctxsan_with_needed_part(const struct ctxsan_evidence *e, const char *advice,
                                    const char *why) {
  const struct ctxsan_site_totals *site = &e->site;
  if (site->needed_share > 0)
    advice = ctxsan_say(e, "%s Keep the %s that %s.", advice,
                        ctx_percent(arena_of(e), site->needed_share * JUST_UNDER_ONE), why);
  if (!site->is_exact)
    return ctxsan_say(e, "%s The profile is incomplete, so %s may be needed.", advice,
                      site->needed_share > 0 ? "more" : "some");
  if (!site->wasteful_call)
    return advice;
  const char *needing = ctxsan_user_line(e, site->needing_call);
  const char *wasteful = ctxsan_user_line(e, site->wasteful_call);
  return strcmp(needing, wasteful)
             ? ctxsan_say(e, "%s The call at %s needs it, and the one at %s never did.", advice,
                          needing, wasteful)
             : ctxsan_say(e, "%s One call at %s needs it, and another there never did.", advice,
                          needing);
}
