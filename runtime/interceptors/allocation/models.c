#include "interceptors/allocation/models.h"
#include "common/support/starts.h"
#include "common/support/syscall.h"
#include "core/base/watch.h"
#include "core/calls/call.h"
#include "core/objects/objects.h"
#include "core/shadow/extents.h"
#include "core/shadow/lent.h"
#include "platform/modules.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/shm.h>

bool ctx_heap_is_intercepted, ctx_mappings_are_intercepted;

/* The arguments that give a block's size, as a product. */
struct sizes {
  uint8_t first, count;
};

static uint64_t size_of(const struct ctx_model *model, const struct ctx_call *call) {
  const struct sizes *sizes = model->data;
  uint64_t size = 1;
  for (unsigned i = sizes->first; i < sizes->first + sizes->count; i++)
    size *= i < call->arg_count ? call->args[i] : 0;
  return size;
}

static uintptr_t first_argument(const struct ctx_call *call) {
  return call->arg_count && call->pointers & 1 ? call->args[0] : 0;
}

static bool wait_for_result(const struct ctx_model *model, struct ctx_call *call) {
  (void)model;
  (void)call;
  return true;
}

static void allocated(const struct ctx_model *model, struct ctx_call *call) {
  ctx_block_begin(call->result, size_of(model, call), 0, false);
}

static void allocated_zeros(const struct ctx_model *model, struct ctx_call *call) {
  ctx_block_begin(call->result, size_of(model, call), call->handle, false);
}

static void allocated_through(const struct ctx_model *model, struct ctx_call *call) {
  const uintptr_t *block = (const void *)first_argument(call);
  if (call->result || !block)
    return;
  ctx_block_begin(*block, size_of(model, call), 0, false);
  ctx_stored_unseen(block, sizeof *block);
}

/* An allocator that is not watched may give the memory to a library next, unseen. */
static void give_back(const struct ctx_call *call, uint64_t size) {
  if (ctx_watch.history && size < CTX_EXTENT_BACK && call->hides_allocations)
    ctx_lent_begin(first_argument(call), size, true, CTX_AMONG_BLOCKS);
  else if (ctx_watch.history && call->hides_allocations)
    ctx_lent_forget(first_argument(call), size);
}

static bool freeing(const struct ctx_model *model, struct ctx_call *call) {
  (void)model;
  give_back(call, ctx_block_end(first_argument(call), call->handle));
  return false;
}

static bool reallocating(const struct ctx_model *model, struct ctx_call *call) {
  (void)model;
  struct ctx_resized old = ctx_block_resizing(first_argument(call));
  give_back(call, old.size);
  call->note = __builtin_bit_cast(uint64_t, old);
  return true;
}

static void reallocated(const struct ctx_model *model, struct ctx_call *call) {
  struct ctx_resized old = __builtin_bit_cast(struct ctx_resized, call->note);
  if (!call->result && size_of(model, call))
    ctx_block_resized(first_argument(call), old.size, old, false);
  else
    ctx_block_resized(call->result, size_of(model, call), old, false);
}

static void measured(const struct ctx_model *model, struct ctx_call *call) {
  (void)model;
  ctx_block_extend(first_argument(call), call->result);
}

static void moved_break(const struct ctx_model *model, struct ctx_call *call) {
  if ((intptr_t)call->result != -1)
    ctx_break_moved(call->result, (intptr_t)size_of(model, call));
}

/* For these three, the note has the flags of the mapping. */
static bool mapping(const struct ctx_model *model, struct ctx_call *call) {
  (void)model;
  call->note = call->arg_count > 3 && call->args[3] & MAP_SHARED ? CTX_OBJECT_SHARED : 0;
  return true;
}

static void mapped(const struct ctx_model *model, struct ctx_call *call) {
  if ((void *)call->result != MAP_FAILED)
    ctx_mapping_begin(call->result, size_of(model, call), call->note);
}

