/* text_histogram.c: draws reuse distances: metrics named like "distance_0", "distance_1",
 * "distance_2", "distance_4", with "cold" for the uses that have no distance. */
#include "common/profile/metric.h"
#include "common/report/printer.h"
#include "common/report/table.h"
#include "common/support/digits.h"
#include "common/support/sort.h"

#include <string.h>

enum { BAR_WIDTH = 20, MOST_BINS = 63, DEFAULT_ROWS = 8, LABEL_STEP = 5, COUNT_WIDTH = 15 };

/* Rows are ordered by the uses that would miss in 512 lines, a common size for L1. */
enum { FAR_BIN = 10 };

struct histogram {
  struct ctx_printer *printer;
  const struct ctx_selection *selection;
  uint32_t cold, first; /* Metrics. */
  uint32_t bins;        /* Up to the last that is not empty. */
  struct ctx_flat_table table;
};

static uint64_t lower_bound(uint32_t bin) { return UINT64_C(1) << bin >> 1; }

/* "512", "16K" */
static const char *binary(const struct histogram *h, uint64_t number) {
  const char *unit = " KMGTPE";
  for (; number >= 1024; unit++)
    number /= 1024;
  return ctx_arena_format(h->selection->arena, "%lu%.*s", number, *unit != ' ', unit);
}

/* The misses of a fully associative LRU cache with as many lines as a bin's lower bound. */
static uint64_t uses_from(const struct histogram *h, const uint64_t *values, uint32_t bin) {
  uint64_t uses = values[h->cold];
  for (; bin < h->bins; bin++)
    uses = ctx_add(uses, values[h->first + bin]);
  return uses;
}

static void print_bar(struct ctx_printer *p, enum ctx_ink ink, double share) {
  static const char bar[] = "####################";
  _Static_assert(sizeof bar == BAR_WIDTH + 1, "A full bar");
  int halves = (int)(share * 2 * BAR_WIDTH + 0.5), length = halves / 2;
  ctx_print(p, CTX_PLAIN, "%7s", ctx_percent(p->view->arena, share));
  if (share > 0)
    ctx_print(p, ink, " %.*s%s", length, bar, halves % 2 ? ":" : length ? "" : ".");
}

static void print_totals(const struct histogram *h) {
  enum { CURVE_COLUMN = 10 + COUNT_WIDTH + 9 + BAR_WIDTH };
  struct ctx_printer *p = h->printer;
  const uint64_t *totals = h->selection->totals;
  const char *line_text = ctx_profile_property(h->selection->profile, "cache_line");
  uint64_t all = uses_from(h, totals, 0), line = ctx_take_digits(&line_text);
  ctx_print(p, CTX_STRONG, "%10s%*s%7s", "distance", COUNT_WIDTH, "uses", "share");
  ctx_print_to(p, CURVE_COLUMN);
  ctx_print(p, CTX_STRONG, "%6s  miss ratio, fully associative\n", line ? "cache" : "lines");
  for (uint32_t bin = 0; bin <= h->bins; bin++) {
    uint64_t uses = totals[bin < h->bins ? h->first + bin : h->cold];
    ctx_print(p, CTX_PLAIN, "%10s%'*lu", bin < h->bins ? binary(h, lower_bound(bin)) : "cold",
              COUNT_WIDTH, uses);
    print_bar(p, CTX_MARGIN, ctx_share(uses, all));
    if (bin) {
      ctx_print_to(p, CURVE_COLUMN);
      ctx_print(p, CTX_PLAIN, "%6s", binary(h, lower_bound(bin) * (line ? line : 1)));
      print_bar(p, CTX_FAULT, ctx_share(uses_from(h, totals, bin), all));
    }
    ctx_print(p, CTX_PLAIN, "\n");
  }
}

static int farthest_first(const void *a, const void *b, void *histogram) {
  const struct histogram *h = histogram;
  uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
  int order = CTX_ORDER(uses_from(h, ctx_flat_table_values(&h->table, y), FAR_BIN),
                        uses_from(h, ctx_flat_table_values(&h->table, x), FAR_BIN));
  return order ? order : CTX_ORDER(x, y);
}

/* A share in tenths. */
static char digit_of(uint64_t uses, uint64_t all) {
  int tenths = (int)(10 * ctx_share(uses, all) + 0.5);
  return uses ? ".123456789#"[tenths] : ' ';
}

