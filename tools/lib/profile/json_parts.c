#include "lib/profile/json_parts.h"

#include "common/report/notes.h"

enum { SCHEMA = 1 };

static const char *optional(const struct ctx_profile *p, uint32_t string) {
  return string ? p->strings[string] : NULL;
}

static void put_frame(struct ctx_json *json, const struct ctx_profile *p, uint32_t context,
                      enum ctx_report_by by) {
  const struct ctx_profile_context *c = &p->contexts[context];
  const struct ctx_profile_function *f = &p->functions[c->function];
  if (by == CTX_BY_FILE || by == CTX_BY_MODULE) {
    uint32_t file = by == CTX_BY_FILE ? c->file : 0;
    ctx_json(json, "{function:null file:%s module:%s}", optional(p, file),
             optional(p, file ? 0 : ctx_module_name(p, f)));
    return;
  }
  ctx_json(json, "{function:%s file:%s line:%u column:%u", p->strings[f->name],
           optional(p, by == CTX_BY_FUNCTION && f->file ? f->file : c->file),
           by == CTX_BY_FUNCTION ? f->line : c->line, by == CTX_BY_CONTEXT ? c->column : 0);
  if (f->flags & CTX_FUNCTION_UNINSTRUMENTED)
    ctx_json(json, "uninstrumented:true module:%s", optional(p, f->module));
  ctx_json(json, "}");
}

static void put_path(struct ctx_json *json, const struct ctx_profile *p, uint32_t context,
                     enum ctx_report_by by) {
  ctx_json(json, "[");
  for (; context; context = by == CTX_BY_CONTEXT ? p->contexts[context].parent : 0)
    put_frame(json, p, context, by);
  ctx_json(json, "]");
}

void ctx_json_frame(struct ctx_json *json, const char *key, const struct ctx_profile *p,
                    uint32_t context) {
  ctx_json(json, "%s:", key);
  put_frame(json, p, context, CTX_BY_CONTEXT);
}

void ctx_json_path(struct ctx_json *json, const char *key, const struct ctx_profile *p,
                   uint32_t context) {
  ctx_json(json, "\n%s:", key);
  put_path(json, p, context, CTX_BY_CONTEXT);
}

void ctx_json_metrics(struct ctx_json *json, const char *key, const struct ctx_selection *s,
                      const uint64_t *values, bool zeros) {
  ctx_json(json, "%s:{", key);
  for (uint32_t i = 0; i < s->analysis->metric_count; i++) {
    double real = ctx_real_value(s, values, i);
    if (!zeros && real == 0)
      continue;
    if (s->analysis->metrics[i].combine == CTXSAN_RATIO)
      ctx_json(json, "%s:%f", ctx_metric_name(s, i), real);
    else
      ctx_json(json, "%s:%lu", ctx_metric_name(s, i), values[i]);
  }
  ctx_json(json, "}");
}

void ctx_json_object(struct ctx_json *json, const struct ctx_profile *p, uint32_t object,
                     bool with_field) {
  const struct ctx_profile_object *o = &p->objects[object];
  ctx_json(json, "\nobject:{kind:%s name:%s field:%s allocated:", ctx_object_kind_name(o->kind),
           optional(p, o->name), optional(p, with_field ? o->field : 0));
  if (o->allocated)
    put_path(json, p, o->allocated, CTX_BY_CONTEXT);
  else
    ctx_json(json, "null");
  ctx_json(json, "}");
}

static void put_callee(struct ctx_json *json, const char *key, const struct ctx_view *v,
                       uint32_t context) {
  const char *callee = ctx_tree_callee(&v->tree, context);
  if (*callee)
    ctx_json(json, "\n%s:%s", key, callee);
}

void ctx_json_subject(struct ctx_json *json, const struct ctx_view *v,
                      const struct ctx_flat_table *table, uint32_t group) {
  const struct ctx_profile_row *row = &table->groups[group];
  ctx_json(json, "\npath:");
  put_path(json, v->profile, row->context, table->by);
  if (table->by == CTX_BY_CONTEXT)
    put_callee(json, "callee", v, row->context);
  if (row->earlier) {
    ctx_json_path(json, "earlier", v->profile, row->earlier);
    put_callee(json, "earlier_callee", v, row->earlier);
  }
  if (row->object)
    ctx_json_object(json, v->profile, row->object, table->by != CTX_BY_OBJECT);
  if (row->scope) {
    ctx_json(json, "\n");
    ctx_json_frame(json, "scope", v->profile, row->scope);
    ctx_json(json, "\nsame_iteration:%d", !!(row->flags & CTX_ROW_SAME_ITERATION));
  }
}

void ctx_json_run(struct ctx_json *json, const struct ctx_view *v) {
  const struct ctx_profile *p = v->profile;
  ctx_json(json, "\nschema:%u \ncommand:[", (unsigned)SCHEMA);
  for (uint32_t i = 0; i < p->argument_count; i++)
    ctx_json(json, "%s", p->strings[p->arguments[i]]);
  ctx_json(json, "] \nprocesses:%u \nthreads:%u \nsample:%u \nproperties:{", p->processes,
           p->threads, p->sample);
  for (uint32_t i = 0; i < p->property_count; i++)
    ctx_json(json, "%s:%s", p->strings[p->properties[i].name], p->strings[p->properties[i].value]);
  ctx_json(json, "} \nlosses:{");
  for (uint32_t i = 0; i < p->loss_count; i++)
    ctx_json(json, "%s:%lu", p->strings[p->losses[i].name], p->losses[i].count);
  ctx_json(json, "} \nnotes:{");
  struct ctx_notes notes = ctx_notes_of(&v->tree);
  for (uint32_t i = 0; i < notes.count; i++)
    ctx_json(json, "%s:%s", notes.list[i].kind, notes.list[i].text);
  ctx_json(json, "} \nuninstrumented:[");
  const struct ctx_profile_blind_spot *spots = ctx_ranked_blind_spots(v->arena, p);
  for (uint32_t i = 0; i < p->blind_spot_count; i++)
    ctx_json(json, "\n{function:%s calls:%lu}", p->strings[spots[i].name], spots[i].calls);
  ctx_json(json, "]");
}
