/* lookup.c: finds a symbol's row, and makes a model of it the first time that it is wanted.
 *
 * No lock is taken, since a signal handler may come here. Threads that build the index at once
 * write the same values in the same order, so they cannot disagree. */
#include "interceptors/libc/lookup.h"

#include "interceptors/libc/table.h"

enum { SLOTS = 4096, MAX_SYMBOL = 47 };

atomic_bool ctx_has_second_libc;

struct row_model {
  struct ctx_model model; /* Its data is the row. */
  uint8_t arg_count;      /* That the row needs, */
  uint8_t pointers;       /* and those of them that must be pointers. */
  char symbol[MAX_SYMBOL + 1];
};

/* A slot is a row's index above the symbol's offset plus one, or 0 if it is empty. */
static _Atomic uint32_t slots[SLOTS];
static atomic_bool indexed;

/* Models are packed in order of first use, so that a program touches only a page or two. */
static struct row_model models[SLOTS];
static _Atomic uint16_t model_of_slot[SLOTS];
static atomic_uint model_count;

static const char *symbol_in(uint32_t slot) { return ctx_libc_symbols + (uint16_t)slot - 1; }
static const struct ctx_effect *row_in(uint32_t slot) { return ctx_libc_effects + (slot >> 16); }

static size_t word_length(const char *word) {
  size_t length = 0;
  while (word[length] > ' ')
    length++;
  return length;
}

/* The slot that holds this symbol, or the empty one where it belongs. */
static _Atomic uint32_t *probe(const char *symbol, size_t length) {
  uint32_t hash = 0;
  for (size_t i = 0; i < length; i++)
    hash = hash * 33 + (unsigned char)symbol[i];
  for (uint32_t i = hash * 2654435761u >> 16;; i++) {
    uint32_t slot = atomic_load_explicit(&slots[i % SLOTS], memory_order_relaxed);
    if (!slot)
      return &slots[i % SLOTS];
    /* Not memcmp: this may run before a static program's ifuncs are resolved. */
    const char *known = symbol_in(slot);
    size_t same = 0;
    while (same < length && known[same] == symbol[same])
      same++;
    if (same == length && known[same] <= ' ')
      return &slots[i % SLOTS];
  }
}

static void build_index(void) {
  uint32_t row = 0;
  for (const char *next = ctx_libc_symbols; *next;) {
    size_t length = word_length(next);
    if (length) {
      uint32_t slot = row << 16 | (uint32_t)(next - ctx_libc_symbols + 1);
      atomic_store_explicit(probe(next, length), slot, memory_order_relaxed);
      next += length;
    } else if (*next++ == '\n') {
      while (ctx_libc_effects[row++].operation != CTX_OP_END)
        continue;
    }
  }
  atomic_store(&indexed, true);
}

/* The symbol's own slot, else that of its longest prefix, else null. */
static _Atomic uint32_t *find(const char *symbol) {
  if (!atomic_load(&indexed))
    build_index();
  for (size_t length = ctx_min(word_length(symbol), MAX_SYMBOL); length; length--)
    if (!symbol[length] || symbol[length - 1] == '_') {
      _Atomic uint32_t *slot = probe(symbol, length);
      if (*slot)
        return slot;
    }
  return NULL;
}

const struct ctx_effect *ctx_libc_row(const char *symbol) {
  _Atomic uint32_t *slot = find(symbol);
  return slot ? row_in(*slot) : NULL;
}

static bool before(const struct ctx_model *model, struct ctx_call *call) {
  const struct row_model *known = (const struct row_model *)model;
  /* Declared wrongly, or another library's function of the same name. */
  if (call->arg_count < known->arg_count || (known->pointers & ~call->pointers)) {
    ctx_call_unknown(call);
    return false;
  }
  if (CTX_UNLIKELY(ctx_has_second_libc))
    ctx_call_unknown(call);
  call->note = 0;
  return ctx_libc_run_before(model->data, call);
}

static void after(const struct ctx_model *model, struct ctx_call *call) {
  ctx_libc_run_after(model->data, call);
}

static void require(struct row_model *made, uint8_t operand, bool pointer) {
  if (operand > made->arg_count)
    made->arg_count = operand;
  if (operand && pointer)
    made->pointers |= 1u << (operand - 1);
}

static void make_model(struct row_model *made, uint32_t slot) {
  const char *symbol = symbol_in(slot);
  for (size_t i = 0; symbol[i] > ' '; i++)
    made->symbol[i] = symbol[i];
  made->model.symbol = made->symbol;
  made->model.data = row_in(slot);
  for (const struct ctx_effect *effect = row_in(slot); effect->operation != CTX_OP_END; effect++) {
    made->model.before = before;
    made->model.after = after;
    require(made, effect->at, true);
    require(made, effect->with, true);
    require(made, effect->count, false);
    require(made, effect->extra, false);
  }
}

const struct ctx_model *ctx_libc_model(const char *symbol, const void *address) {
  (void)address;
  _Atomic uint32_t *slot = find(symbol);
  if (!slot)
    return NULL;
  _Atomic uint16_t *published = &model_of_slot[slot - slots];
  unsigned number = *published;
  if (!number) {
    /* Racing threads each make one, and either will do. */
    number = ++model_count;
    if (number > SLOTS)
      return NULL;
    make_model(&models[number - 1], *slot);
    *published = (uint16_t)number;
  }
  return &models[number - 1].model;
}
