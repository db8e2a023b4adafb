#include "lib/profile/text_report.h"

#include "lib/profile/table_tree.h"

#include <string.h>

enum { DEEPEST_INDENT = 60 };

/* Each node's lines to its parent, and those of its ancestors to their later siblings. An only
 * child stays under its parent, so that a long chain of calls takes no width. */
static const char **draw_branches(const struct ctx_flat_table *table) {
  struct ctx_arena *arena = table->selection->arena;
  const char **branches = CTX_NEW(arena, const char *, table->group_count);
  struct family {
    uint32_t children, drawn;
    const char *indent;
  } *families = CTX_NEW(arena, struct family, table->group_count + 1);
  for (uint32_t i = 0; i < table->ordered; i++)
    families[table->parents[table->order[i]] + 1].children++;
  for (uint32_t i = 0; i < table->ordered; i++) {
    uint32_t group = table->order[i], parent = table->parents[group];
    if (parent == CTX_NO_GROUP) {
      branches[group] = families[group + 1].indent = "";
      continue;
    }
    struct family *family = &families[parent + 1];
    const char *above = family->indent;
    bool is_last = ++family->drawn == family->children, is_only = family->children == 1;
    branches[group] = ctx_arena_format(arena, "%s%s ", above,
                                       is_only   ? ">"
                                       : is_last ? "`-"
                                                 : "|-");
    families[group + 1].indent =
        is_only || strlen(above) >= DEEPEST_INDENT
            ? above
            : ctx_arena_format(arena, "%s%s", above, is_last ? "   " : "|  ");
  }
  return branches;
}

static void print_table(struct ctx_printer *p, const struct ctx_selection *s,
                        enum ctx_report_by by) {
  struct ctx_flat_table table;
  if (s->options->tree) {
    ctx_flat_table_build_tree(&table, s, by);
  } else {
    ctx_flat_table_gather(&table, s, by);
    ctx_flat_table_order(&table, ctx_shown_count(s->options, table.listed, CTX_DEFAULT_ROWS), NULL);
  }
  ctx_print_table(p, &table, table.parents ? draw_branches(&table) : NULL, ctx_print_spread_cells);
}

void ctx_render_text(struct ctx_view *view) {
  struct ctx_printer printer;
  ctx_printer_init(&printer, view);
  ctx_print_summary(&printer);
  ctx_print_spreads(&printer);
  ctx_print_results(&printer, print_table);
}
