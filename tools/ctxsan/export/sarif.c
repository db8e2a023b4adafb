/* sarif.c: SARIF 2.1.0, for code review tools and editors. A finding is a warning, with a code flow
 * for each of its two paths. An analysis that has no findings gives its largest rows as notes. */
#include "common/report/notes.h"
#include "common/report/text_columns.h"
#include "config.h"
#include "ctxsan/export/columns.h"
#include "ctxsan/export/sarif_source.h"
#include "lib/profile/json_parts.h"

#include <ctype.h>
#include <string.h>

#define SCHEMA                                                                                     \
  "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
#define ROOT "SRCROOT"

enum { DEFAULT_RESULTS = 100, DEFAULT_NOTES = 10 };

/* GitHub refuses a whole file for one result with too many locations. */
enum { MOST_STEPS = 500, MOST_RELATED = 100, LONGEST_DESCRIPTION = 1000 };

struct log {
  struct ctx_view *view;
  struct ctx_arena *arena;
  const struct ctx_profile *profile;
  struct ctx_json *json;
  struct ctx_printer printer;
  struct ctx_map line_hashes;
  uint64_t omitted, sourceless;
};

/* In a message, a single brace would start a placeholder. */
static void put_message(const struct log *log, const char *key, const char *text) {
  char *doubled = CTX_NEW(log->arena, char, 2 * strlen(text) + 1), *next = doubled;
  for (; *text; *next++ = *text++)
    if (*text == '{' || *text == '}')
      *next++ = *text;
  ctx_json(log->json, "%s:{text:%s}", key, doubled);
}

static const char *uri_of(const struct log *log, const char *path) {
  static const char digits[] = "0123456789ABCDEF";
  size_t size = sizeof "file://" + 3 * strlen(path);
  struct ctx_out uri = ctx_out_to(-1, CTX_NEW(log->arena, char, size), size);
  ctx_out_string(&uri, *path == '/' ? "file://" : "");
  for (const unsigned char *at = (const unsigned char *)path; *at; at++)
    if (isalnum(*at) || strchr("/-._~", *at))
      ctx_out_char(&uri, (char)*at);
    else
      ctx_out_format(&uri, "%%%c%c", digits[*at / 16], digits[*at % 16]);
  return uri.buffer;
}

/* A file under the current directory is named from there, as a checkout elsewhere knows it. */
static void put_file(const struct log *log, const char *path) {
  const char *near = ctx_near_path(&log->printer, path);
  ctx_json(log->json, "artifactLocation:{uri:%s", uri_of(log, near));
  if (near != path)
    ctx_json(log->json, "uriBaseId:%s", ROOT);
  ctx_json(log->json, "}");
}

/* The innermost frame of a path that has a file, or 0. */
static uint32_t with_source(const struct log *log, uint32_t context) {
  while (context && !log->profile->contexts[context].file)
    context = log->profile->contexts[context].parent;
  return context;
}

/* The members of a location. A function with no source stands at the call that led to it. */
static void put_place(struct log *log, uint32_t context) {
  const struct ctx_profile_context *c = &log->profile->contexts[with_source(log, context)];
  struct ctx_sarif_region region = ctx_sarif_region(&log->printer.sources, c);
  ctx_json(log->json, "physicalLocation:{");
  put_file(log, log->profile->strings[c->file]);
  ctx_json(log->json, "region:{startLine:%u startColumn:%u endLine:%u", region.line, region.start,
           region.line);
  if (region.end)
    ctx_json(log->json, "endColumn:%u", region.end);
  ctx_json(log->json, "}} logicalLocations:[{kind:%s fullyQualifiedName:%s}]", "function",
           ctx_frame_name(log->profile, context));
}

/* From the outermost call inward, which is the order in which they ran. */
static void put_flow(struct log *log, uint32_t context, const char *label) {
  uint32_t *path = NULL, depth = 0;
  for (; depth < MOST_STEPS && with_source(log, context);
       context = log->profile->contexts[context].parent)
    *CTX_PUSH(log->arena, path, depth) = context;
  if (!depth)
    return;
  ctx_json(log->json, "\n{");
  put_message(log, "message", label);
  ctx_json(log->json, "threadFlows:[{locations:[");
  for (uint32_t level = 0; depth--; level++) {
    ctx_json(log->json, "\n{nestingLevel:%u location:{", level);
    put_place(log, path[depth]);
    put_message(
        log, "message",
        ctx_arena_format(log->arena, "%s%s%s", ctx_function_name(&log->printer, path[depth]),
                         depth ? " calls " : ": ",
                         depth ? ctx_function_name(&log->printer, path[depth - 1]) : label));
    ctx_json(log->json, "}}");
  }
  ctx_json(log->json, "]}]}");
  ctx_arena_release_grown(path);
}

