#include "core/paths/paths.h"

#include "common/support/demangle.h"
#include "platform/modules.h"
#include "platform/symbolize.h"

#include <string.h>

/* What has been made of one unit's descriptions. A context holds for one parent at a time. */
struct unit {
  const struct ctxsan_unit *described;
  uint32_t module, flags;
  uint32_t *functions; /* By routine. */
  struct known {
    uint32_t parent, context, file;
  } *places, *loops;
};

void ctx_paths_init(struct ctx_paths *paths, struct ctx_builder *builder) {
  uint32_t limit = ctx_handle_limit();
  *paths =
      (struct ctx_paths){.builder = builder,
                         .handle_limit = limit,
                         .sites = CTX_NEW(builder->arena, uint32_t, limit),
                         .parents = CTX_NEW(builder->arena, uint32_t, limit / CTX_HANDLE_UNIT)};
}

static struct unit *unit_of(struct ctx_paths *paths, const struct ctx_frame *frame) {
  struct ctx_arena *arena = paths->builder->arena;
  const struct ctxsan_unit *described = ctx_unit_of(frame->function);
  uint64_t *entry = ctx_map_at(arena, &paths->units, (uintptr_t)described);
  if (*entry)
    return (struct unit *)*entry;
  struct unit *unit = CTX_NEW(arena, struct unit, 1);
  *entry = (uintptr_t)unit;
  unit->described = described;
  unit->flags = (described->flags & CTXSAN_UNIT_UNOPTIMIZED ? CTX_FUNCTION_UNOPTIMIZED : 0) |
                (described->flags & CTXSAN_UNIT_LTO ? CTX_FUNCTION_LTO : 0);
  struct ctx_image image;
  if (ctx_image_at((uintptr_t)described, &image))
    unit->module = ctx_builder_string(paths->builder, image.path);
  unit->places = CTX_NEW(arena, struct known,
                         (described->routines - described->places) / sizeof(struct ctxsan_place));
  unit->functions = CTX_NEW(
      arena, uint32_t, (described->loops - described->routines) / sizeof(struct ctxsan_routine));
  unit->loops = CTX_NEW(arena, struct known,
                        (described->strings - described->loops) / sizeof(struct ctxsan_loop));
  return unit;
}

static uint32_t string_of(struct ctx_paths *paths, const struct unit *unit, uint32_t offset) {
  return offset ? ctx_builder_string(paths->builder, ctx_unit_string(unit->described, offset)) : 0;
}

static uint32_t callee_of(struct ctx_paths *paths, const struct unit *unit, uint32_t offset) {
  char name[CTX_DEMANGLED_SIZE];
  return ctx_demangle_unless_cxx(ctx_unit_string(unit->described, offset), name)
             ? ctx_builder_string(paths->builder, name)
             : string_of(paths, unit, offset);
}

static uint32_t function_of(struct ctx_paths *paths, struct unit *unit, uint32_t index) {
  if (!unit->functions[index]) {
    const struct ctxsan_routine *routine =
        &CTX_UNIT_TABLE(unit->described, struct ctxsan_routine, routines)[index];
    struct ctx_profile_function function = {string_of(paths, unit, routine->name),
                                            string_of(paths, unit, routine->file), routine->line,
                                            unit->module, unit->flags};
    unit->functions[index] = ctx_builder_function(paths->builder, function);
  }
  return unit->functions[index];
}

/* `context` brings the flags, the loop and the note. */
static uint32_t place_of(struct ctx_paths *paths, struct unit *unit, uint32_t parent,
                         uint32_t index, struct ctx_profile_context context) {
  const struct ctxsan_place *place =
      &CTX_UNIT_TABLE(unit->described, struct ctxsan_place, places)[index];
  context.parent = parent;
  if (place->inlined_at) {
    struct known *call = &unit->places[place->inlined_at];
    if (!call->context || call->parent != parent) {
      call->context =
          place_of(paths, unit, parent, place->inlined_at, (struct ctx_profile_context){0});
      call->parent = parent;
    }
    context.parent = call->context;
    context.flags |= CTXSAN_CONTEXT_INLINED;
  }
  if (!unit->places[index].file) {
    uint32_t file = unit->places[index].file = string_of(paths, unit, place->file);
    ctx_builder_source(paths->builder,
                       (struct ctx_profile_source){file, 0, place->file_fingerprint});
    ctx_builder_source(paths->builder,
                       (struct ctx_profile_source){file, place->line, place->line_fingerprint});
  }
  context.function = function_of(paths, unit, place->routine);
  context.file = unit->places[index].file;
  context.line = place->line;
  context.column = place->column;
  return ctx_builder_context(paths->builder, context);
}

