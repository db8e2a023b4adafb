/* text_paths.c: the two paths of a pair, with their common part once.
 *
 * Unless the options ask for all, frames of the standard library fold into the user's line that
 * called them, and the middle of a long part is left out. */
#include "common/report/printer.h"
#include "common/support/starts.h"

#include <string.h>

enum { SHOWN_FRAMES = 3 }; /* Of a long part: the outermost, and the rest innermost. */

struct layout {
  struct ctx_printer *printer;
  size_t indent, frames_column;
};

static uint32_t shown_frame(const struct ctx_printer *p, uint32_t context) {
  return p->view->options->all || p->view->options->unfolded ? context
                                                             : p->view->tree.sites[context];
}

/* A library frame that is left after folding has none of the user's above it: it is start-up code,
 * such as Rust's. */
static uint32_t next_frame(const struct ctx_printer *p, uint32_t frame) {
  const struct ctx_tree *tree = &p->view->tree;
  uint32_t next = shown_frame(p, p->view->profile->contexts[frame].parent);
  bool folds = !p->view->options->all && !p->view->options->unfolded;
  return folds && ctx_tree_in_library(tree, next) && !ctx_tree_in_library(tree, frame) ? 0 : next;
}

/* A site has its callee's symbol, and the frame under it has the name. */
static const char *callee_name(struct ctx_printer *p, uint32_t context) {
  const struct ctx_profile *profile = p->view->profile;
  const char *symbol = ctx_tree_callee(&p->view->tree, context);
  for (uint32_t i = context + 1; ctx_starts_with(symbol, "_Z") && i < profile->context_count; i++)
    if (profile->contexts[i].parent == context)
      return ctx_function_name(p, i);
  return symbol;
}

/* What the user's line called to make the access: a library function, libc's, or nothing. */
static const char *callee_of(struct ctx_printer *p, uint32_t context, bool is_access) {
  const struct ctx_profile *profile = p->view->profile;
  uint32_t frame = shown_frame(p, context);
  if (frame == context) /* An access of the program's own may share its place with a call. */
    return is_access && ctx_tree_is_mixed(&p->view->tree, context) ? "" : callee_name(p, context);
  while (profile->contexts[context].parent != frame)
    context = profile->contexts[context].parent;
  return ctx_function_name(p, context);
}

static size_t frame_width(struct ctx_printer *p, uint32_t frame) {
  return strlen(ctx_function_name(p, frame)) + 1 + strlen(ctx_short_place(p, frame));
}

/* Separates a frame of that width from the one before, on a new line if it would not fit. */
static void print_arrow(const struct layout *layout, size_t width) {
  struct ctx_printer *p = layout->printer;
  if (p->view->options->all || p->column + strlen(" < ") + width > CTX_PAGE_WIDTH)
    ctx_print(p, CTX_PLAIN, "\n");
  ctx_print_to(p, p->column ? p->column + 1 : layout->frames_column);
  ctx_print(p, CTX_MARGIN, "< ");
}

/* Prints the frames from `first` outward, up to but not including `end`. */
static void print_part(const struct layout *layout, const char *heading, const char *callee,
                       uint32_t first, uint32_t end) {
  struct ctx_printer *p = layout->printer;
  uint32_t count = 0;
  for (uint32_t frame = first; frame > end; frame = next_frame(p, frame))
    count++;
  if (!count)
    return;
  ctx_print_to(p, layout->indent);
  ctx_print(p, CTX_STRONG, "%s", heading);
  ctx_print_to(p, layout->frames_column);
  if (*callee) {
    ctx_print(p, CTX_PLAIN, "%s", callee);
    print_arrow(layout, frame_width(p, first));
  }
  ctx_print_frame(p, first);

  uint32_t elided = p->view->options->all || count <= SHOWN_FRAMES + 1 ? 0 : count - SHOWN_FRAMES;
  for (uint32_t index = 1, frame = first; index < count; index++) {
    frame = next_frame(p, frame);
    if (index < count - 1 - elided || index == count - 1) {
      print_arrow(layout, frame_width(p, frame));
      ctx_print_frame(p, frame);
    } else if (index == count - 2) {
      print_arrow(layout, ctx_format(NULL, 0, "(%u more)", elided));
      ctx_print(p, CTX_FAINT, "(%u more)", elided);
    }
  }
  ctx_print(p, CTX_PLAIN, "\n");
}

void ctx_print_paths(struct ctx_printer *p, size_t indent, const struct ctx_profile_row *row,
                     const struct ctxsan_waste_words *words, bool are_accesses) {
  const char *common_heading = "both called from";
  struct layout layout = {p, indent, indent + strlen(common_heading) + 2};
  uint32_t later = shown_frame(p, row->context), earlier = shown_frame(p, row->earlier);
  const char *later_callee = callee_of(p, row->context, are_accesses);
  const char *earlier_callee = callee_of(p, row->earlier, are_accesses);
  if (!earlier || (earlier == later && !strcmp(earlier_callee, later_callee))) {
    uint32_t caller = next_frame(p, later);
    print_part(&layout, earlier ? words->twice_heading : "in", later_callee, later, caller);
    print_part(&layout, "called from", "", caller, 0);
    return;
  }
  uint32_t common = shown_frame(p, ctx_tree_common(&p->view->tree, earlier, later));
  if (common == earlier || common == later) /* Each part has at least its own site. */
    common = next_frame(p, common);
  print_part(&layout, words->earlier_heading, earlier_callee, earlier, common);
  print_part(&layout, words->later_heading, later_callee, later, common);
  print_part(&layout, common_heading, "", common, 0);
}
