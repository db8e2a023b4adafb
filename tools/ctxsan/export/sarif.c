/* sarif.c: SARIF 2.1.0, for code review tools and editors. A finding is a warning, with a code flow
 * for each of its two paths. An analysis that has no findings gives its largest rows as notes. */
#include "config.h"
#include "ctxsan/export/columns.h"
#include "report/json.h"
#include "report/notes.h"
#include "report/text_columns.h"
#include "support/escape.h"

#include <ctype.h>
#include <string.h>

#define SCHEMA                                                                                     \
  "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
#define ROOT "SRCROOT"

enum { DEFAULT_RESULTS = 100, DEFAULT_NOTES = 10 };

struct log {
  struct ctx_view *view;
  struct ctx_arena *arena;
  const struct ctx_profile *profile;
  struct ctx_out *out;
  struct ctx_printer printer;
  uint64_t results, omitted;
};

static void put(const struct log *log, const char *text) { ctx_out_string(log->out, text); }

/* In a message, a single brace would start a placeholder. */
static void put_message(const struct log *log, const char *key, const char *text) {
  char *doubled = CTX_NEW(log->arena, char, 2 * strlen(text) + 1), *next = doubled;
  for (; *text; *next++ = *text++)
    if (*text == '{' || *text == '}')
      *next++ = *text;
  ctx_out_format(log->out, "\"%s\": {\"text\": ", key);
  ctx_out_json_string(log->out, doubled);
  put(log, "}");
}

static void put_uri(const struct log *log, const char *path) {
  static const char digits[] = "0123456789ABCDEF";
  put(log, *path == '/' ? "\"uri\": \"file://" : "\"uri\": \"");
  for (const unsigned char *at = (const unsigned char *)path; *at; at++)
    if (isalnum(*at) || strchr("/-._~", *at))
      ctx_out_char(log->out, (char)*at);
    else
      ctx_out_format(log->out, "%%%c%c", digits[*at / 16], digits[*at % 16]);
  put(log, "\"");
}

/* A file under the current directory is named from there, as a checkout elsewhere knows it. */
static void put_file(const struct log *log, const char *path) {
  const char *near = ctx_near_path(&log->printer, path);
  put(log, "\"artifactLocation\": {");
  put_uri(log, near);
  put(log, near != path ? ", \"uriBaseId\": \"" ROOT "\"}" : "}");
}

/* The members of a location. */
static void put_place(const struct log *log, uint32_t context) {
  const struct ctx_profile_context *c = &log->profile->contexts[context];
  if (c->file) {
    put(log, "\"physicalLocation\": {");
    put_file(log, log->profile->strings[c->file]);
    if (c->line) {
      ctx_out_format(log->out, ", \"region\": {\"startLine\": %u", c->line);
      if (c->column)
        ctx_out_format(log->out, ", \"startColumn\": %u", c->column);
      put(log, "}");
    }
    put(log, "}, ");
  }
  put(log, "\"logicalLocations\": [{\"kind\": \"function\", \"fullyQualifiedName\": ");
  ctx_out_json_string(log->out, ctx_frame_name(log->profile, context));
  put(log, "}]");
}

/* From the outermost call inward, which is the order in which they ran. */
static void put_flow(struct log *log, uint32_t context, const char *label) {
  uint32_t *path = NULL, depth = 0;
  do
    *CTX_PUSH(log->arena, path, depth) = context;
  while ((context = log->profile->contexts[context].parent));
  put(log, "\n    {");
  put_message(log, "message", label);
  put(log, ", \"threadFlows\": [{\"locations\": [");
  for (uint32_t level = 0; depth--; level++) {
    ctx_out_format(log->out, "\n      {\"nestingLevel\": %u, \"location\": {", level);
    put_place(log, path[depth]);
    put(log, ", ");
    put_message(
        log, "message",
        ctx_arena_format(log->arena, "%s%s%s", ctx_function_name(&log->printer, path[depth]),
                         depth ? " calls " : ": ",
                         depth ? ctx_function_name(&log->printer, path[depth - 1]) : label));
    put(log, depth ? "}}," : "}}]}]}");
  }
  ctx_arena_release_grown(path);
}

