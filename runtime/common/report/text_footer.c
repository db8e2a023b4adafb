/* text_footer.c: the caveats that end the text report. */
#include "common/report/names.h"
#include "common/report/notes.h"
#include "common/report/printer.h"

#include <string.h>

enum { BLIND_SPOTS = 6, UNUSED_SUPPRESSIONS = 10, SUGGESTED_TOP = 10 };

struct footer {
  struct ctx_printer *printer;
  bool begun;
};

static void begin_remark(struct footer *footer, enum ctx_ink ink, const char *kind) {
  if (!footer->begun)
    ctx_print(footer->printer, CTX_PLAIN, "\n");
  footer->begun = true;
  ctx_print(footer->printer, ink, "%s: ", kind);
}

static void print_remark(struct footer *footer, enum ctx_ink ink, const char *kind,
                         const char *text) {
  begin_remark(footer, ink, kind);
  ctx_print_wrapped(footer->printer, text);
}

static void print_suppressed(struct footer *footer) {
  const struct ctx_view *v = footer->printer->view;
  bool any = false;
  for (const struct ctx_selection *s = v->selections; s < v->selections + v->selection_count; s++) {
    if (!s->suppressed_rows)
      continue;
    any = true;
    print_remark(footer, CTX_STRONG, "note",
                 ctx_arena_format(v->arena, "Suppressions hid %'lu row%s of %s: %s.",
                                  s->suppressed_rows, ctx_plural(s->suppressed_rows), s->name,
                                  ctx_metrics_text(s, s->suppressed)));
  }
  if (!any && v->options->suppressions && v->options->suppressions->count)
    print_remark(footer, CTX_STRONG, "note", "Suppressions hid nothing.");
  struct ctx_suppressions unused = ctx_unused_suppressions(v);
  uint32_t shown =
      v->options->all || unused.count < UNUSED_SUPPRESSIONS ? unused.count : UNUSED_SUPPRESSIONS;
  for (const struct ctx_suppression *rule = unused.rules; rule < unused.rules + shown; rule++) {
    begin_remark(footer, CTX_WARNING, "note");
    ctx_print(footer->printer, CTX_PLAIN, "%s:%u: The suppression '%s' matched nothing.\n",
              rule->path, rule->path_line, rule->written);
  }
  if (shown < unused.count)
    print_remark(
        footer, CTX_WARNING, "note",
        ctx_arena_format(v->arena, "So did %'u more, which --all lists.", unused.count - shown));
}

static void print_blind_spots(struct footer *footer) {
  const struct ctx_view *v = footer->printer->view;
  uint32_t count = v->profile->blind_spot_count;
  if (!count)
    return;
  const struct ctx_profile_blind_spot *spots = ctx_ranked_blind_spots(v->arena, v->profile);
  uint32_t shown = v->options->all || count < BLIND_SPOTS ? count : BLIND_SPOTS;
  const char **names = CTX_NEW(v->arena, const char *, shown);
  for (uint32_t i = 0; i < shown; i++)
    names[i] = ctx_short_name(v->arena, v->profile->strings[spots[i].name]);
  struct ctx_out text = ctx_out_to(-1, NULL, 0);
  for (int pass = 0; pass < 2; pass++) { /* The first one measures. */
    text = ctx_out_to(-1, CTX_NEW(v->arena, char, text.total + 1), text.total);
    ctx_out_string(&text, "Accesses inside uninstrumented functions were not seen:");
    for (uint32_t i = 0; i < shown; i++)
      if (!i || strcmp(names[i], names[i - 1])) /* Overloads look alike. */
        ctx_out_format(&text, "%s %s", i ? "," : "", names[i]);
    ctx_out_format(&text, shown < count ? " and %'u more." : ".", count - shown);
  }
  print_remark(footer, CTX_STRONG, "note", text.buffer);
}

static void print_shell_word(struct ctx_printer *p, const char *word) {
  const char *quote = strpbrk(word, " \"'#$&()*;<>?[\\`{|") ? "'" : "";
  ctx_print(p, CTX_PLAIN, "%s", quote);
  for (const char *at; (at = strchr(word, '\'')); word = at + 1)
    ctx_print(p, CTX_PLAIN, "%.*s'\\''", (int)(at - word), word);
  ctx_print(p, CTX_PLAIN, "%s%s\n", word, quote);
}

static void print_next_step(struct footer *footer, bool there_is_more) {
  struct ctx_printer *p = footer->printer;
  const struct ctx_report_options *options = p->view->options;
  begin_remark(footer, CTX_HELP, there_is_more ? "more" : "profile");
  if (!there_is_more) {
    ctx_print(p, CTX_PLAIN, "%s\n", options->profile_path);
    return;
  }
  ctx_print(p, CTX_PLAIN, "ctxsan report --top=%lu ",
            options->top < SUGGESTED_TOP ? SUGGESTED_TOP : 2ul * options->top);
  print_shell_word(p, options->profile_path);
}

void ctx_print_footer(struct ctx_printer *p, bool there_is_more) {
  const struct ctx_view *v = p->view;
  struct footer footer = {.printer = p};
  for (uint32_t i = 0; i < v->profile->loss_count; i++) {
    const struct ctx_profile_loss *loss = &v->profile->losses[i];
    print_remark(&footer, CTX_WARNING, "warning",
                 ctx_arena_format(v->arena, "The profile is not exact (%s: %'lu). %s",
                                  v->profile->strings[loss->name], loss->count,
                                  v->profile->strings[loss->advice]));
  }
  struct ctx_notes notes = ctx_notes_of(&v->tree);
  for (uint32_t i = 0; i < notes.count; i++)
    print_remark(&footer, CTX_WARNING, "note", notes.list[i].text);
  for (uint32_t i = 0; i < p->sources.count; i++)
    if (p->sources.files[i].changed)
      print_remark(&footer, CTX_WARNING, "warning",
                   ctx_arena_format(v->arena,
                                    "%s has changed since it was compiled, so lines that differ "
                                    "are not quoted.",
                                    p->sources.files[i].path));
  print_suppressed(&footer);
  print_blind_spots(&footer);

  if (v->options->profile_path)
    print_next_step(&footer, there_is_more);
}
