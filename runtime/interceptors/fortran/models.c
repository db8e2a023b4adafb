/* models.c: what Flang's runtime may read.
 *
 * It is handed descriptors. With no model, each array that a statement prints would be lent for
 * good, and a whole array taken for a section. But for assignments, its accesses are not counted,
 * so its functions stay blind spots.
 * What an I/O statement keeps until it ends (its format, an internal file) is taken as it begins:
 * Fortran forbids changing those in between. */
#include "interceptors/fortran/models.h"
#include "common/support/starts.h"
#include "core/base/common.h"
#include "core/objects/objects.h"
#include "platform/layout.h"

#include <string.h>

enum { MOST_RANK = 15, DERIVED_TYPE = 42 };

/* CFI_cdesc_t, as Flang's ISO_Fortran_binding.h lays it out. */
struct descriptor {
  uintptr_t base;
  uint64_t element_size;
  int32_t version;
  uint8_t rank, type, attribute, extra;
  struct dimension {
    int64_t lower_bound, extent, stride;
  } dimensions[];
};

struct namelist {
  const char *name;
  size_t count;
  const struct {
    const char *name;
    const struct descriptor *descriptor;
  } *items;
};

struct span {
  uintptr_t begin, end;
};

static bool find_object(uintptr_t address, struct ctx_object *object) {
  return !(address >> CTX_ADDRESS_BITS) && ctx_object_find(address, object);
}

/* Whether one lies at the start of these readable bytes. Its version, a date, gives it away. */
static const struct descriptor *descriptor_in(uintptr_t begin, uintptr_t end) {
  const struct descriptor *found = (const void *)begin;
  bool is_one = begin % 8 == 0 && begin + sizeof *found <= end &&
                (found->version == 20180515 || found->version == 20240719) &&
                found->rank <= MOST_RANK && (uintptr_t)&found->dimensions[found->rank] <= end;
  return is_one ? found : NULL;
}

/* From its lowest element to its highest. False if they lie in no known object. */
static bool find_elements(const struct descriptor *array, struct span *span) {
  *span = (struct span){array->base, array->base + array->element_size};
  for (unsigned i = 0; i < array->rank; i++) {
    struct dimension dimension = array->dimensions[i];
    uint64_t reach = ((uint64_t)dimension.extent - 1) * (uint64_t)dimension.stride;
    if (dimension.extent > 0)
      *(dimension.stride < 0 ? &span->begin : &span->end) += reach;
    else if (dimension.extent < 0) /* Of assumed size. */
      span->end = UINTPTR_MAX;
  }
  struct ctx_object object;
  if (!find_object(array->base, &object))
    return false;
  *span = (struct span){ctx_max(span->begin, object.begin), ctx_min(span->end, object.end)};
  return span->begin <= span->end;
}

/* Takes the descriptor alone, if there is one at this address. */
static const struct descriptor *take_descriptor(uintptr_t address) {
  struct ctx_object object;
  const struct descriptor *array =
      find_object(address, &object) ? descriptor_in(address, object.end) : NULL;
  if (!array)
    return NULL;
  /* An addendum has two more words: the type, and a length parameter. */
  size_t addendum = array->type == DERIVED_TYPE || array->extra & 1 ? 2 * sizeof(void *) : 0;
  uintptr_t end = (uintptr_t)&array->dimensions[array->rank] + addendum;
  ctx_take_as_read(array, ctx_min(end, object.end) - address);
  return array;
}

/* The runtime may point a descriptor elsewhere, and follows a derived type's components. */
static void take_argument(const struct ctx_call *call, uintptr_t address) {
  const struct descriptor *array = take_descriptor(address);
  struct span span;
  if (!array) {
    ctx_take_object_as_read((const void *)address);
  } else if (array->type == DERIVED_TYPE || ctx_is_lent(array) ||
             (array->base && !find_elements(array, &span))) {
    for (uint32_t i = 0; i < call->arg_count; i++)
      ctx_lend((const void *)call->args[i]);
    ctx_lend(array);
    ctx_call_out(call);
  } else {
    ctx_stored_unseen(&array->base, sizeof array->base);
    if (array->base)
      ctx_take_as_read((const void *)span.begin, span.end - span.begin);
  }
}