/* Leaves the result open, for more members. */
static void begin_result(struct log *log, const struct ctx_selection *s, const char *level,
                         const char *text, uint32_t context) {
  put(log, log->results++ ? ",\n  {\"ruleId\": " : "\n  {\"ruleId\": ");
  ctx_out_json_string(log->out, s->name);
  ctx_out_format(log->out, ", \"ruleIndex\": %u, \"level\": \"%s\",\n   ",
                 (unsigned)(s - log->view->selections), level);
  put_message(log, "message", text);
  put(log, ",\n   \"locations\": [{");
  put_place(log, context);
  put(log, "}]");
}

static void put_flows(struct log *log, const struct ctx_profile_row *row,
                      const struct ctx_waste_words *words) {
  put(log, ",\n   \"codeFlows\": [");
  if (row->earlier) {
    put_flow(log, row->earlier, words->earlier_label ? words->earlier_label : "earlier");
    put(log, ",");
  }
  put_flow(log, row->context, words->later_label ? words->later_label : "here");
  put(log, "]");
}

static const char *summary(struct log *log, const char *cost, uint32_t context, uint32_t object) {
  const char *text =
      ctx_arena_format(log->arena, "%s in %s", cost, ctx_function_name(&log->printer, context));
  return object ? ctx_arena_format(log->arena, "%s (%s).", text,
                                   ctx_object_text(&log->printer, object, true))
                : ctx_arena_format(log->arena, "%s.", text);
}

static void put_other_sites(const struct log *log, const struct ctx_finding *finding) {
  put(log, ",\n   \"relatedLocations\": [");
  for (uint32_t i = 1; i < finding->site_count; i++) {
    const struct ctx_finding_site *site = &finding->sites[i];
    ctx_out_format(log->out, "%s\n    {\"id\": %u, ", i > 1 ? "," : "", i);
    put_place(log, site->context);
    put(log, ", ");
    put_message(
        log, "message",
        ctx_waste_text(finding->selection, site->best_kind, site->usage.waste[site->best_kind]));
    put(log, "}");
  }
  put(log, "]");
}

static void put_finding(struct log *log, const struct ctx_finding *finding) {
  const struct ctx_selection *s = finding->selection;
  const struct ctx_profile_row *row = ctx_finding_row(finding);
  enum ctx_waste kind = finding->sites->best_kind;
  const char *text = summary(log, ctx_waste_text(s, kind, finding->waste[kind]),
                             finding->sites->context, row->object);
  if (finding->advice)
    text = ctx_arena_format(log->arena, "%s %s", text, finding->advice);
  begin_result(log, s, "warning", text, finding->sites->context);
  put_flows(log, row, &ctx_guide_for(s->name)->words[kind]);
  if (finding->site_count > 1)
    put_other_sites(log, finding);
  ctx_out_format(log->out, ",\n   \"properties\": {\"score\": %f, \"metrics\": {", finding->score);
  for (kind = 0; kind < CTX_WASTE_KINDS; kind++) {
    uint32_t metric = ctx_waste_metric(s, kind);
    if (metric == CTX_NO_METRIC || (kind && metric == ctx_waste_metric(s, CTX_WASTE_PLAIN)))
      continue;
    put(log, kind ? ", " : "");
    ctx_out_json_string(log->out, ctx_metric_name(s, metric));
    ctx_out_format(log->out, ": %lu", finding->waste[kind]);
  }
  put(log, "}}}");
}

static const char *cost_text(const struct ctx_selection *s, const uint64_t *values) {
  char cell[CTX_CELL_SIZE];
  ctx_format_cell(cell, s, values, s->rank);
  return ctx_arena_format(s->arena, "%s: %s", ctx_metric_name(s, s->rank), cell);
}