static uint32_t loop_of(struct ctx_paths *paths, struct unit *unit, uint32_t parent,
                        uint32_t index) {
  struct known *known = &unit->loops[index];
  if (!index || (known->context && known->parent == parent))
    return known->context;
  const struct ctxsan_loop *loop =
      &CTX_UNIT_TABLE(unit->described, struct ctxsan_loop, loops)[index];
  struct ctx_profile_context context = {
      .flags = CTXSAN_CONTEXT_LOOP |
               (loop->flags & CTXSAN_LOOP_VECTORIZED ? CTXSAN_CONTEXT_VECTORIZED : 0) |
               (loop->flags & CTXSAN_LOOP_SEARCHES ? CTXSAN_CONTEXT_SEARCH : 0) |
               (loop->flags & CTXSAN_LOOP_SWEEPS ? CTXSAN_CONTEXT_SWEEP : 0),
      .loop = loop_of(paths, unit, parent, loop->parent),
      .note = callee_of(paths, unit, loop->remark)};
  known->context = place_of(paths, unit, parent, loop->place, context);
  known->parent = parent;
  return known->context;
}

static uint32_t flags_of(const struct ctxsan_site *site) {
#define FLAG(name) (site->flags & CTXSAN_SITE_##name ? CTXSAN_CONTEXT_##name : 0)
  uint32_t stored = site->kind != CTXSAN_SITE_STORE || FLAG(ZERO) ? 0
                    : FLAG(CONSTANT)                              ? CTXSAN_CONTEXT_NONZERO
                                                                  : CTXSAN_CONTEXT_VARIABLE;
  uint32_t source = site->kind == CTXSAN_SITE_CALL ? 0 : FLAG(READ_ONLY);
  return stored | source | FLAG(VECTOR) | FLAG(VOLATILE) | FLAG(ATOMIC) | FLAG(INVARIANT) |
         FLAG(CONSTANT) | FLAG(ZERO) | FLAG(SLOW) | FLAG(COMPUTED) | FLAG(BY_VALUE) |
         (site->flags & CTXSAN_SITE_UPDATES ? CTXSAN_CONTEXT_UPDATE : 0) |
         (site->kind == CTXSAN_SITE_ARGUMENT ? CTXSAN_CONTEXT_ARGUMENT : 0) |
         (site->lane >= CTXSAN_LANE_HALF ? CTXSAN_CONTEXT_FLOAT : 0);
}

static uint32_t named_context(struct ctx_paths *paths, uint32_t parent, struct ctx_symbol symbol) {
  struct ctx_builder *builder = paths->builder;
  struct ctx_profile_function function = {.name = ctx_builder_string(builder, symbol.name),
                                          .module = ctx_builder_string(builder, symbol.module),
                                          .flags = CTX_FUNCTION_UNINSTRUMENTED};
  function.file = ctx_builder_string(builder, symbol.file);
  return ctx_builder_context(
      builder, (struct ctx_profile_context){.parent = parent,
                                            .function = ctx_builder_function(builder, function),
                                            .file = function.file,
                                            .line = symbol.line,
                                            .column = symbol.column});
}

static uint32_t merged_context(struct ctx_paths *paths) {
  return named_context(paths, 0, (struct ctx_symbol){.name = CTX_MERGED_CONTEXTS});
}

static uint32_t foreign_context(struct ctx_paths *paths, uint32_t parent, uintptr_t address) {
  struct ctx_arena *arena = paths->builder->arena;
  uint64_t *entry = ctx_map_at(arena, &paths->foreign, address);
  if (!*entry) {
    *entry = (uintptr_t)CTX_NEW(arena, struct ctx_symbol, 1);
    ctx_symbolize(arena, address, true, (struct ctx_symbol *)*entry);
  }
  return named_context(paths, parent, *(struct ctx_symbol *)*entry);
}

static bool is_listed(const struct ctx_paths *paths, const struct ctx_frame *frame) {
  return frame && frame->shared.base && frame->shared.base < paths->handle_limit;
}

static uint32_t *parent_entry(const struct ctx_paths *paths, const struct ctx_frame *frame) {
  return &paths->parents[frame->shared.base / CTX_HANDLE_UNIT];
}

