/* models.c: such a call stays unknown, but may be reported as one that only computes a result.
 *
 * That takes evidence, since the callee cannot be seen into. It must return a number that is no
 * status. That number, all that its arguments point to, and its library's variables then go into
 * the digest as the call left them, so a call that changes any of them does not repeat. */
#include "interceptors/other/models.h"

#include "common/support/map.h"
#include "core/calls/pure_calls.h"
#include "core/clients/clients.h"
#include "core/objects/objects.h"
#include "core/shadow/shadow.h"
#include "platform/modules.h"

#include <string.h>

enum { MOST_CALLEES = 4096, LARGEST_STATUS = 4096, MOST_BYTES = 1 << 20, WIDEST_ELEMENT = 8 };
/* The bytes that may be digested for a callee: at first, and for each call. A call that finds none
 * left is passed over, so a cheap function with large inputs is only sampled. */
enum { FIRST_CREDIT = 8 << 20, CALL_CREDIT = 256 };

/* Costly functions that return a status or a pointer, and are known to have no other effect. A
 * letter for each argument: a value, a string, bytes with their length next, or no input. */
static const struct known {
  char symbol[20], inputs[8];
} known[] = {{"compress", "--b"},
             {"compress2", "--bvv"},
             {"uncompress", "--b"},
             {"ZSTD_compress", "--bvv"},
             {"ZSTD_decompress", "--b"},
             {"MD5", "b"},
             {"SHA1", "b"},
             {"SHA256", "b"},
             {"SHA512", "b"},
             {"crypt", "ss"},
             {"crypt_r", "ss"},
             {"pcre_compile", "sv"},
             {"pcre2_compile_8", "svv"},
             {"sqlite3_prepare", "vsv"},
             {"sqlite3_prepare_v2", "vsv"},
             {"sqlite3_prepare_v3", "vsvv"}};

static struct callee {
  struct ctx_model model; /* Its data is the function. */
  const char *inputs;     /* If it is known. */
  int64_t credit;
  const void *follower; /* The last thread to await a call's end, until that comes. */
} callees[MOST_CALLEES];

struct digest {
  uint64_t value, bytes;
};

static bool add_bytes(struct digest *digest, uintptr_t begin, uint64_t size) {
  if (digest->bytes + size > MOST_BYTES)
    return false;
  digest->bytes += size;
  digest->value = ctx_digest_bytes(digest->value, (const void *)begin, size);
  return true;
}

/* How much can be read from an address, or 0. */
static uint64_t extent_at(uintptr_t address, bool *is_constant) {
  struct ctx_object object;
  struct ctx_segment segment;
  if (ctx_is_surely_readable(address) && ctx_object_find(address, &object))
    return object.end - address;
  *is_constant = ctx_segment_at(address, &segment) && !segment.writable;
  return *is_constant ? segment.end - address : 0;
}

static bool holds_pointer(uintptr_t begin, uint64_t size) {
  struct ctx_object object;
  uintptr_t end = begin + ctx_min(size, CTXSAN_MOST_DIGESTED);
  for (uintptr_t at = ctx_round_up(begin, sizeof at); at + sizeof at <= end; at += sizeof at) {
    uintptr_t word = *(const uintptr_t *)at;
    if (!(word >> CTX_ADDRESS_BITS) && ctx_object_find(word, &object))
      return true;
  }
  return false;
}

/* `kind` is a letter as above, or 0 if nothing is known. A number after a pointer is then taken for
 * a length, and memory that leads to more is a handle, whose state is out of sight. */
static bool add_pointee(struct digest *digest, const struct ctx_call *call, unsigned index,
                        char kind) {
  uintptr_t address = call->args[index];
  bool is_constant = false;
  uint64_t size = extent_at(address, &is_constant);
  bool has_length = index + 1 < call->arg_count && !(call->pointers >> (index + 1) & 1) &&
                    call->args[index + 1] && call->args[index + 1] <= size;
  if (!size || (kind == 'b' && !has_length))
    return false;
  if (is_constant) {
    digest->value = ctx_hash(digest->value, address);
    return true;
  }
  if (kind == 's')
    size = strnlen((const char *)address, size);
  else if (has_length)
    size = ctx_min(size, call->args[index + 1] * (kind ? 1 : WIDEST_ELEMENT));
  digest->bytes += CTXSAN_MOST_DIGESTED;
  return (kind || !holds_pointer(address, size)) && add_bytes(digest, address, size);
}

