/* text_finding.c: one finding, laid out like a compiler's diagnostic. */
#include "common/profile/metric.h"
#include "common/report/dominant.h"
#include "common/report/phrases.h"
#include "common/report/printer.h"
#include "common/support/sort.h"

#include <string.h>

enum { SMALLEST_MARGIN = 4, OTHER_LINES = 8 };

#define MINOR_SITE 0.02 /* Of the best site's score: too little to mention. */
/* Other paths go unmentioned if the one shown has this much of the waste. */
#define NEARLY_ALL 0.9
/* A path is told apart if its share differs from its site's by this. */
#define DISTINCT_SHARE 0.2

struct page {
  struct ctx_printer *printer;
  struct ctx_arena *arena;
  struct ctx_tree *tree;
  const struct ctx_finding *finding;
  const struct ctx_selection *selection;
  const struct ctx_profile_row *row;
  const struct ctxsan_waste_words *words;
  uint32_t blamed, partner; /* The user's frames. */
  size_t margin;
};

static const struct ctx_profile_context *context_at(const struct page *page, uint32_t context) {
  return &page->selection->profile->contexts[context];
}

static double wasted_share(struct ctx_usage usage, enum ctxsan_waste kind) {
  return usage.waste[kind] < usage.base ? ctx_share(usage.waste[kind], usage.base) : 1;
}

static void print_heading(const struct page *page, uint32_t number) {
  const struct ctx_finding *finding = page->finding;
  struct ctx_printer *p = page->printer;
  enum ctxsan_waste kind = finding->sites->best_kind;
  ctx_print(p, CTX_FAULT, "#%u %s", number, page->selection->name);
  ctx_print(p, CTX_STRONG, ": %s in ", ctx_waste_text(page->selection, kind, finding->waste[kind]));
  uint32_t function = context_at(page, page->blamed)->function;
  if (function != context_at(page, finding->loop)->function || !finding->loop)
    ctx_print(p, CTX_STRONG, "%s%s",
              ctx_function_name(p, ctx_finding_owner(page->selection, page->blamed)),
              finding->loop ? ", in " : "");
  if (finding->loop)
    ctx_print(p, CTX_STRONG, "a loop of %s", ctx_function_name(p, finding->loop));
}

/* "dead store: 100% of the bytes stored here" */
static const char *main_label(const struct page *page, const char *label) {
  const struct ctx_selection *s = page->selection;
  const struct ctx_finding_site *site = page->finding->sites;
  if (!site->usage.base)
    return label;
  const char *verb = s->advisor->verb;
  double share = wasted_share(site->usage, site->best_kind);
  double on_path = wasted_share(site->path_usage, site->best_kind);
  label = ctx_arena_format(
      page->arena, "%s: %s of the %s%s%s here", label, ctx_percent(page->arena, share),
      s->profile->strings[s->analysis->metrics[s->base].name], verb ? " " : "", verb ? verb : "");
  if (on_path - share < DISTINCT_SHARE)
    return label;
  return ctx_arena_format(page->arena, "%s, %s on this path", label,
                          ctx_percent(page->arena, on_path));
}

static void print_source(const struct page *page) {
  bool blames_later = !(page->selection->analysis->flags & CTX_ANALYSIS_BLAMES_EARLIER);
  const struct ctxsan_waste_words *words = page->words;
  struct ctx_mark main = {
      page->blamed, main_label(page, blames_later ? words->later_label : words->earlier_label)};
  struct ctx_mark other = {page->partner, blames_later ? words->earlier_label : words->later_label};
  if (ctx_place(context_at(page, page->blamed), true) ==
      ctx_place(context_at(page, page->partner), true))
    other.context = 0; /* The paths say that it is the same place. */
  ctx_print_snippet(page->printer, page->margin, main, other);
}

static void print_fact(const struct page *page, enum ctx_ink ink, const char *name,
                       const char *text) {
  ctx_print_to(page->printer, page->margin + 1);
  ctx_print(page->printer, CTX_MARGIN, "= ");
  ctx_print_remark(page->printer, ink, name, text);
}

static void print_loop(const struct page *page) {
  uint32_t loop =
      ctx_tree_user_loop(page->tree, ctx_blamed_context(page->selection, page->row), true);
  if (!loop)
    return;
  const char *text = ctx_short_place(page->printer, loop);
  if (!page->finding->loop)
    text = ctx_arena_format(page->arena, "%s in the caller %s", text,
                            ctx_function_name(page->printer, loop));
  double share = ctx_tree_loop_share(page->tree, loop);
  if (share > 0)
    text =
        ctx_arena_format(page->arena, "%s, %s of the run", text, ctx_percent(page->arena, share));
  const char *vectorizing = ctx_vectorizing_phrase(page->tree, loop);
  if (*vectorizing)
    text = ctx_arena_format(page->arena, "%s, %s", text, vectorizing);
  print_fact(page, CTX_STRONG, "loop", text);
}

static int by_place(const void *a, const void *b, void *page) {
  const struct ctx_profile_context *x = context_at(page, *(const uint32_t *)a);
  const struct ctx_profile_context *y = context_at(page, *(const uint32_t *)b);
  return CTX_ORDER(ctx_pair(x->file, x->line), ctx_pair(y->file, y->line));
}

/* "132, 133, list.h:40" */
static const char *lines_text(const struct page *page, uint32_t *contexts, uint32_t count) {
  ctx_sort(contexts, count, sizeof *contexts, by_place, (void *)page);
  const char *text = "";
  for (uint32_t i = 0; i < count; i++) {
    const struct ctx_profile_context *c = context_at(page, contexts[i]);
    const char *place = c->file == context_at(page, page->blamed)->file
                            ? ctx_arena_format(page->arena, "%u", c->line)
                            : ctx_short_place(page->printer, contexts[i]);
    text = ctx_arena_format(page->arena, "%s%s%s", text, i ? ", " : "", place);
  }
  return text;
}