static void take_namelist(const struct ctx_call *call, const struct namelist *group) {
  ctx_take_object_as_read(group);
  ctx_take_as_read(group->items, group->count * sizeof *group->items);
  for (size_t i = 0; i < group->count; i++)
    take_argument(call, (uintptr_t)group->items[i].descriptor);
}

enum shape { ROUTINE, STATEMENT, NAMELIST, SHAPES };

static bool before(const struct ctx_model *model, struct ctx_call *call);
static const struct ctx_model models[SHAPES] = {
    {.before = before}, {.before = before}, {.before = before}};

static bool before(const struct ctx_model *model, struct ctx_call *call) {
  enum shape shape = (enum shape)(model - models);
  ctx_call_is_blind_spot(call);
  /* A statement's first argument is the runtime's own state. */
  for (unsigned i = shape != ROUTINE; i < call->arg_count; i++) {
    if (!(call->pointers >> i & 1) || !call->args[i])
      continue;
    if (shape == NAMELIST && i == 1)
      take_namelist(call, (const void *)call->args[i]);
    else
      take_argument(call, call->args[i]);
  }
  return false;
}

/* Its bytes, if it is an array of an intrinsic type with no gaps; or else 0. */
static uint64_t plain_size(const struct descriptor *array) {
  uint64_t size = array->base && array->type != DERIVED_TYPE ? array->element_size : 0;
  for (unsigned i = 0; size && i < array->rank; i++) {
    struct dimension dimension = array->dimensions[i];
    bool follows =
        dimension.extent == 1 || (dimension.extent > 0 && (uint64_t)dimension.stride == size);
    size *= follows ? (uint64_t)dimension.extent : 0;
  }
  return size;
}

/* Flang leaves many array assignments to its runtime, so the plain ones are counted. */
static bool before_assignment(const struct ctx_model *model, struct ctx_call *call) {
  (void)model;
  bool has_both = call->arg_count >= 2 && (call->pointers & 3) == 3;
  const struct descriptor *to = has_both ? take_descriptor(call->args[0]) : NULL;
  const struct descriptor *from = has_both ? take_descriptor(call->args[1]) : NULL;
  bool conforms = to && from && plain_size(to) && plain_size(from) && to->type == from->type &&
                  to->element_size == from->element_size && (!from->rank || from->rank == to->rank);
  for (unsigned i = 0; conforms && i < from->rank; i++)
    conforms = to->dimensions[i].extent == from->dimensions[i].extent;
  if (!conforms)
    return before(&models[ROUTINE], call);
  ctx_call_load(call, (const void *)from->base, plain_size(from));
  ctx_call_may_store(call, (void *)to->base, plain_size(to));
  return true;
}

static void after_assignment(const struct ctx_model *model, struct ctx_call *call) {
  (void)model;
  const struct descriptor *to = (const void *)call->args[0];
  ctx_call_stored(call, (void *)to->base, plain_size(to));
}

const struct ctx_model *ctx_fortran_model(const char *symbol, const void *address) {
  (void)address;
  static const struct ctx_model assignment = {.before = before_assignment,
                                              .after = after_assignment};
  if (!strcmp(symbol, "_FortranAAssign") || !strcmp(symbol, "_FortranAAssignTemporary"))
    return &assignment;
  if (!ctx_starts_with(symbol, "_FortranA"))
    return NULL;
  if (!ctx_starts_with(symbol, "_FortranAio") || ctx_starts_with(symbol, "_FortranAioBegin"))
    return &models[ROUTINE];
  return &models[strstr(symbol, "putNamelist") ? NAMELIST : STATEMENT];
}