/* Leaves the result open, for more members. Returns false if it has no place to be shown at. */
static bool begin_result(struct log *log, const struct ctx_selection *s, const char *level,
                         const char *text, uint32_t context) {
  uint32_t place = with_source(log, context);
  log->sourceless += !place;
  if (!place)
    return false;
  ctx_json(log->json, "\n{ruleId:%s ruleIndex:%u level:%s\n", s->name,
           (unsigned)(s - log->view->selections), level);
  put_message(log, "message", text);
  ctx_json(log->json, "\nlocations:[{");
  put_place(log, context);
  ctx_json(log->json, "}] \npartialFingerprints:{primaryLocationLineHash:%s}",
           ctx_sarif_line_hash(&log->printer.sources, &log->line_hashes,
                               &log->profile->contexts[place]));
  return true;
}

static void put_flows(struct log *log, const struct ctx_profile_row *row,
                      const struct ctxsan_waste_words *words) {
  ctx_json(log->json, "\ncodeFlows:[");
  if (row->earlier)
    put_flow(log, row->earlier, words->earlier_label ? words->earlier_label : "earlier");
  put_flow(log, row->context, words->later_label ? words->later_label : "here");
  ctx_json(log->json, "]");
}

static const char *summary(struct log *log, const char *cost, uint32_t context, uint32_t object) {
  const char *text =
      ctx_arena_format(log->arena, "%s in %s", cost, ctx_function_name(&log->printer, context));
  return object ? ctx_arena_format(log->arena, "%s (%s).", text,
                                   ctx_object_text(&log->printer, object, true))
                : ctx_arena_format(log->arena, "%s.", text);
}

static void put_related(struct log *log, uint32_t *count, uint32_t context, const char *text) {
  if (*count == MOST_RELATED || !with_source(log, context))
    return;
  ctx_json(log->json, "\n{id:%u", ++*count);
  put_place(log, context);
  put_message(log, "message", text);
  ctx_json(log->json, "}");
}

static void put_other_sites(struct log *log, const struct ctx_finding *finding) {
  uint32_t count = 0;
  ctx_json(log->json, "\nrelatedLocations:[");
  for (const struct ctx_finding_site *site = finding->sites + 1;
       site < finding->sites + finding->site_count; site++)
    put_related(
        log, &count, site->context,
        ctx_waste_text(finding->selection, site->best_kind, site->usage.waste[site->best_kind]));
  for (const struct ctx_finding *f = finding->evidence; f; f = f->next_evidence)
    put_related(log, &count, f->sites->context, ctx_evidence_text(f));
  ctx_json(log->json, "]");
}

static void put_finding(struct log *log, const struct ctx_finding *finding) {
  const struct ctx_selection *s = finding->selection;
  const struct ctx_profile_row *row = ctx_finding_row(finding);
  enum ctxsan_waste kind = finding->sites->best_kind;
  const char *text = summary(log, ctx_waste_text(s, kind, finding->waste[kind]),
                             ctx_finding_owner(s, finding->sites->context), row->object);
  bool pays = finding->gain >= CTXSAN_LEAST_GAIN;
  if (pays)
    text = ctx_arena_format(log->arena, "%s A fix would save about %s of the run.", text,
                            ctx_gain_text(log->arena, finding->gain));
  if (finding->advice)
    text = ctx_arena_format(log->arena, "%s %s", text, finding->advice);
  if (!begin_result(log, s, pays || s->advisor->is_bug ? "warning" : "note", text,
                    finding->sites->context))
    return;
  put_flows(log, row, &s->advisor->words[kind]);
  if (finding->site_count > 1 || finding->evidence)
    put_other_sites(log, finding);
  ctx_json(log->json, "\nproperties:{score:%f gain:%.6f metrics:{", finding->score, finding->gain);
  for (kind = 0; kind < CTXSAN_WASTE_KINDS; kind++) {
    uint32_t metric = ctx_waste_metric(s, kind);
    if (metric == CTX_NO_METRIC || (kind && metric == ctx_waste_metric(s, CTXSAN_WASTE_PLAIN)))
      continue;
    ctx_json(log->json, "%s:%lu", ctx_metric_name(s, metric), finding->waste[kind]);
  }
  ctx_json(log->json, "}}}");
}

static const char *cost_text(const struct ctx_selection *s, const uint64_t *values) {
  char cell[CTX_CELL_SIZE];
  ctx_format_cell(cell, s, values, s->rank);
  return ctx_arena_format(s->arena, "%s: %s", ctx_metric_name(s, s->rank), cell);
}

static void put_rows(struct log *log, const struct ctx_selection *s) {
  struct ctx_flat_table table;
  ctx_flat_table_gather(&table, s, CTX_BY_CONTEXT);
  uint32_t shown = ctx_shown_count(log->view->options, table.listed, DEFAULT_NOTES);
  ctx_flat_table_order(&table, shown, NULL);
  log->omitted += table.listed - shown;
  for (uint32_t i = 0; i < shown; i++) {
    const struct ctx_profile_row *row = &table.groups[table.order[i]];
    const uint64_t *values = ctx_flat_table_values(&table, table.order[i]);
    uint32_t site = log->view->tree.sites[row->context];
    if (!begin_result(log, s, "note", summary(log, cost_text(s, values), site, row->object), site))
      continue;
    put_flows(log, row, s->advisor->words);
    ctx_json(log->json, "\nproperties:{");
    ctx_json_metrics(log->json, "metrics", s, values, true);
    ctx_json(log->json, "}}");
  }
}