static void print_row(const struct histogram *h, uint32_t group, uint32_t width) {
  struct ctx_printer *p = h->printer;
  const uint64_t *values = ctx_flat_table_values(&h->table, group);
  uint64_t all = uses_from(h, values, 0);
  ctx_print(p, CTX_PLAIN, "%'*lu%'*lu", COUNT_WIDTH, uses_from(h, values, FAR_BIN), COUNT_WIDTH,
            all);
  ctx_print(p, CTX_MARGIN, "  |");
  for (uint32_t bin = 0; bin < width; bin++)
    ctx_print(p, CTX_PLAIN, "%c", digit_of(bin < h->bins ? values[h->first + bin] : 0, all));
  ctx_print(p, CTX_MARGIN, "|");
  ctx_print(p, CTX_PLAIN, " %c    ", digit_of(values[h->cold], all));
  ctx_print_subject(p, &h->table.groups[group], h->table.by);
}

static void print_rows(struct histogram *h, enum ctx_report_by by) {
  struct ctx_printer *p = h->printer;
  struct ctx_flat_table *table = &h->table;
  ctx_flat_table_build(table, h->selection, by);
  ctx_sort(table->order, table->listed, sizeof *table->order, farthest_first, h);
  uint32_t width = (h->bins + LABEL_STEP - 1) / LABEL_STEP * LABEL_STEP;
  ctx_print(p, CTX_PLAIN, "\n");
  ctx_print(p, CTX_FAINT, "  Each %s's uses in tenths, by distance. Far is cold, or %s and over.\n",
            ctx_report_by_names[by], binary(h, lower_bound(FAR_BIN)));
  ctx_print(p, CTX_STRONG, "%*s%*s   ", COUNT_WIDTH, "far", COUNT_WIDTH, "uses");
  for (uint32_t bin = 0; bin < width; bin += LABEL_STEP)
    ctx_print(p, CTX_STRONG, "%-*s", LABEL_STEP, binary(h, lower_bound(bin)));
  ctx_print(p, CTX_STRONG, " cold  %s\n", ctx_report_by_names[by]);
  uint32_t shown = ctx_shown_count(h->selection->options, table->listed, DEFAULT_ROWS);
  for (uint32_t i = 0; i < shown && !p->view->out->error; i++)
    print_row(h, table->order[i], width);
  if (shown < table->listed)
    ctx_print(p, CTX_FAINT, "  ... and %'u more\n", table->listed - shown);
}

/* Returns whether the analysis has this shape, and anything to draw. */
static bool find_bins(struct histogram *h, const struct ctx_selection *s) {
  h->selection = s;
  h->cold = ctx_find_metric(s, "cold");
  h->first = ctx_find_metric(s, "distance_0");
  if (h->cold == CTX_NO_METRIC || h->first == CTX_NO_METRIC)
    return false;
  for (uint32_t bin = 0; bin < MOST_BINS; bin++) {
    const char *name = ctx_arena_format(s->arena, "distance_%lu", lower_bound(bin));
    if (ctx_find_metric(s, name) != h->first + bin)
      break;
    if (s->totals[h->first + bin])
      h->bins = bin + 1;
  }
  return uses_from(h, s->totals, 0);
}

const char *ctx_histogram_summary(const struct ctx_selection *s) {
  struct histogram h = {0};
  if (!find_bins(&h, s))
    return NULL;
  uint64_t all = uses_from(&h, s->totals, 0), far = uses_from(&h, s->totals, FAR_BIN);
  return ctx_arena_format(s->arena,
                          "%5s  %'lu of %'lu use%s %s cold, or at a distance of %s or more",
                          ctx_percent(s->arena, ctx_share(far, all)), far, all, ctx_plural(all),
                          far == 1 ? "is" : "are", binary(&h, lower_bound(FAR_BIN)));
}

bool ctx_print_histogram(struct ctx_printer *p, const struct ctx_selection *s,
                         enum ctx_report_by by) {
  struct histogram h = {.printer = p};
  if (!find_bins(&h, s))
    return false;
  ctx_print(p, CTX_PLAIN, "\n");
  ctx_print(p, CTX_FAULT, "%s", s->name);
  ctx_print(p, CTX_STRONG, " by distance, in cache lines\n");
  print_totals(&h);
  print_rows(&h, by);
  return true;
}
