/* text.c: the diff for people: totals, loops, findings or tables, then the gates and caveats. */
#include "ctxsan/diff/render.h"

#include "common/profile/metric.h"
#include "common/report/phrases.h"

#include <inttypes.h>
#include <string.h>

enum { SUMMARY_METRICS = 4, SHOWN_LOOPS = 5 };

struct page {
  struct ctx_diff_report *report;
  struct ctx_diff *diff;
  struct ctx_printer printers[CTX_SIDES], *p;
  struct ctx_changes changes;
  int name_width;
};

static void print_totals(struct page *page, const struct ctx_diff_analysis *a) {
  const struct ctx_selection *s = a->sides[CTX_AFTER];
  const uint64_t *totals[] = {a->sides[CTX_BEFORE]->totals, s->totals};
  uint32_t count = 0, most = page->diff->options->all ? UINT32_MAX : SUMMARY_METRICS;
  for (uint32_t i = 0; i < s->analysis->metric_count; i++) {
    uint32_t metric = ctx_metric_in_turn(s, i);
    if ((i && ctx_change_of(s, totals, metric) == 0) || count++ >= most)
      continue;
    ctx_print(page->p, CTX_PLAIN, "  %-*s  ", page->name_width, i ? "" : s->name);
    ctx_print(page->p, i ? CTX_FAINT : CTX_STRONG, "%s %s\n", ctx_metric_name(s, metric),
              ctx_change_text(s, totals, metric));
  }
  if (count > most)
    ctx_print(page->p, CTX_FAINT, "  %*s  and %u more\n", page->name_width, "", count - most);
}

static void print_time(struct page *page) {
  const struct ctx_selection *const *sides = page->diff->time.sides, *s = sides[CTX_AFTER];
  if (!s)
    return;
  const uint64_t *totals[] = {sides[CTX_BEFORE]->totals, s->totals};
  ctx_print(page->p, CTX_PLAIN, "  %-*s  ", page->name_width, s->name);
  ctx_print(page->p, CTX_STRONG, "estimated %s\n", ctx_change_text(s, totals, 0));
}

static void print_loops(struct page *page) {
  struct ctx_arena *arena = page->diff->arena;
  struct ctx_loop_changes loops = ctx_find_loop_changes(page->diff);
  uint32_t shown =
      page->diff->options->all || loops.count < SHOWN_LOOPS ? loops.count : SHOWN_LOOPS;
  if (shown)
    ctx_print(page->p, CTX_PLAIN, "\n");
  for (const struct ctx_loop_change *c = loops.list; c < loops.list + shown; c++) {
    const char *remark = ctx_loop_remark(page->p->view->profile, c->loop);
    const char *loop = ctx_arena_format(
        arena, "The loop at %s in %s, %s of the run,", ctx_short_place(page->p, c->loop),
        ctx_function_name(page->p, c->loop), ctx_percent(arena, c->share));
    if (c->is_vectorized)
      ctx_print_remark(page->p, CTX_HELP, "note",
                       ctx_arena_format(arena, "%s is now vectorised.", loop));
    else
      ctx_print_remark(page->p, CTX_WARNING, "warning",
                       ctx_arena_format(arena,
                                        "%s is no longer vectorised%s%s. Time it: it may waste "
                                        "less and still run slower.",
                                        loop, remark ? ": " : "", remark ? remark : ""));
  }
  if (shown < loops.count)
    ctx_print(page->p, CTX_FAINT, "... and %'u more such loops\n", loops.count - shown);
}

static const char *side_text(const struct ctx_change *c, enum ctx_side side) {
  const struct ctx_selection *s = c->findings[ctx_change_side(c)]->selection;
  uint64_t waste = c->usage[side].waste[c->kind], base = c->usage[side].base;
  const char *amount = ctx_amount(s, ctx_waste_metric(s, c->kind), waste);
  if (!waste)
    return base || s->base == CTX_NO_METRIC ? "none" : "absent";
  return waste <= base ? ctx_arena_format(s->arena, "%s (%s)", amount,
                                          ctx_percent(s->arena, ctx_share(waste, base)))
                       : amount;
}

static void print_change(struct page *page, const struct ctx_change *c) {
  enum ctx_side side = ctx_change_side(c);
  struct ctx_printer *p = &page->printers[side];
  const struct ctx_finding *finding = c->findings[side];
  const struct ctx_selection *s = finding->selection;
  ctx_print(p, CTX_PLAIN, "  %-*s  ", page->name_width, s->name);
  ctx_print_frame(p, finding->sites->context);
  uint32_t site = finding->sites->context;
  uint32_t now = side == CTX_BEFORE ? page->diff->alignment.positions[site].line : CTX_UNALIGNED;
  if (now != CTX_UNALIGNED && now != s->profile->contexts[site].line)
    ctx_print(p, CTX_FAINT, " (now line %u)", now);
  if (finding->loop)
    ctx_print(p, CTX_FAINT, ", loop at %s", ctx_short_place(p, finding->loop));
  const char *before = side_text(c, CTX_BEFORE), *after = side_text(c, CTX_AFTER);
  ctx_print(p, CTX_PLAIN, ": %s %s -> %s", ctx_metric_name(s, ctx_waste_metric(s, c->kind)), before,
            after);
  if (c->status != CTX_UNCHANGED && !strcmp(before, after))
    ctx_print(
        p, CTX_FAINT, ", by only %'" PRIu64,
        ctx_distance(c->usage[CTX_BEFORE].waste[c->kind], c->usage[CTX_AFTER].waste[c->kind]));
  ctx_print(p, CTX_PLAIN, "\n");
}

