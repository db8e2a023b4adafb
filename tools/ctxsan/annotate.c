/* annotate.c: `ctxsan annotate` prints source with its metrics beside each line. */
#include "ctxsan/annotate/annotate.h"
#include "common/report/names.h"
#include "common/support/nearest.h"
#include "common/support/sort.h"
#include "ctxsan/request.h"
#include "lib/command/commands.h"
#include "lib/command/load.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { ASM = CTX_VIEW_OPTIONS_END };
static const struct ctx_cli_option cli_options[] = {
    CTX_VIEW_OPTIONS("costly lines"),
    [ASM] = {"--asm", "BINARY", "Show machine code from this plain build, made with -g"},
    {0},
};

static const char usage[] =
    "Usage: ctxsan annotate [OPTION...] PROFILE [FILE...]\n\n"
    "Shows source with its metrics beside each line: each FILE whole, or else the costliest\n"
    "lines of the program. A FILE may leave out its leading folders.\n";
static const char examples[] =
    "  ctxsan annotate app.prof\n"
    "  ctxsan annotate --analysis=cache --metrics='*_misses' app.prof solver.c\n"
    "  ctxsan annotate --remap=/build/app=. --asm=plain/app app.prof\n";

/* If the name is that of a file here, it is the one to read. */
static void add_named(struct ctx_listing *listing, struct ctx_file_list all, const char *name,
                      const char *profile_path, struct ctx_file_list *chosen) {
  const struct ctx_view *v = listing->printer.view;
  const char *real = realpath(name, CTX_NEW(v->arena, char, PATH_MAX));
  struct ctx_file_list found = ctx_match_files(v->arena, v->profile, all, real ? real : name);
  if (!found.count) /* It may be a link. */
    found = ctx_match_files(v->arena, v->profile, all, name);
  if (!found.count) {
    const char **names = CTX_NEW(v->arena, const char *, all.count), *base = ctx_base_name(name);
    for (uint32_t i = 0; i < all.count; i++)
      names[i] = ctx_base_name(v->profile->strings[all.files[i]]);
    ctx_fail("%s: No code of it ran in %s; the nearest file that did is '%s'", name, profile_path,
             all.count ? ctx_nearest(base, strlen(base), names, all.count) : "");
  }
  if (real && found.count == 1 && !v->options->remaps.count)
    ctx_source_file_at(&listing->printer.sources, found.files[0], real);
  for (uint32_t i = 0; i < found.count; i++)
    *CTX_PUSH(v->arena, chosen->files, chosen->count) = found.files[i];
}

static int heaviest_first(const void *a, const void *b, void *weights) {
  uint32_t i = *(const uint32_t *)a, j = *(const uint32_t *)b;
  int order = CTX_ORDER(((const double *)weights)[j], ((const double *)weights)[i]);
  return order ? order : CTX_ORDER(i, j);
}

static struct ctx_file_list heaviest_files(const struct ctx_view *v, const struct ctx_margin *m) {
  struct ctx_file_list list = {0};
  double *weights = CTX_NEW(v->arena, double, v->profile->string_count);
  for (const struct ctx_margin_line *line = m->lines; line < m->lines + m->line_count; line++) {
    if (line->weight > 0 && weights[line->file] == 0)
      *CTX_PUSH(v->arena, list.files, list.count) = line->file;
    weights[line->file] += line->weight;
  }
  ctx_sort(list.files, list.count, sizeof *list.files, heaviest_first, weights);
  return list;
}

static void annotate(struct ctx_request *request, const char *binary) {
  struct ctx_arena *arena = request->arena;
  const struct ctx_profile *profile = ctx_load_profiles(arena, request->operands, 1);
  ctx_request_fit(request, &profile, 1);
  struct ctx_out out = ctx_standard_output(arena);
  struct ctx_view view;
  struct ctx_listing listing = {0};
  ctx_view_init(&view, arena, profile, &request->options, &out);
  ctx_printer_init(&listing.printer, &view);
  ctx_margin_init(&listing.margin, &view);

  struct ctx_file_list all = ctx_profile_files(arena, profile), chosen = {0};
  bool are_named = request->operand_count > 1;
  for (size_t i = 1; i < request->operand_count; i++)
    add_named(&listing, all, request->operands[i], request->operands[0], &chosen);
  if (!are_named)
    chosen = heaviest_files(&view, &listing.margin);
  if (binary)
    listing.code = ctx_disassemble(&view, all, binary);
  for (uint32_t i = 0; i < chosen.count && !out.error; i++) {
    if (i)
      ctx_print(&listing.printer, CTX_PLAIN, "\n");
    ctx_print_listing(&listing, chosen.files[i], are_named);
  }
  if (!chosen.count)
    ctx_print(&listing.printer, CTX_PLAIN, "No line has a cost to show.\n");
  ctx_check_output(ctx_out_flush(&out));
}

int ctx_command_annotate(struct ctx_arena *arena, char **argv) {
  struct ctx_request request;
  const char *binary = NULL;
  ctx_request_init(&request, arena);
  struct ctx_cli cli = {.argv = argv, .options = cli_options, .usage = usage, .examples = examples};
  for (int option; (option = ctx_cli_next(&cli)) != CTX_CLI_END;) {
    if (option == ASM)
      binary = cli.value;
    else
      ctx_request_apply(&request, &cli, option);
  }
  if (!request.operand_count)
    ctx_fail("annotate needs a profile, as in 'ctxsan annotate app.prof app.c'");
  annotate(&request, binary);
  return CTX_EXIT_DONE;
}