static bool add_arguments(struct digest *digest, const struct ctx_call *call, const char *inputs) {
  size_t count = inputs ? ctx_min(call->arg_count, strlen(inputs)) : call->arg_count;
  for (unsigned i = 0; i < count; i++) {
    char kind = inputs ? inputs[i] : '\0';
    if (kind == '-')
      continue;
    if (kind == 'v' || !(call->pointers >> i & 1) || !call->args[i])
      digest->value = ctx_hash(digest->value, call->args[i]);
    else if (!add_pointee(digest, call, i, kind))
      return false;
  }
  return true;
}

/* The executable's variables are the program's too, and say nothing of the callee. */
static bool add_variables(struct digest *digest, const void *function) {
  struct ctx_image image;
  if (!ctx_image_at((uintptr_t)function, &image) || !*image.path)
    return false;
  for (const Elf64_Phdr *h = image.headers; h < image.headers + image.header_count; h++)
    if (h->p_type == PT_LOAD && h->p_flags & PF_W &&
        !add_bytes(digest, image.bias + h->p_vaddr, h->p_memsz))
      return false;
  return true;
}

/* A count of bytes done is a status too, and a pointer may be to a block that was freed since. */
static bool has_result(const struct ctx_call *call) {
  struct ctx_object object;
  struct ctx_segment segment;
  for (unsigned i = 0; i < call->arg_count; i++)
    if (call->args[i] == call->result)
      return false;
  return call->result >> CTX_ADDRESS_BITS ||
         !(ctx_object_find(call->result, &object) || ctx_segment_at(call->result, &segment));
}

static bool before(const struct ctx_model *model, struct ctx_call *call) {
  ctx_call_unknown(call);
  struct callee *callee = (struct callee *)model;
  if (!call->arg_count || !CTX_WANTS(on_pure_call) || !ctx_blocks_are_readable)
    return false;
  /* To await a call takes a stack frame, and a chain of tail calls may pass through the library. */
  if (CTX_LOAD(callee->follower) == &__ctxsan_tls)
    return false;
  int64_t credit = CTX_LOAD(callee->credit); /* Threads may lose each other's changes. */
  if (credit <= 0)
    CTX_STORE(callee->credit, credit + CALL_CREDIT);
  else
    CTX_STORE(callee->follower, &__ctxsan_tls);
  return credit > 0;
}

static void after(const struct ctx_model *model, struct ctx_call *call) {
  struct callee *callee = (struct callee *)model;
  CTX_STORE(callee->follower, NULL);
  if (!callee->inputs && call->result + LARGEST_STATUS <= 2 * (uint64_t)LARGEST_STATUS)
    return;
  enum { LEAST_COST = 4 * CALL_CREDIT, FAILURE_COST = 64 * CALL_CREDIT };
  struct digest digest = {callee->inputs ? 0 : call->result, LEAST_COST};
  if (callee->inputs ? add_arguments(&digest, call, callee->inputs)
                     : has_result(call) && add_arguments(&digest, call, NULL) &&
                           add_variables(&digest, model->data))
    ctx_pure_library_call(call->handle, (uintptr_t)model->data, digest.value, !callee->inputs);
  else
    digest.bytes += FAILURE_COST;
  CTX_STORE(callee->credit, CTX_LOAD(callee->credit) + CALL_CREDIT - (int64_t)digest.bytes);
}

const struct ctx_model *ctx_other_model(const char *symbol, const void *address) {
  enum { PROBES = 16 };
  for (unsigned probe = 0; address && probe < PROBES; probe++) {
    struct callee *callee = &callees[(ctx_hash(0, (uintptr_t)address) + probe) % MOST_CALLEES];
    const void *found = NULL;
    if (!CTX_SWAP_IF(callee->model.data, &found, address) && found != address)
      continue;
    const char *inputs = NULL;
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
      inputs = strcmp(symbol, known[i].symbol) ? inputs : known[i].inputs;
    callee->inputs = inputs;
    callee->model.before = before;
    callee->model.after = after;
    callee->model.is_unknown = true;
    if (!found)
      CTX_STORE(callee->credit, FIRST_CREDIT);
    return &callee->model;
  }
  return NULL;
}