/* The context of a frame's site, once that of the frame's own call is known. */
static uint32_t site_of(struct ctx_paths *paths, struct ctx_frame *frame, uint32_t index) {
  uint32_t parent = *parent_entry(paths, frame) - 1;
  if (!frame->function)
    return ctx_frame_tag(frame) == CTX_FRAME_ROOT ? parent
           : ctx_frame_tag(frame) == CTX_FRAME_MERGED
               ? merged_context(paths)
               : foreign_context(paths, parent, ctx_frame_tag(frame));
  uint32_t *known = &paths->sites[frame->shared.base + index];
  if (!*known) {
    struct unit *unit = unit_of(paths, frame);
    const struct ctxsan_site *site = &ctx_sites_of(frame->function)[index];
    struct ctx_profile_context context = {
        .flags = flags_of(site),
        .loop = loop_of(paths, unit, parent, site->loop),
        .note = callee_of(paths, unit, site->kind == CTXSAN_SITE_VARIABLE ? 0 : site->callee)};
    *known = site->kind == CTXSAN_SITE_LOOP ? context.loop
                                            : place_of(paths, unit, parent, site->place, context);
  }
  return *known;
}

/* Without recursion, since with recursion=keep a chain may be millions deep. */
static uint32_t call_of(struct ctx_paths *paths, struct ctx_frame *frame) {
  size_t count = 0;
  for (struct ctx_frame *at = frame; is_listed(paths, at) && !*parent_entry(paths, at);
       at = at->parent) {
    if (count == paths->pending_capacity)
      CTX_PUSH(paths->builder->arena, paths->pending, paths->pending_capacity);
    paths->pending[count++] = at;
  }
  while (count) {
    struct ctx_frame *at = paths->pending[--count];
    *parent_entry(paths, at) =
        1 + (is_listed(paths, at->parent) ? site_of(paths, at->parent, at->shared.parent_site) : 0);
  }
  return *parent_entry(paths, frame) - 1;
}

uint32_t ctx_paths_site(struct ctx_paths *paths, uint32_t handle) {
  if (handle < paths->handle_limit && paths->sites[handle])
    return paths->sites[handle];
  struct ctx_frame *frame = ctx_frame_of(handle);
  const struct ctxsan_unit *unit;
  if (!is_listed(paths, frame) || !ctx_site_of(handle, &unit))
    return merged_context(paths);
  call_of(paths, frame);
  return site_of(paths, frame, handle - frame->shared.base);
}

uint32_t ctx_paths_place(struct ctx_paths *paths, struct ctx_frame *frame, uint32_t place,
                         uint32_t loop) {
  if (!is_listed(paths, frame))
    return merged_context(paths);
  uint32_t parent = call_of(paths, frame);
  struct unit *unit = unit_of(paths, frame);
  return place_of(paths, unit, parent, place,
                  (struct ctx_profile_context){.loop = loop_of(paths, unit, parent, loop)});
}

uint32_t ctx_paths_object(struct ctx_paths *paths, ctxsan_object object, uint32_t handle) {
  struct ctxsan_object_info info = ctxsan_describe_object(object);
  if (!info.kind)
    return 0;
  /* A variable's layout is certain. A block's is a guess, which the access's own type outranks. */
  const struct ctxsan_unit *unit;
  const struct ctxsan_site *site = ctx_site_of(handle, &unit);
  bool is_declared = info.kind == CTXSAN_OBJECT_STATIC || info.kind == CTXSAN_OBJECT_STACK;
  uint32_t type = 0;
  if (site && site->fields &&
      (site->kind == CTXSAN_SITE_LOAD || site->kind == CTXSAN_SITE_STORE ||
       site->kind == CTXSAN_SITE_UPDATE) &&
      !(is_declared && info.field)) {
    const char *text = ctx_unit_string(unit, site->fields), *space = strchr(text, ' ');
    info.field = space ? space + 1 : text;
    if (space && !is_declared)
      type = ctx_builder_substring(paths->builder, text, (size_t)(space - text));
  }
  return ctx_builder_object(
      paths->builder, (struct ctx_profile_object){
                          .kind = info.kind,
                          .name = ctx_builder_string(paths->builder, info.name),
                          .field = ctx_builder_string(paths->builder, info.field),
                          .allocated = info.allocated ? ctx_paths_site(paths, info.allocated) : 0,
                          .type = type});
}

struct ctx_profile_row ctx_paths_row(struct ctx_paths *paths, uint32_t thread,
                                     struct ctxsan_key key) {
  uint32_t loop = ctx_scope_handle(key.scope), scope = loop ? ctx_paths_site(paths, loop) : 0;
  if (!(paths->builder->profile.contexts[scope].flags & CTXSAN_CONTEXT_LOOP))
    scope = 0; /* Its frame has no handles. */
  return (struct ctx_profile_row){
      .thread = thread,
      .scope = scope,
      .flags = scope && ctx_scope_is_one_iteration(key.scope) ? CTX_ROW_SAME_ITERATION : 0,
      .context = ctx_paths_site(paths, key.context),
      .earlier = key.earlier ? ctx_paths_site(paths, key.earlier) : 0,
      .object = ctx_paths_object(paths, key.object, key.context)};
}
