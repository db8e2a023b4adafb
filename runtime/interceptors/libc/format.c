#include "interceptors/libc/format.h"

#include <limits.h>

size_t ctx_format_number(struct ctx_text *format) {
  size_t number = 0;
  while (ctx_text_peek(format) - '0' < 10)
    number = ctx_min(number * 10 + (ctx_text_next(format) - '0'), INT_MAX);
  return number;
}

size_t ctx_format_position(struct ctx_text *format) {
  struct ctx_text ahead = *format;
  size_t position = ctx_format_number(&ahead);
  if (!position || position > NL_ARGMAX || !ctx_text_skip(&ahead, '$'))
    return 0;
  *format = ahead;
  return position;
}

struct ctx_length_modifier ctx_format_length(struct ctx_text *format) {
  struct ctx_length_modifier length = {.integer_size = sizeof(int)};
  if (ctx_text_skip(format, 'h')) {
    length.integer_size = ctx_text_skip(format, 'h') ? sizeof(char) : sizeof(short);
  } else if (ctx_text_skip(format, 'l')) {
    length = (struct ctx_length_modifier){sizeof(long), true, ctx_text_skip(format, 'l')};
  } else if (ctx_text_skip_any(format, "Lq")) {
    length = (struct ctx_length_modifier){sizeof(long long), false, true};
  } else if (ctx_text_skip_any(format, "jzZt")) {
    length = (struct ctx_length_modifier){sizeof(size_t), true, false};
  } else if (ctx_text_skip(format, 'w')) { /* C23's wN and wfN. */
    bool fast = ctx_text_skip(format, 'f');
    size_t size = ctx_min(ctx_format_number(format) / CHAR_BIT, sizeof(int64_t));
    length.integer_size = (uint8_t)(fast && size > 1 ? sizeof(int_fast16_t) : size);
  }
  return length;
}

/* The psABI's va_list. On both targets a callee gets a pointer to one, and changes only the
 * pointer to the stack and the two offsets, which are small multiples of 8. */
#if defined(__x86_64__)
struct list_state {
  int32_t general, floating;
  uintptr_t stack, saved_registers;
};
#elif defined(__aarch64__)
struct list_state {
  uintptr_t stack, general_top, floating_top;
  int32_t general, floating;
};
#endif
_Static_assert(sizeof(struct list_state) == sizeof(va_list), "the layout of va_list");

enum { STACK_BITS = 48, OFFSET_BITS = 7, OFFSET_BIAS = 256, OFFSET_STEP = 8 };

static uint64_t pack_offset(int32_t offset) {
  return (uint64_t)(offset + OFFSET_BIAS) / OFFSET_STEP % (1 << OFFSET_BITS);
}

static int32_t unpack_offset(uint64_t bits) {
  return (int32_t)(bits % (1 << OFFSET_BITS)) * OFFSET_STEP - OFFSET_BIAS;
}

void ctx_arguments_remember(const struct ctx_effect *effect, struct ctx_call *call) {
  const struct list_state *list = ctx_pointer(call, effect->with);
  if (!list)
    return;
  ctx_take_as_read(list, sizeof *list);
  uint64_t offsets = pack_offset(list->general) | pack_offset(list->floating) << OFFSET_BITS;
  call->note = list->stack | offsets << STACK_BITS;
}

void ctx_arguments_rewind(struct ctx_arguments *arguments) {
  const struct list_state *list = ctx_pointer(arguments->call, arguments->effect->with);
  arguments->next = 0;
  if (!list)
    return;
  uint64_t note = arguments->call->note;
  struct list_state first = *list;
  first.stack = note % (UINT64_C(1) << STACK_BITS);
  first.general = unpack_offset(note >> STACK_BITS);
  first.floating = unpack_offset(note >> (STACK_BITS + OFFSET_BITS));
  memcpy(&arguments->list, &first, sizeof first);
}

uint64_t ctx_arguments_next(struct ctx_arguments *arguments, enum ctx_argument_class class) {
  const struct ctx_call *call = arguments->call;
  size_t index = arguments->effect->at + arguments->next++;
  if (!ctx_pointer(call, arguments->effect->with))
    return index < call->arg_count ? call->args[index] : 0;
  if (class == CTX_ARGUMENT_WORD)
    return va_arg(arguments->list, uint64_t);
  uint64_t bits = 0;
  if (class == CTX_ARGUMENT_DOUBLE)
    memcpy(&bits, &(double){va_arg(arguments->list, double)}, sizeof bits);
  else
    (void)va_arg(arguments->list, long double);
  return bits;
}