static void put_results(struct log *log) {
  struct ctx_view *v = log->view;
  struct ctx_findings findings = ctx_findings_of(v, DEFAULT_RESULTS, true);
  log->omitted = findings.omitted;
  ctx_json(log->json, "\nresults:[");
  for (uint32_t i = 0; i < findings.count; i++)
    put_finding(log, &findings.list[i]);
  for (uint32_t i = 0; i < v->selection_count; i++)
    if (!ctx_has_findings(&v->selections[i]))
      put_rows(log, &v->selections[i]);
  ctx_json(log->json, "]");
}

static const char *metric_list(const struct ctx_selection *s) {
  const char *list = "";
  for (uint32_t i = 0; i < s->analysis->metric_count; i++) {
    const char *help = s->profile->strings[s->analysis->metrics[i].help];
    list = ctx_arena_format(s->arena, "%s\n- %s%s%s", list, ctx_metric_name(s, i),
                            *help ? ": " : "", help);
  }
  return list;
}

static void put_rule(const struct log *log, const struct ctx_selection *s) {
  const char *help = s->analysis->help ? log->profile->strings[s->analysis->help] : s->name;
  const char *results =
      ctx_has_findings(s) ? "Each result stands at the line to change, and sums what a real run "
                            "did there for all callers."
                          : "Each result is one of the call paths that had the most in a real run.";
  int room = LONGEST_DESCRIPTION - (int)strlen(results) - 1;
  ctx_json(log->json, "\n{id:%s name:%s", s->name, s->name);
  put_message(log, "shortDescription", ctx_arena_format(log->arena, "%.*s", room, help));
  put_message(log, "fullDescription", ctx_arena_format(log->arena, "%.*s %s", room, help, results));
  put_message(log, "help",
              ctx_arena_format(
                  log->arena,
                  "%s %s\n\nMetrics:%s\n\n`ctxsan report --analysis=%s PROFILE` shows more. To "
                  "hide a known result, put `%s:FUNCTION` in a file, and export with "
                  "`--suppressions=FILE`.",
                  help, results, metric_list(s), s->name, s->name));
  ctx_json(log->json, "defaultConfiguration:{level:%s} properties:{tags:[%s]",
           ctx_has_findings(s) ? "warning" : "note", "performance");
  ctx_json_metrics(log->json, "totals", s, s->totals, true);
  ctx_json(log->json, "}}");
}

static void put_tool(const struct log *log) {
  ctx_json(log->json, "\ntool:{driver:{name:%s version:%s rules:[", "CtxSan", CTX_VERSION);
  for (uint32_t i = 0; i < log->view->selection_count; i++)
    put_rule(log, &log->view->selections[i]);
  ctx_json(log->json, "]}} \ncolumnKind:%s", CTX_SARIF_COLUMN_KIND);
}

static void put_caveat(const struct log *log, const char *text) {
  ctx_json(log->json, "\n{");
  put_message(log, "message", text);
  ctx_json(log->json, "level:%s}", "note");
}

static void put_caveats(const struct log *log) {
  ctx_json(log->json, "\ninvocations:[{executionSuccessful:true toolExecutionNotifications:[");
  struct ctx_notes notes = ctx_notes_of(&log->view->tree);
  for (uint32_t i = 0; i < notes.count; i++)
    put_caveat(log, notes.list[i].text);
  for (uint32_t i = 0; i < log->profile->loss_count; i++)
    put_caveat(log, log->profile->strings[log->profile->losses[i].advice]);
  if (log->sourceless)
    put_caveat(log,
               ctx_arena_format(
                   log->arena,
                   "Results left out for want of a source line: %'lu. `ctxsan report` shows them.",
                   log->sourceless));
  if (log->omitted)
    put_caveat(log,
               ctx_arena_format(log->arena, "Smaller results left out: %'lu. --all keeps them.",
                                log->omitted));
  ctx_json(log->json, "]}]");
}

void ctx_export_sarif(struct ctx_export *e) {
  struct ctx_view *v = &e->view;
  struct log log = {.view = v,
                    .arena = v->arena,
                    .profile = v->profile,
                    .json = &(struct ctx_json){.out = v->out}};
  ctx_printer_init(&log.printer, v);
  ctx_json(log.json, "{$schema:%s \nversion:%s runs:[{", SCHEMA, "2.1.0");
  put_tool(&log);
  if (log.printer.directory)
    ctx_json(log.json, "\noriginalUriBaseIds:{" ROOT ":{uri:%s}}",
             uri_of(&log, log.printer.directory));
  put_results(&log);
  put_caveats(&log);
  ctx_json(log.json, "}]}");
}