/* Each line goes by its best site. */
static void print_other_lines(const struct page *page) {
  const struct ctx_finding_site *sites = page->finding->sites;
  struct ctx_map seen = {0};
  uint32_t contexts[OTHER_LINES], shown = 0, more = 0;
  double least = 1, most = 0;
  for (uint32_t i = 0; i < page->finding->site_count && sites[i].score >= MINOR_SITE * sites->score;
       i++) {
    uint64_t line = ctx_place(context_at(page, sites[i].context), false);
    if ((*ctx_map_at(page->arena, &seen, line))++ || !i)
      continue;
    if (shown == OTHER_LINES) {
      more++;
      continue;
    }
    contexts[shown++] = sites[i].context;
    double share = wasted_share(sites[i].usage, sites[i].best_kind);
    least = share < least ? share : least;
    most = share > most ? share : most;
  }
  if (!shown)
    return;
  const char *text = ctx_arena_format(page->arena, "line%s %s", ctx_plural(shown),
                                      lines_text(page, contexts, shown));
  const char *from = ctx_percent(page->arena, least), *to = ctx_percent(page->arena, most);
  if (sites->usage.base)
    text = strcmp(from, to) ? ctx_arena_format(page->arena, "%s (%s to %s)", text, from, to)
                            : ctx_arena_format(page->arena, "%s (%s)", text, from);
  print_fact(page, CTX_STRONG, "also",
             more ? ctx_arena_format(page->arena, "%s and %u more", text, more) : text);
}

static void print_value(const struct page *page) {
  struct ctx_dominant dominant = ctx_dominant_at(page->selection, page->row->context);
  if (dominant.share > 0 && page->finding->sites->best_kind == CTXSAN_WASTE_PLAIN)
    print_fact(page, CTX_STRONG, "value", ctx_dominant_text(page->arena, &dominant));
}

static void print_gain(const struct page *page) {
  double gain = page->finding->gain;
  if (gain >= CTXSAN_LEAST_GAIN)
    print_fact(page, CTX_STRONG, "gain",
               ctx_arena_format(page->arena, "a fix would save about %s of the run",
                                ctx_gain_text(page->arena, gain)));
  else if (!page->selection->advisor->is_bug)
    print_fact(page, CTX_STRONG, "gain", "under 1% of the run");
}

static void print_evidence(const struct page *page) {
  const char *text = "";
  uint32_t count = 0;
  for (const struct ctx_finding *f = page->finding->evidence; f; f = f->next_evidence)
    if (count++ < CTX_SHOWN_EVIDENCE || page->selection->options->all)
      text =
          ctx_arena_format(page->arena, "%s%s%s at %s", text, *text ? "; " : "",
                           ctx_evidence_text(f), ctx_short_place(page->printer, f->sites->context));
  if (count > CTX_SHOWN_EVIDENCE && !page->selection->options->all)
    text = ctx_arena_format(page->arena, "%s; and %'u more", text, count - CTX_SHOWN_EVIDENCE);
  if (count)
    print_fact(page, CTX_STRONG, "explains", text);
}

static void print_facts(const struct page *page) {
  print_gain(page);
  print_value(page);
  print_loop(page);
  print_other_lines(page);
  print_evidence(page);
  if (page->row->scope)
    print_fact(page, CTX_STRONG, "scope",
               ctx_arena_format(page->arena, "%s of the loop at %s",
                                page->row->flags & CTX_ROW_SAME_ITERATION ? "one iteration"
                                                                          : "different iterations",
                                ctx_short_place(page->printer, page->row->scope)));
  if (page->row->object)
    print_fact(page, CTX_STRONG, "object", ctx_object_text(page->printer, page->row->object, true));
  const struct ctx_finding_site *site = page->finding->sites;
  double share =
      ctx_share(site->path_usage.waste[site->best_kind], site->usage.waste[site->best_kind]);
  if (share < NEARLY_ALL)
    print_fact(page, CTX_STRONG, "path",
               ctx_arena_format(page->arena, "one of %'u that lead here, with %s of the waste",
                                site->path_count, ctx_percent(page->arena, share)));
}

static size_t margin_for(const struct page *page) {
  uint32_t a = context_at(page, page->blamed)->line, b = context_at(page, page->partner)->line;
  size_t digits = ctx_format(NULL, 0, "%u", a > b ? a : b);
  return digits > SMALLEST_MARGIN ? digits : SMALLEST_MARGIN;
}

void ctx_print_finding(struct ctx_printer *p, const struct ctx_finding *finding, uint32_t number) {
  const struct ctx_selection *s = finding->selection;
  const struct ctx_profile_row *row = ctx_finding_row(finding);
  uint32_t blamed = ctx_blamed_context(s, row);
  struct page page = {
      .printer = p,
      .arena = s->arena,
      .tree = &p->view->tree,
      .finding = finding,
      .selection = s,
      .row = row,
      .words = &s->advisor->words[finding->sites->best_kind],
      .blamed = p->view->tree.sites[blamed],
      .partner = p->view->tree.sites[blamed == row->context ? row->earlier : row->context]};
  page.margin = margin_for(&page);

  print_heading(&page, number);
  ctx_print(p, CTX_PLAIN, "\n");
  print_source(&page);
  print_facts(&page);
  ctx_print_paths(p, page.margin + 3, row, page.words, s->advisor->is_symptom);
  if (finding->advice)
    print_fact(&page, CTX_HELP, "help", finding->advice);
}
