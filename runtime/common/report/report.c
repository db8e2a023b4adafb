#include "common/report/report.h"

#include "common/report/printer.h"
#include "common/support/syscall.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

const char *const ctx_report_by_names[] = {
    [CTX_BY_FINDING] = "finding",   [CTX_BY_CONTEXT] = "context", [CTX_BY_LINE] = "line",
    [CTX_BY_FUNCTION] = "function", [CTX_BY_FILE] = "file",       [CTX_BY_MODULE] = "module",
    [CTX_BY_OBJECT] = "object",     [CTX_BY_FIELD] = "field",     NULL,
};

bool ctx_shows_analysis(const struct ctx_report_options *options, const struct ctx_profile *profile,
                        const struct ctx_profile_analysis *analysis) {
  if (options->analysis)
    return !strcmp(options->analysis, profile->strings[analysis->name]);
  if (analysis->flags & CTX_ANALYSIS_TIME && analysis->flags & CTX_ANALYSIS_INCIDENTAL &&
      options->format == CTX_FORMAT_TEXT && !options->with_time)
    return false;
  return !(analysis->flags & CTX_ANALYSIS_QUIET);
}

static void print_table(struct ctx_printer *p, const struct ctx_selection *s,
                        enum ctx_report_by by) {
  struct ctx_flat_table table;
  ctx_flat_table_gather(&table, s, by);
  ctx_flat_table_order(&table, ctx_shown_count(s->options, table.listed, CTX_DEFAULT_ROWS), NULL);
  ctx_print_table(p, &table, NULL, NULL);
}

void ctx_report(struct ctx_arena *arena, const struct ctx_profile *profile,
                const struct ctx_report_options *options, struct ctx_out *out) {
  struct ctx_view view;
  ctx_view_init(&view, arena, profile, options, out);
  struct ctx_printer printer;
  ctx_printer_init(&printer, &view);
  ctx_print_summary(&printer);
  ctx_print_results(&printer, print_table);
}

bool ctx_report_wants_color(int fd) {
  const char *no_color = getenv("NO_COLOR"), *terminal = getenv("TERM");
  if ((no_color && *no_color) || (terminal && !strcmp(terminal, "dumb")))
    return false;
  struct winsize size;
  return ctx_syscall(SYS_ioctl, fd, TIOCGWINSZ, &size) == 0;
}