static bool remapping(const struct ctx_model *model, struct ctx_call *call) {
  (void)model;
  call->note = call->arg_count >= 2 ? ctx_mapping_resizing(first_argument(call), call->args[1]) : 0;
  return true;
}

static bool unmapping(const struct ctx_model *model, struct ctx_call *call) {
  ctx_mapping_end(first_argument(call), size_of(model, call));
  return false;
}

static bool protecting(const struct ctx_model *model, struct ctx_call *call) {
  bool is_readable = call->arg_count > 2 && call->args[2] & PROT_READ;
  if (!is_readable)
    ctx_protect(first_argument(call), size_of(model, call), false);
  return is_readable;
}

static void protected(const struct ctx_model *model, struct ctx_call *call) {
  if (!call->result)
    ctx_protect(first_argument(call), size_of(model, call), true);
}

void ctx_segment_attached(int id, void *segment) {
  struct shmid_ds status = {0};
  if (segment != (void *)-1 && !ctx_syscall(SYS_shmctl, id, IPC_STAT, &status))
    ctx_mapping_begin((uintptr_t)segment, status.shm_segsz, CTX_OBJECT_SHARED);
}

void ctx_segment_detaching(const void *segment) {
  struct ctx_object found;
  if (ctx_regions_find(CTX_OUTER, (uintptr_t)segment, &found) && found.flags & CTX_OBJECT_SHARED)
    ctx_mapping_end(found.begin, found.end - found.begin);
}

static void attached(const struct ctx_model *model, struct ctx_call *call) {
  (void)model;
  if (call->arg_count)
    ctx_segment_attached((int)call->args[0], (void *)call->result);
}

static bool detaching(const struct ctx_model *model, struct ctx_call *call) {
  (void)model;
  ctx_segment_detaching((const void *)first_argument(call));
  return false;
}

enum family { HEAP, OPERATOR, MAPPING, NO_INTERCEPTOR };

#define ROW(family, symbol, before, after, first, count)                                           \
  {{symbol, before, after, &(const struct sizes){first, count}, .always = true}, family}

/* An operator's row is a prefix of its symbols, which go on with the sizes and alignments. */
static const struct allocator {
  struct ctx_model model;
  enum family family;
} allocators[] = {
    ROW(HEAP, "malloc", wait_for_result, allocated, 0, 1),
    ROW(HEAP, "calloc", wait_for_result, allocated_zeros, 0, 2),
    ROW(HEAP, "aligned_alloc", wait_for_result, allocated, 1, 1),
    ROW(HEAP, "memalign", wait_for_result, allocated, 1, 1),
    ROW(HEAP, "posix_memalign", wait_for_result, allocated_through, 2, 1),
    ROW(HEAP, "realloc", reallocating, reallocated, 1, 1),
    ROW(HEAP, "reallocarray", reallocating, reallocated, 1, 2),
    ROW(HEAP, "free", freeing, NULL, 0, 0),
    ROW(HEAP, "free_sized", freeing, NULL, 0, 0),
    ROW(HEAP, "free_aligned_sized", freeing, NULL, 0, 0),
    ROW(NO_INTERCEPTOR, "valloc", wait_for_result, allocated, 0, 1),
    ROW(NO_INTERCEPTOR, "malloc_usable_size", wait_for_result, measured, 0, 0),
    ROW(NO_INTERCEPTOR, "sbrk", wait_for_result, moved_break, 0, 1),
    ROW(NO_INTERCEPTOR, "pvalloc", wait_for_result, allocated, 0, 1),
    ROW(OPERATOR, "_Znwm", wait_for_result, allocated, 0, 1),
    ROW(OPERATOR, "_Znam", wait_for_result, allocated, 0, 1),
    ROW(OPERATOR, "_ZdlPv", freeing, NULL, 0, 0),
    ROW(OPERATOR, "_ZdaPv", freeing, NULL, 0, 0),
    ROW(NO_INTERCEPTOR, "__rust_alloc", wait_for_result, allocated, 0, 1),
    ROW(NO_INTERCEPTOR, "__rust_alloc_zeroed", wait_for_result, allocated_zeros, 0, 1),
    ROW(NO_INTERCEPTOR, "__rust_realloc", reallocating, reallocated, 3, 1),
    ROW(NO_INTERCEPTOR, "__rust_dealloc", freeing, NULL, 0, 0),
    ROW(MAPPING, "mmap", mapping, mapped, 1, 1),
    ROW(MAPPING, "mmap64", mapping, mapped, 1, 1),
    ROW(MAPPING, "mremap", remapping, mapped, 2, 1),
    ROW(MAPPING, "munmap", unmapping, NULL, 1, 1),
    ROW(MAPPING, "mprotect", protecting, protected, 1, 1),
    ROW(NO_INTERCEPTOR, "pkey_mprotect", protecting, protected, 1, 1),
    ROW(MAPPING, "shmat", wait_for_result, attached, 0, 0),
    ROW(MAPPING, "shmdt", detaching, NULL, 0, 0),
};