static void put_rows(struct log *log, const struct ctx_selection *s) {
  struct ctx_table table;
  ctx_table_gather(&table, s, CTX_BY_CONTEXT);
  uint32_t shown = ctx_shown_count(log->view->options, table.listed, DEFAULT_NOTES);
  ctx_table_order(&table, shown, NULL);
  log->omitted += table.listed - shown;
  for (uint32_t i = 0; i < shown; i++) {
    const struct ctx_profile_row *row = &table.groups[table.order[i]];
    const uint64_t *values = ctx_table_values(&table, table.order[i]);
    uint32_t site = log->view->tree.sites[row->context];
    begin_result(log, s, "note", summary(log, cost_text(s, values), site, row->object), site);
    put_flows(log, row, ctx_guide_for(s->name)->words);
    put(log, ",\n   \"properties\": {\"metrics\": ");
    ctx_json_metrics(log->view, s, values, true);
    put(log, "}}");
  }
}

static void put_results(struct log *log) {
  struct ctx_view *v = log->view;
  struct ctx_findings findings = ctx_findings_of(v, DEFAULT_RESULTS);
  log->omitted = findings.omitted;
  put(log, " \"results\": [");
  for (uint32_t i = 0; i < findings.count; i++)
    put_finding(log, &findings.list[i]);
  for (uint32_t i = 0; i < v->selection_count; i++)
    if (!ctx_has_findings(&v->selections[i]))
      put_rows(log, &v->selections[i]);
  put(log, "],\n");
}

static void put_tool(const struct log *log) {
  put(log, " \"tool\": {\"driver\": {\"name\": \"CtxSan\", \"version\": \"" CTX_VERSION
           "\", \"rules\": [");
  for (uint32_t i = 0; i < log->view->selection_count; i++) {
    const struct ctx_selection *s = &log->view->selections[i];
    put(log, i ? ",\n  {\"id\": " : "\n  {\"id\": ");
    ctx_out_json_string(log->out, s->name);
    put(log, ", ");
    put_message(log, "shortDescription",
                s->analysis->help ? log->profile->strings[s->analysis->help] : s->name);
    put(log, ", \"properties\": {\"tags\": [\"performance\"], \"totals\": ");
    ctx_json_metrics(log->view, s, s->totals, true);
    put(log, "}}");
  }
  put(log, "]}},\n");
}

static void put_caveat(const struct log *log, const char *text, uint32_t *count) {
  put(log, (*count)++ ? ",\n  {" : "\n  {");
  put_message(log, "message", text);
  put(log, ", \"level\": \"note\"}");
}

static void put_caveats(const struct log *log) {
  put(log, " \"invocations\": [{\"executionSuccessful\": true, \"toolExecutionNotifications\": [");
  uint32_t count = 0;
  struct ctx_notes notes = ctx_notes_of(&log->view->tree);
  for (uint32_t i = 0; i < notes.count; i++)
    put_caveat(log, notes.list[i].text, &count);
  for (uint32_t i = 0; i < log->profile->loss_count; i++)
    put_caveat(log, log->profile->strings[log->profile->losses[i].advice], &count);
  if (log->omitted)
    put_caveat(log,
               ctx_arena_format(log->arena, "Smaller results left out: %'lu. --all keeps them.",
                                log->omitted),
               &count);
  put(log, "]}]");
}

void ctx_export_sarif(struct ctx_export *e) {
  struct ctx_view *v = &e->view;
  struct log log = {.view = v, .arena = v->arena, .profile = v->profile, .out = v->out};
  ctx_printer_init(&log.printer, v);
  put(&log, "{\"$schema\": \"" SCHEMA "\",\n \"version\": \"2.1.0\", \"runs\": [{\n");
  put_tool(&log);
  if (log.printer.directory) {
    put(&log, " \"originalUriBaseIds\": {\"" ROOT "\": {");
    put_uri(&log, log.printer.directory);
    put(&log, "}},\n");
  }
  put_results(&log);
  put_caveats(&log);
  put(&log, "}]}\n");
}
