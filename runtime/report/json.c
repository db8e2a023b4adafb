#include "report/json.h"

#include "report/notes.h"
#include "support/escape.h"

enum { SCHEMA = 1 };

static void put(const struct ctx_view *v, const char *text) { ctx_out_string(v->out, text); }

static void put_string(const struct ctx_view *v, uint32_t string) {
  ctx_out_json_string(v->out, v->profile->strings[string]);
}

static void put_optional(const struct ctx_view *v, const char *key, uint32_t string) {
  ctx_out_format(v->out, ", \"%s\": ", key);
  if (string)
    put_string(v, string);
  else
    put(v, "null");
}

void ctx_json_frame(const struct ctx_view *v, uint32_t context, enum ctx_report_by by) {
  const struct ctx_profile_context *c = &v->profile->contexts[context];
  const struct ctx_profile_function *f = &v->profile->functions[c->function];
  put(v, "{\"function\": ");
  if (by == CTX_BY_FILE || by == CTX_BY_MODULE) {
    put(v, "null");
    put_optional(v, "file", by == CTX_BY_FILE ? c->file : 0);
    put_optional(v, "module", by == CTX_BY_FILE && c->file ? 0 : ctx_module_name(v->profile, f));
    put(v, "}");
    return;
  }
  put_string(v, f->name);
  put_optional(v, "file", by == CTX_BY_FUNCTION && f->file ? f->file : c->file);
  ctx_out_format(v->out, ", \"line\": %u, \"column\": %u",
                 by == CTX_BY_FUNCTION ? f->line : c->line, by == CTX_BY_CONTEXT ? c->column : 0);
  if (f->flags & CTX_FUNCTION_UNINSTRUMENTED) {
    put(v, ", \"uninstrumented\": true");
    put_optional(v, "module", f->module);
  }
  put(v, "}");
}

void ctx_json_path(const struct ctx_view *v, uint32_t context, enum ctx_report_by by) {
  put(v, "[");
  while (context) {
    ctx_json_frame(v, context, by);
    context = by == CTX_BY_CONTEXT ? v->profile->contexts[context].parent : 0;
    put(v, context ? ", " : "");
  }
  put(v, "]");
}

void ctx_json_metrics(const struct ctx_view *v, const struct ctx_selection *s,
                      const uint64_t *values, bool zeros) {
  const char *separator = "";
  put(v, "{");
  for (uint32_t i = 0; i < s->analysis->metric_count; i++) {
    double real = ctx_real_value(s, values, i);
    if (!zeros && real == 0)
      continue;
    put(v, separator);
    separator = ", ";
    put_string(v, s->analysis->metrics[i].name);
    if (s->analysis->metrics[i].combine == CTXSAN_RATIO)
      ctx_out_format(v->out, ": %f", real);
    else
      ctx_out_format(v->out, ": %lu", values[i]);
  }
  put(v, "}");
}

void ctx_json_object(const struct ctx_view *v, uint32_t object, bool with_field) {
  const struct ctx_profile_object *o = &v->profile->objects[object];
  ctx_out_format(v->out, "{\"kind\": \"%s\"", ctx_object_kind_name(o->kind));
  put_optional(v, "name", o->name);
  put_optional(v, "field", with_field ? o->field : 0);
  put(v, ", \"allocated\": ");
  if (o->allocated)
    ctx_json_path(v, o->allocated, CTX_BY_CONTEXT);
  else
    put(v, "null");
  put(v, "}");
}

void ctx_json_key(const struct ctx_view *v, const char *key) {
  ctx_out_format(v->out, ",\n         \"%s\": ", key);
}

static void put_callee(const struct ctx_view *v, const char *key, uint32_t context) {
  const char *callee = ctx_tree_callee(&v->tree, context);
  if (!*callee)
    return;
  ctx_json_key(v, key);
  ctx_out_json_string(v->out, callee);
}

void ctx_json_subject(const struct ctx_view *v, const struct ctx_table *table, uint32_t group) {
  const struct ctx_profile_row *row = &table->groups[group];
  ctx_json_key(v, "path");
  ctx_json_path(v, row->context, table->by);
  if (table->by == CTX_BY_CONTEXT)
    put_callee(v, "callee", row->context);
  if (row->earlier) {
    ctx_json_key(v, "earlier");
    ctx_json_path(v, row->earlier, CTX_BY_CONTEXT);
    put_callee(v, "earlier_callee", row->earlier);
  }
  if (row->object) {
    ctx_json_key(v, "object");
    ctx_json_object(v, row->object, table->by != CTX_BY_OBJECT);
  }
  if (row->scope) {
    ctx_json_key(v, "scope");
    ctx_json_frame(v, row->scope, CTX_BY_CONTEXT);
    ctx_json_key(v, "same_iteration");
    put(v, row->flags & CTX_ROW_SAME_ITERATION ? "true" : "false");
  }
}

void ctx_json_run(const struct ctx_view *v) {
  const struct ctx_profile *p = v->profile;
  ctx_out_format(v->out, "  \"schema\": %d,\n  \"command\": [", SCHEMA);
  for (uint32_t i = 0; i < p->argument_count; i++) {
    put(v, i ? ", " : "");
    put_string(v, p->arguments[i]);
  }
  ctx_out_format(v->out, "],\n  \"processes\": %u,\n  \"threads\": %u,\n  \"sample\": %u,\n",
                 p->processes, p->threads, p->sample);
  put(v, "  \"properties\": {");
  for (uint32_t i = 0; i < p->property_count; i++) {
    put(v, i ? ", " : "");
    put_string(v, p->properties[i].name);
    put(v, ": ");
    put_string(v, p->properties[i].value);
  }
  put(v, "},\n");
}

void ctx_json_caveats(const struct ctx_view *v) {
  const struct ctx_profile *p = v->profile;
  put(v, "  \"losses\": {");
  for (uint32_t i = 0; i < p->loss_count; i++) {
    put(v, i ? ", " : "");
    put_string(v, p->losses[i].name);
    ctx_out_format(v->out, ": %lu", p->losses[i].count);
  }
  put(v, "},\n  \"notes\": {");
  struct ctx_notes notes = ctx_notes_of(&v->tree);
  for (uint32_t i = 0; i < notes.count; i++) {
    ctx_out_format(v->out, "%s\"%s\": ", i ? ", " : "", notes.list[i].kind);
    ctx_out_json_string(v->out, notes.list[i].text);
  }
  put(v, "},\n  \"uninstrumented\": [");
  const struct ctx_profile_blind_spot *spots = ctx_ranked_blind_spots(v->arena, p);
  for (uint32_t i = 0; i < p->blind_spot_count; i++) {
    ctx_out_format(v->out, "%s\n    {\"function\": ", i ? "," : "");
    put_string(v, spots[i].name);
    ctx_out_format(v->out, ", \"calls\": %lu}", spots[i].calls);
  }
  put(v, "],\n");
}