/* Placement forms, whose symbols go on with other types, allocate nothing. */
static bool matches(const struct allocator *allocator, const char *symbol) {
  if (!ctx_skip_start(&symbol, allocator->model.symbol))
    return false;
  if (allocator->family == OPERATOR) {
    ctx_skip_start(&symbol, "m");
    ctx_skip_start(&symbol, "St11align_val_t");
    ctx_skip_start(&symbol, "RKSt9nothrow_t");
  }
  return !*symbol;
}

/* Newer versions of Rust mangle the allocator's symbols, as in _RNvCs1_7___rustc12___rust_alloc. */
static const char *without_rustc_path(const char *symbol) {
  static const char crate[] = "7___rustc";
  const char *in_crate = ctx_starts_with(symbol, "_R") ? strstr(symbol, crate) : NULL;
  const char *separator = in_crate ? strstr(in_crate + strlen(crate), "___") : NULL;
  return separator ? separator + 1 : symbol;
}

/* The standard libraries' operators call malloc and free. Others, such as jemalloc's, do not. */
static bool is_intercepted(const struct allocator *allocator, const void *address) {
  struct ctx_image image;
  if (ctx_is_instrumented(address) || allocator->family == NO_INTERCEPTOR)
    return false;
  if (allocator->family == MAPPING)
    return ctx_mappings_are_intercepted;
  return ctx_heap_is_intercepted &&
         (allocator->family == HEAP ||
          (ctx_image_at((uintptr_t)address, &image) &&
           (strstr(image.path, "/libstdc++.") || strstr(image.path, "/libc++"))));
}

static const struct allocator *find(const char *symbol) {
  for (size_t i = 0; i < sizeof allocators / sizeof *allocators; i++)
    if (symbol[0] == allocators[i].model.symbol[0] && matches(&allocators[i], symbol))
      return &allocators[i];
  return NULL;
}

const struct ctx_model *ctx_mapping_model(const char *symbol) { return &find(symbol)->model; }

const struct ctx_model *ctx_allocator_model(const char *symbol, const void *address) {
  static const struct ctx_model left_to_interceptor = {0}, allocating = {.is_watched_heap = true};
  /* Only a model can blame the unread bytes of a block, so it runs beside the interceptor. */
  static const struct ctx_model blaming = {.before = freeing, .is_watched_heap = true};
  symbol = without_rustc_path(symbol);
  /* Behind Rust's allocator by default, these only call malloc and its kin. */
  if (ctx_starts_with(symbol, "__rdl_") || ctx_starts_with(symbol, "__rust_no_alloc_shim"))
    return &allocating;
  const struct allocator *allocator = find(symbol);
  if (!allocator)
    return NULL;
  if (!is_intercepted(allocator, address))
    return &allocator->model;
  if (allocator->family == MAPPING)
    return &left_to_interceptor;
  return allocator->model.before == freeing ? &blaming : &allocating;
}