/* A part of the text is a status, or for two inputs the side where its findings hold. */
static unsigned part_of(const struct page *page, const struct ctx_change *c) {
  return page->diff->two_inputs ? (unsigned)c->only : (unsigned)c->status;
}

static void print_part(struct page *page, unsigned part, enum ctx_ink ink, const char *heading) {
  const struct ctx_diff *diff = page->diff;
  uint32_t *counts = CTX_NEW(diff->arena, uint32_t, diff->analysis_count), listed = 0, omitted = 0;
  uint32_t most = ctx_shown_count(diff->options, UINT32_MAX, CTX_DEFAULT_CHANGES);
  for (uint32_t i = 0; i < page->changes.count && most; i++) {
    const struct ctx_change *c = &page->changes.list[i];
    if (part_of(page, c) != part)
      continue;
    if (!listed++) {
      ctx_print(page->p, CTX_PLAIN, "\n");
      ctx_print(page->p, ink, "%s\n", heading);
    }
    if (counts[c->analysis]++ < most)
      print_change(page, c);
    else
      omitted++;
  }
  if (omitted)
    ctx_print(page->p, CTX_FAINT, "  ... and %'u more\n", omitted);
}

/* The worst of what is new or grew, as the report would show it. */
static void print_worst(struct page *page) {
  uint32_t shown = 0;
  for (uint32_t i = 0; i < page->changes.count && shown < CTX_DEFAULT_FINDINGS; i++) {
    const struct ctx_change *c = &page->changes.list[i];
    if (c->status > CTX_GREW || !c->findings[CTX_AFTER] ||
        c->weight < page->changes.list->weight / 100)
      continue;
    ctx_print(page->p, CTX_PLAIN, "\n");
    ctx_print_finding(page->p, c->findings[CTX_AFTER], ++shown);
  }
}

static bool has_findings(const struct ctx_diff *diff) {
  for (uint32_t i = 0; i < diff->analysis_count; i++)
    if (ctx_diff_has_findings(&diff->analyses[i]))
      return true;
  return false;
}

static void print_changes(struct page *page) {
  struct ctx_arena *arena = page->diff->arena;
  ctx_find_changes(&page->changes, page->diff);
  if (!page->changes.count && has_findings(page->diff)) {
    ctx_print(page->p, CTX_PLAIN, "\n");
    ctx_print(page->p, CTX_HELP,
              page->diff->two_inputs ? "No findings.\n" : "No finding changed.\n");
  }
  if (page->diff->two_inputs) {
    for (enum ctx_side side = 0; side < CTX_SIDES; side++)
      print_part(page, side, CTX_WARNING,
                 ctx_arena_format(arena, "Only with the input of %s:", page->report->paths[side]));
    print_part(page, CTX_SIDES, CTX_FAULT, "With both inputs:");
    return;
  }
  print_part(page, CTX_FIXED, CTX_HELP, "Fixed:");
  print_part(page, CTX_SHRANK, CTX_HELP, "Shrank:");
  print_part(page, CTX_NEW_WASTE, CTX_FAULT, "New:");
  print_part(page, CTX_GREW, CTX_FAULT, "Grew:");
  if (!page->diff->options->totals_only)
    print_worst(page);
}

static void print_footer(struct page *page) {
  const struct ctx_diff_report *report = page->report;
  if (report->notes.count || report->gate_count)
    ctx_print(page->p, CTX_PLAIN, "\n");
  for (uint32_t i = 0; i < report->notes.count; i++)
    ctx_print_remark(page->p, CTX_WARNING, "note", report->notes.list[i].text);
  for (const struct ctx_gate *g = report->gates; g < report->gates + report->gate_count; g++)
    ctx_print_remark(page->p, g->has_failed ? CTX_FAULT : CTX_HELP,
                     g->has_failed ? "failed" : "passed", g->verdict);
}

void ctx_render_diff_text(struct ctx_diff_report *report) {
  struct ctx_diff *diff = &report->diff;
  struct page page = {.report = report, .diff = diff, .p = &page.printers[CTX_AFTER]};
  for (enum ctx_side side = 0; side < CTX_SIDES; side++)
    ctx_printer_init(&page.printers[side], &diff->views[side]);
  for (uint32_t i = 0; i < diff->analysis_count; i++) {
    int width = (int)strlen(diff->analyses[i].sides[CTX_AFTER]->name);
    page.name_width = width > page.name_width ? width : page.name_width;
  }
  ctx_print(page.p, CTX_STRONG, "CtxSan diff: %s -> %s\n", report->paths[CTX_BEFORE],
            report->paths[CTX_AFTER]);
  print_time(&page);
  for (uint32_t i = 0; i < diff->analysis_count; i++)
    if (!(diff->analyses[i].sides[CTX_AFTER]->analysis->flags & CTX_ANALYSIS_TIME))
      print_totals(&page, &diff->analyses[i]);
  print_loops(&page);
  bool tables = ctx_wants_tables(diff->options);
  if (!tables)
    print_changes(&page);
  for (uint32_t i = 0; i < diff->analysis_count; i++)
    if (tables || !ctx_diff_has_findings(&diff->analyses[i]))
      ctx_print_diff_table(page.printers, diff, &diff->analyses[i],
                           ctx_text_grouping(diff->options));
  print_footer(&page);
}
